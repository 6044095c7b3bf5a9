"""Which system made a download, and which of its files are whose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from autograder.files import decode
from autograder.intake import gradescope, layouts
from autograder.intake.contents import is_zip
from autograder.intake.entries import Entry, Unusable
from autograder.intake.layouts import Claim
from autograder.intake.names import CODE

Tops = dict[str, list[Entry]]
"""Entries, by the first part of their path."""
Claims = dict[str, list[Claim]]

_STAFF_FILE = re.compile(
    r"\..*|(readme|licen[cs]e|index|roster|requirements)(\.(txt|html?|pdf|rst))?"
    r"|.*\.(csv|tsv|xlsx?|ods|md|ya?ml|toml|log|sqlite)",
    re.IGNORECASE,
)


@dataclass
class Upload:
    """What was handed in at one time, not yet read."""

    claim: Claim
    entries: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Sorted:
    system: str
    attempts: dict[tuple[str, str], dict[str, Upload]]
    """By the student's key and name, and then by attempt."""
    ignored: list[str]


def by_top(entries: Iterable[Entry]) -> Tops:
    tops = defaultdict(list)
    for entry in entries:
        tops[entry.path[0]].append(entry)
    return dict(tops)


def is_file(entries: list[Entry]) -> bool:
    return all(len(entry.path) == 1 and entry.kind != "folder" for entry in entries)


def is_nobodys(name: str, entries: list[Entry]) -> bool:
    is_outside = name in ("", "..") or re.fullmatch("[A-Za-z]:", name)
    return bool(is_outside or (is_file(entries) and _STAFF_FILE.fullmatch(name)))


def sort_entries(tops: Tops) -> Sorted:
    system, claims = _recognise(tops)
    attempts: dict[tuple[str, str], dict[str, Upload]] = defaultdict(dict)
    ignored = []
    for name in tops | claims:
        entries = tops.get(name, [])
        # What an instructor adds to a download, such as work that came by mail, is graded too.
        if name not in claims:
            if is_nobodys(name, entries) or (system != "folder" and not holds_work(entries)):
                ignored += ["/".join(entry.path) for entry in entries if entry.kind != "folder"]
                continue
            claims[name] = [layouts.plain(name, is_file(entries))]
        for claim in claims[name]:
            attempt = attempts[claim.key, claim.name].setdefault(claim.attempt, Upload(claim))
            if not claim.is_receipt:
                attempt.entries += [_as_handed_in(entry, claim) for entry in entries]
    return Sorted(system, attempts, ignored)


def holds_work(entries: list[Entry]) -> bool:
    return any(is_zip(entry) or CODE.search(entry.path[-1]) for entry in entries)


def _as_handed_in(entry: Entry, claim: Claim) -> Entry:
    return entry.at(*entry.path[1:] or [claim.file or entry.path[0]])


def _recognise(tops: Tops) -> tuple[str, Claims]:
    if gradescope.METADATA in tops:
        claims = gradescope.read_claims(tops[gradescope.METADATA][0])
        return "gradescope", claims | {gradescope.METADATA: []}
    candidates = sum(not is_nobodys(*top) for top in tops.items())
    for layout in (layouts.moodle, layouts.blackboard, layouts.brightspace, layouts.canvas):
        found = {name: claim for name in tops if (claim := layout(name))}
        if not found or 2 * len(found) < candidates:
            continue
        if layout is layouts.blackboard:
            found = _with_usernames(found, tops)
        if layout is not layouts.canvas or _is_canvas(found):
            return layout.__name__, {name: [claim] for name, claim in found.items()}
    return "folder", {}


def _is_canvas(claims: dict[str, Claim]) -> bool:
    """Plain names such as `s001_2027_3_work.py` or `hw_1_101_work.py` fit the pattern too, but
    would make one student of the whole class."""
    names = Counter(key for key, _ in {(claim.key, claim.name) for claim in claims.values()})
    files = {claim.file for claim in claims.values()}
    return max(names.values()) == 1 and (len(names) > 1 or len(claims) == len(files) <= 2)


def _with_usernames(claims: dict[str, Claim], tops: Tops) -> dict[str, Claim]:
    """Blackboard's receipts start with "Name: Student s001 (s001)"."""
    people = {}
    for name, claim in claims.items():
        if claim.is_receipt and tops[name][0].size < 1_000_000:
            with suppress(Unusable):
                found = re.match(r"[^:\n]*: *(.*) \((.+)\)", decode(tops[name][0].read())[:500])
                if found and claim.key.endswith(f"_{found[2]}"):
                    people[claim.key] = found[1], found[2]
    titles = [key.removesuffix(username) for key, (_, username) in people.items()]
    parts = (key.split("_")[:-1] for key in titles or [claim.key for claim in claims.values()])
    shared = takewhile(lambda same: len(set(same)) == 1, zip(*parts, strict=False))
    title = "".join(f"{same[0]}_" for same in shared)

    def named(claim: Claim) -> Claim:
        name, username = people.get(claim.key, ("", claim.key.removeprefix(title)))
        return replace(claim, key=username, name=name, ids={"username": username}, origin=title)

    return {name: named(claim) for name, claim in claims.items()}
