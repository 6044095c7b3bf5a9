"""How it fails: what is true of every wrong answer, beside the right one."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.boundary.transcript import Observation
from autograder.diagnosis.evidence import Evidence
from autograder.diagnosis.likeness import gap, numbers
from autograder.values import UNKNOWN, show

FEWEST_WITNESSES = 3
TOLERANCE = 1e-6

Pattern = tuple[str, Callable[[Observation], Any]]
"""Its words, and the answer that it predicts."""


def pattern_of(evidence: Evidence) -> str:
    """Such as "the right one times 2". Empty if there is none."""
    calls = list(evidence.failing)
    if len(calls) < FEWEST_WITNESSES or not all(map(_is_comparable, calls)):
        return ""
    if not any(call.differs(atol=0) for call in calls):  # the fault isn't in the answers
        return ""
    # What is wrong only at times isn't explained by a rule for all calls.
    calls += filter(_is_comparable, evidence.passing)
    for words, predict in _patterns(calls[len(evidence.failing) // 2]):
        if all(gap(call.actual, predict(call)) < TOLERANCE for call in calls):
            return words
    is_reordered = all(
        _in_order(call.actual) == _in_order(call.expected) != [] for call in evidence.failing
    )
    return "made of the right values, but in another order" * is_reordered


def _is_comparable(call: Observation) -> bool:
    is_known = call.expected is not UNKNOWN and not call.is_free
    return is_known and call.returned and call.actual is not None


def _patterns(probe: Observation) -> Iterator[Pattern]:
    yield f"always {show(probe.actual)[:40]}", lambda _: probe.actual
    for name in probe.arguments:
        yield f"`{name}`, just as it came in", lambda call, n=name: call.arguments.get(n)  # type: ignore[misc]
    if isinstance(probe.expected, list | tuple) or getattr(probe.expected, "ndim", 0) == 1:
        yield "the right one in reverse order", lambda call: _cut(call, slice(None, None, -1))
        yield "the right one without its first item", lambda call: _cut(call, slice(1, None))
        yield "the right one without its last item", lambda call: _cut(call, slice(-1))
    got, want = numbers(probe.actual), numbers(probe.expected)
    if got is None or want is None or got.size != want.size or not want.any():
        return
    offset, ratio = np.mean(got.ravel() - want.ravel()), np.vdot(got, want) / np.vdot(want, want)
    if 1e-9 < abs(ratio) < 1e9:
        yield from _factors(float(ratio), probe)
    side = "large" if offset > 0 else "small"
    yield f"too {side} by {abs(offset):.4g}", lambda call: _values(call) + offset


def _factors(ratio: float, probe: Observation) -> Iterator[Pattern]:
    """A constant, or a size of the input with a simple fraction."""

    def times(factor: float, name: str, axis: int, power: int) -> Callable[[Observation], Any]:
        return lambda call: _values(call) * factor * _size(call.arguments.get(name), axis) ** power

    words = "with the opposite sign" if abs(ratio + 1) < TOLERANCE else f"times {ratio:.4g}"
    yield f"the right one {words}", times(ratio, "", 0, 0)
    for name, value in probe.arguments.items():
        is_matrix = getattr(value, "ndim", 0) == 2
        for axis, size in enumerate(
            ["number of rows", "number of columns"] if is_matrix else ["length"]
        ):
            for power, verb in ((1, "times"), (-1, "divided by")):
                if factor := Fraction(ratio / _size(value, axis) ** power).limit_denominator(4):
                    more = "" if factor == 1 else f", and times {factor}"
                    words = f"the right one {verb} the {size} of `{name}`{more}"
                    yield words, times(float(factor), name, axis, power)


def _size(value: Any, axis: int) -> float:
    shape = (len(value),) if isinstance(value, list | tuple) else getattr(value, "shape", ())
    return float((*shape, 1, 1)[axis]) or 1


def _values(call: Observation) -> Any:
    return np.nan if (values := numbers(call.expected)) is None else values


def _cut(call: Observation, part: slice) -> Any:
    is_sequence = isinstance(call.expected, list | tuple) or getattr(call.expected, "ndim", 0) == 1
    return call.expected[part] if is_sequence else None


def _in_order(answer: Any) -> list[str]:
    is_sequence = isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) == 1
    return sorted(map(show, answer)) if is_sequence else []
