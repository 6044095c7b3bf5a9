"""Who is in the class, from a list of students or from any LMS's grade sheet."""

import re
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.intake.headings import PARTICIPANT, squash
from autograder.intake.names import printable, student_names
from autograder.intake.table import Table, read_table
from autograder.intake.times import read_times

_ID_ROLES = ("canvas", "moodle", "student", "id", "username", "sid", "email")
_NOBODY = {"pointspossible", "studenttest", "total", "average"}
_NO_TEAM = {"", "none", "na", "nan", "nogroup", "defaultgroup", "notamemberofanygroup"}
_DRAFT = re.compile("draft|concept|brouillon|entwurf|borrador", re.IGNORECASE)


class Person(Struct, frozen=True):
    student: str
    name: str
    ids: dict[str, str]
    submitted_at: datetime | None = None
    """Without a zone, it is on the assignment's clock."""
    team: str = ""
    is_draft: bool = False
    """Moodle's download holds work that was uploaded and never submitted."""

    def __str__(self) -> str:
        return (
            f"{self.name} ({self.student})" if self.name not in ("", self.student) else self.student
        )


def read_roster(path: Path) -> list[Person]:
    return roster_in(read_table(path), path)


def roster_in(table: Table, path: Path) -> list[Person]:
    """Each `student` is unique on the roster and safe as a file name."""
    people = _with_times(table, path)
    # Someone in two sections is listed twice, but two bare names may be two people.
    distinct = {
        (person.student, repr(person) if person.ids else str(number)): person
        for number, person in enumerate(people)
    }
    if not distinct:
        raise Refusal(f"{path} lists no students below its header. Is it the right file?")
    students = student_names(list(distinct))
    return [replace(p, student=s) for p, s in zip(distinct.values(), students, strict=True)]


def people_in(table: Table) -> dict[int, Person]:
    """By row. Rows of settings or totals, and Canvas's test student, are nobody."""
    found = (_person(*((role, row[n]) for role, n in table.roles.items())) for row in table.rows)
    return {number: person for number, person in enumerate(found) if person}


def _with_times(table: Table, path: Path) -> list[Person]:
    people, column = people_in(table), table.roles.get("time")
    if column is None:
        return list(people.values())
    cells = [table.rows[number][column] for number in people]
    times = read_times(cells)
    for person, cell, time in zip(people.values(), cells, times, strict=True):
        # Moodle spells its times in any language, and the staff can't be asked to retype them.
        if not time and re.search(r"\d", cell) and "moodle" not in table.roles:
            raise Refusal(
                f'{path}: the time "{printable(cell[:40])}" of {person} is no date and time, or '
                "could be read in two ways. Write it like 2027-03-01 21:05."
            )
    return [replace(p, submitted_at=t) for p, t in zip(people.values(), times, strict=True)]


@lru_cache(maxsize=20_000)  # `term` reads one sheet's rows once for each assignment
def _person(*row: tuple[str, str]) -> Person | None:
    cells = {role: printable(" ".join(cell.split())) for role, cell in row}
    # Brightspace puts # before an id, a spreadsheet's user an apostrophe, and pandas .0 after it.
    bare = {role: re.sub(r"^[#']*(?:(\d+)\.0+$)?", r"\1", cell) for role, cell in cells.items()}
    ids = {role: bare[role] for role in _ID_ROLES if bare.get(role)}
    if participant := PARTICIPANT.fullmatch(ids.get("moodle", "")):
        ids |= {"label": participant[1], "moodle": participant[2]}
    name, first = cells.get("name") or cells.get("last", ""), cells.get("first", "")
    if "last" in cells or first not in name:  # beside a first name, "Name" is the last name
        name = f"{first} {cells.get('last') or name}".strip()
    if not name and ("canvas" in cells or " " in ids.get("student", "")):
        name = ids.pop("student", "")
    team = "" if squash(cells.get("team", "")) in _NO_TEAM else cells["team"]
    is_draft = bool(_DRAFT.match(cells.get("status", "")))
    student = next(iter(ids.values()), name)
    if squash(student) and _NOBODY.isdisjoint(map(squash, (student, name))):
        return Person(student, name, ids, team=team, is_draft=is_draft)
    return None
