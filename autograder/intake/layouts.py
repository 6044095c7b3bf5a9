"""How each system names what it puts in a download. docs/lms.md says where each was checked."""

import re
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from autograder.intake.names import stem


class Claim(Struct, frozen=True):
    """What the name of a file or a folder at the top of a download says about it."""

    key: str
    name: str = ""
    ids: dict[str, str] = {}
    file: str = ""
    """What the student called it."""
    attempt: str = ""
    """The same for all that was handed in together."""
    time: datetime | None = None
    late: bool | None = None
    is_receipt: bool = False


def plain(name: str, is_file: bool) -> Claim:
    return Claim(stem(name), file=name) if is_file else Claim(name)


_CANVAS = re.compile(
    r"""(?P<label>
        (?: (?P<early>LATE_)? anon_(?P<anon>[A-Za-z0-9]{5})
          | (?P<name>[^\s.]*?)_ (?P<late>LATE_)? (?P<id>[1-9]\d*) )
        _(?: (?P<attachment>[1-9]\d*)_ | (?=(text|link)\.html$) )
    )(?P<file>.+)""",
    re.VERBOSE,
)


def canvas(name: str) -> Claim | None:
    if not (found := _CANVAS.fullmatch(name)):
        return None
    ids = {"canvas": found["id"], "label": found["attachment"] and found["label"]}
    return Claim(
        key=found["id"] or f"anon_{found['anon']}",
        name=found["name"] or "",
        ids={kind: value for kind, value in ids.items() if value},
        # Canvas numbers a name that was used before, which would break `import helpers`.
        file=re.sub(r"(-\d+)+(?=\.py$)", "", found["file"]),
        late=bool(found["late"] or found["early"]),
    )


_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def moodle(name: str) -> Claim | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    ids = {"moodle": found["id"], "label": f"{found['name']}_{found['id']}_assignsubmission_file_/"}
    return Claim(found["id"], found["name"], ids, found["file"] or "")


_BRIGHTSPACE = re.compile(
    r"""(?P<label> (?P<id>\d+)-\d+ \s-\s (?: (?P<login>\S*\d\S*) \s-\s )? (?P<name>.+?) \s?-\s
        (?P<time> (?:(?!\s-\s).){0,20}? \b20\d\d\b (?:(?!\s-\s).){3,25}? )
    )(?: \s-\s (?P<file>.+) )?""",
    re.VERBOSE,
)
# English, Dutch, French, German, Spanish and Portuguese.
_MONTHS = (
    *("jan|ene", "f[eé][bv]", "m(ar|aa|rt|är)", "a[pvb]r", "m(a[iy]|ei)", "jun|juin", "jul|juil"),
    *("aug|ao[uû]|ago", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
)
_DAY_AND_TIME = re.compile(
    r"""\D*(?P<day>\d\d?)\D+ (?P<year>\d{4})\D+ (?P<hour>\d\d?)[\s:_.hu]*(?P<minute>\d\d)
    \s*(?:(?P<half>[ap])\.?\s?m\.?)?""",
    re.VERBOSE,
)


def brightspace(name: str) -> Claim | None:
    if not (found := _BRIGHTSPACE.fullmatch(name)):
        return None
    ids = {"brightspace": found["id"], "label": found["label"] + (" - " if found["file"] else "/")}
    ids |= {"id": found["login"]} if found["login"] else {}
    time = found["time"]
    return Claim(found["id"], found["name"], ids, found["file"] or "", time, spelled_time(time))


def spelled_time(text: str) -> datetime | None:
    """A time like "Mar 29, 2018 1205 PM". Without the month's name it could be read two ways."""
    time = text.lower()
    months = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b({month})", time)]
    if len(months) == 1 and (found := _DAY_AND_TIME.fullmatch(time)):
        year, day, hour, minute = map(int, found.group("year", "day", "hour", "minute"))
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "p")
        with suppress(ValueError):
            return datetime(year, months[0], day, hour, minute)
    return None


_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_(attempt|poging|tentative|intento|Versuch)"
    r"_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)"
)


def blackboard(name: str) -> Claim | None:
    """The key is `<assignment>_<username>`: both may hold underscores, so it is split later."""
    if not (found := _BLACKBOARD.fullmatch(name)):
        return None
    time, file = None, found["file"] or ""
    with suppress(ValueError):
        time = datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*found["time"].split("-")))
    return Claim(found["who"], file=file, attempt=found["time"], time=time, is_receipt=not file)
