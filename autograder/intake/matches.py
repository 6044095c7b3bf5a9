"""Pairs submissions with the rows of a roster or a grade sheet, and never guesses."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from autograder.intake.headings import squash
from autograder.intake.roster import Person

_SYSTEMS = ("canvas", "moodle", "brightspace")
"""Their numbers mean nothing outside that system."""


class Named(Protocol):
    """A `Submission` or a `Person`."""

    @property
    def student(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def ids(self) -> dict[str, str]: ...


@dataclass(frozen=True)
class Matching:
    pairs: dict[int, Person]
    """The submission for each index of the roster that has one."""
    absent: list[Person]
    """On the roster, and no submission could be theirs."""
    strangers: list[Person]
    """Submissions that fit no row."""
    ambiguous: list[Person]
    """Submissions that fit several rows, or a row that another submission fits too."""


def match(roster: Sequence[Person], submissions: Sequence[Named]) -> Matching:
    """Try the surest kind of evidence first. The first kind that fits any row decides."""
    left = [Person(each.student, each.name, each.ids) for each in submissions]
    pairs: dict[int, Person] = {}
    ambiguous, fitted = [], set()
    for of_row, of_submission in _EVIDENCE:
        index = defaultdict(list)
        for number, row in enumerate(roster if left else ()):
            for key in of_row(row):
                index[key].append(number)
        fits = [
            {n for key in of_submission(each) for n in index[key] if _may_be(roster[n], each)}
            for each in left
        ]
        claims = Counter(number for numbers in fits for number in numbers)
        for each, numbers in zip(left, fits, strict=True):
            if len(numbers) == 1 and claims[min(numbers)] == 1 and min(numbers) not in fitted:
                pairs[min(numbers)] = each
            elif numbers:
                ambiguous.append(each)
        fitted |= set(claims)
        left = [each for each, numbers in zip(left, fits, strict=True) if not numbers]
    absent = [row for number, row in enumerate(roster) if number not in fitted]
    return Matching(pairs, absent, left, ambiguous)


def _may_be(row: Person, submission: Person) -> bool:
    shared = row.ids.keys() & submission.ids.keys() & {*_SYSTEMS, "username", "sid", "email"}
    if shared and all(_plain(row.ids[kind]) != _plain(submission.ids[kind]) for kind in shared):
        return False  # namesakes
    if "moodle" in shared and row.name:
        # Moodle names a group's folder like a student's, with a number from another series.
        known_as = {*_words(row.name), squash(row.ids.get("label", ""))}
        return not known_as.isdisjoint(_words(submission.name))
    return True


def _plain(identifier: str) -> str:
    """Without the zeros that a spreadsheet drops, or an address's domain."""
    return identifier.casefold().partition("@")[0].lstrip("0")


def _numbers(person: Person) -> set[str]:
    return {f"{system} {person.ids[system]}" for system in _SYSTEMS if system in person.ids}


def _ids(person: Person) -> set[str]:
    """A plain file's name may be any of these, so their kinds are mixed."""
    ids = [value for kind, value in person.ids.items() if kind not in (*_SYSTEMS, "label")]
    return {value.casefold() for value in (ids if person.ids else [person.student])}


def _short_ids(person: Person) -> set[str]:
    return set(map(_plain, _ids(person))) - {""}


def _bare_ids(person: Person) -> set[str]:
    """Two addresses at different domains are two people."""
    return {_plain(value) for value in _ids(person) if "@" not in value}


def _id_and_names(row: Person) -> set[str]:
    return {f"{row.ids['id']} {name}" for name in _names(row) or [""]} if "id" in row.ids else set()


def _number_and_name(submission: Person) -> set[str]:
    numbers = [submission.ids[system] for system in _SYSTEMS if system in submission.ids]
    return {f"{number} {name}" for number in numbers for name in ("", *_name(submission))}


def _names(row: Person) -> set[str]:
    """Family name first or last. Canvas runs the words together."""
    words = _words(row.name or row.ids.get("student", ""))[:12]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def _name(submission: Person) -> set[str]:
    return {squash(submission.name if submission.ids else submission.student)} - {""}


def _words(name: str) -> list[str]:
    return [word for word in map(squash, re.split(r"[\s,]+", name)) if word]


_Keys = Callable[[Person], set[str]]
_EVIDENCE: tuple[tuple[_Keys, _Keys], ...] = (
    (_numbers, _numbers),
    (_ids, _ids),
    (_short_ids, _bare_ids),
    (_id_and_names, _number_and_name),
    (_names, _name),
)
