"""Lay a plot out for the `picture` macro, which draws it as SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.course.declarations import Plot, Series

LEFT, RIGHT, TOP, BOTTOM = 52, 350, 8, 188
"""The edges of the plotting area, in a picture of 360 by 228."""

MOST_STRETCH = 3
"""How many times the range of what is right an axis may grow by, to take in a wrong answer."""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: int
    end: int

    def place(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """The places and labels of a few round numbers."""
        rough = (self.high - self.low) / 6
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= rough)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.place(n * step), f"{n * step:g}".replace("-", "−")) for n in counts]


@dataclass(frozen=True)
class Drawing:
    x: Axis
    y: Axis
    points: list[list[tuple[float, float]]]
    """Of each series."""
    notes: list[str]
    """On what leaves the picture."""


def drawing(plot: Plot) -> Drawing:
    sound = [series for series in plot.series if series.style != "yours"]
    x = _axis([v for s in plot.series for v in s.x], [v for s in sound for v in s.x], LEFT, RIGHT)
    y = _axis([v for s in plot.series for v in s.y], [v for s in sound for v in s.y], BOTTOM, TOP)
    points = [list(zip(map(x.place, s.x), map(y.place, s.y), strict=True)) for s in plot.series]
    notes = (note for series in plot.series for note in _off_the_scale(series, x, y))
    return Drawing(x, y, points, list(dict.fromkeys(notes)))


def _off_the_scale(series: Series, x: Axis, y: Axis) -> Iterator[str]:
    outside = [
        [v for v in values if not axis.low <= v <= axis.high]
        for axis, values in ((x, series.x), (y, series.y))
    ]
    if values := outside[1] or outside[0]:
        name = f"“{series.label}”" if series.label else "A line"
        farthest = f"{max(values, key=abs):.3g}".replace("-", "−")
        yield f"{name} is off this scale: it reaches {farthest}."


def _axis(values: Sequence[float], sound: Sequence[float], start: int, end: int) -> Axis:
    """An answer that explodes leaves the picture, rather than flatten everything else."""
    low, high = min(values, default=0), max(values, default=0)
    if sound and (reach := MOST_STRETCH * (max(sound) - min(sound))):
        low, high = max(low, min(sound) - reach), min(high, max(sound) + reach)
    margin = (high - low) / 20 or 1
    return Axis(low - margin, high + margin, start, end)
