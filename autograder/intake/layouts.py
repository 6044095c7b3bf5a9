"""How each system names what it puts in a download. docs/lms.md says where each was checked."""

import re
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from autograder.intake.names import stem
from autograder.intake.times import read_time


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
    origin: str = ""
    """What the system knows the assignment by."""


def plain(name: str, is_file: bool) -> Claim:
    return Claim(stem(name), file=name) if is_file else Claim(name)


_CANVAS_OWNER = re.compile(
    r"""(?= (?P<label>
        (?: ^(?P<early>LATE_)? anon_(?P<anon>[A-Za-z0-9]{5}) | _(?P<late>LATE_)? (?P<id>[1-9]\d*) )
        _(?: (?P<attachment>[1-9]\d*)_ | (?=(text|link)\.html$) )
    ). )""",
    re.VERBOSE,
)
# Canvas numbers a name that was used before, which would break `import helpers`.
_CANVAS_SUFFIX = re.compile(r"(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+)+(?=\.py$)")


def canvas(name: str) -> Claim | None:
    owners = (o for o in _CANVAS_OWNER.finditer(name) if not re.search(r"[\s.]", name[: o.start()]))
    if not (found := max(owners, key=_likelihood, default=None)):
        return None
    end = found.end("label")
    ids = {"canvas": found["id"], "label": found["attachment"] and name[:end]}
    return Claim(
        key=found["id"] or f"anon_{found['anon']}",
        name=name[: found.start()],
        ids={kind: value for kind, value in ids.items() if value},
        file=_CANVAS_SUFFIX.sub("", name[end:]),
        late=bool(found["late"] or found["early"]),
    )


def _likelihood(owner: re.Match[str]) -> tuple[bool, int, bool]:
    """A team's name and a file's may hold numbers too, as in `team_1_1001_50001_week_2_3.py`.
    Canvas's own two are long, and there are more files than users."""
    if not (owner["id"] and owner["attachment"]):
        return True, 0, True
    digits = min(len(owner["id"]), len(owner["attachment"]), 4)
    return bool(owner["late"]), digits, int(owner["attachment"]) > int(owner["id"])


_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def moodle(name: str) -> Claim | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    ids = {"moodle": found["id"], "label": f"{found['name']}_{found['id']}_assignsubmission_file_/"}
    return Claim(found["id"], found["name"], ids, found["file"] or "")


_BRIGHTSPACE = re.compile(
    r"""(?P<id>\d+)-(?P<origin>\d+) \s-\s (?: (?P<login>\S*\d\S*) \s-\s )? (?P<name>.+?)
        \s?-\s         (?P<time> (?:(?!\s-\s).){0,20}? \b20\d\d\b (?:(?!\s-\s).){3,25}? )
        (?: \s-\s (?P<file>.+) )?""",
    re.VERBOSE,
)
_BRIGHTSPACE_UNDERSCORED = re.compile(
    r"""(?P<id>\d+)-(?P<origin>\d+) \s-\s (?P<login>[^_\s]+) _ (?P<name>(?:(?!\s-\s).)+?) _
        (?P<time> [^_]{0,20}? 20\d\d [^_]{0,25} (?: _\d\d (?:\s?[AP]M)? (?=_|$) )? )
        (?: _(?P<file>.+) )?""",
    re.VERBOSE,
)


def brightspace(name: str) -> Claim | None:
    """The underscored form goes first, since its file's name may hold dashes and a year."""
    if not (found := _BRIGHTSPACE_UNDERSCORED.fullmatch(name) or _BRIGHTSPACE.fullmatch(name)):
        return None
    file, time = found["file"] or "", found["time"]
    ids = {"brightspace": found["id"], "label": name.removesuffix(file) if file else f"{name}/"}
    ids |= {"id": found["login"]} if found["login"] else {}
    return Claim(
        found["id"], found["name"], ids, file, time, read_time(time), origin=found["origin"]
    )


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
