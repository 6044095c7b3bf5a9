"""Times of handing in, as systems and spreadsheets spell them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

# English, Dutch, French, German, Spanish and Portuguese.
_MONTHS = (
    *("jan|ene", "f[eé][bv]", "m(ar(?!di|tes)|aa(?!nd)|rt|är)", "a[pvb]r", "m(a[iy]|ei)"),
    *("jun|juin", "jul|juil", "aug|ao[uû]|ago", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
)
_CLOCK = r"""(?P<hour>\d\d?)[\s:_.hu]*(?P<minute>\d\d) (?:[:-](?P<second>\d\d))?
    \s*(?:(?P<half>[ap])\.?\s?m\.?)?"""
_SPELLED = re.compile(rf"\D*(?P<day>\d\d?)\D+ (?P<year>\d{{4}})\D+ {_CLOCK}", re.VERBOSE)
_NUMERIC = re.compile(
    rf"(?P<a>\d{{1,4}}) (?P<joint>[-/.]) (?P<b>\d\d?) [-/.] (?P<c>\d{{1,4}}) ,?\s+ {_CLOCK}",
    re.VERBOSE,
)


def read_time(text: str) -> datetime | None:
    """A time that can be read in only one way, such as "Mar 29, 2018 1205 PM"."""
    [time] = read_times([text])
    return time


def read_times(cells: Sequence[str]) -> list[datetime | None]:
    """A column has one order of day and month, so one 13/3 tells what its 1/3 means."""
    texts = [" ".join(cell.lower().split()) for cell in cells]
    readings = [[_time(text, is_day_first) for text in texts] for is_day_first in (True, False)]
    fewest = min(times.count(None) for times in readings)
    fitting = [times for times in readings if times.count(None) == fewest]
    return [times[0] if len(set(times)) == 1 else None for times in zip(*fitting, strict=True)]


def _time(text: str, is_day_first: bool) -> datetime | None:
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d[t ]\d\d:", text):
            return datetime.fromisoformat(
                re.sub(r" (?=[z+-])", "", text.replace("utc", "z")).upper()
            )
    with suppress(ValueError):
        if found := _NUMERIC.fullmatch(text):
            a, b, c = map(int, found.group("a", "b", "c"))
            if len(found["a"]) == 4:
                return _at(a, b, c, found)
            day, month = (a, b) if is_day_first or found["joint"] == "." else (b, a)
            return _at(c + 2000 * (c < 100), month, day, found)
        months = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b({month})", text)]
        if len(months) == 1 and (found := _SPELLED.fullmatch(text)):
            return _at(int(found["year"]), months[0], int(found["day"]), found)
    return None


def _at(year: int, month: int, day: int, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    return datetime(year, month, day, hour, int(clock["minute"]), int(clock["second"] or 0))
