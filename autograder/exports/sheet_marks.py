"""Put final marks in a sheet's column, and account for every row and every submission."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.exports.sheets import spelled
from autograder.gradebook.final_marks import FinalMark
from autograder.intake.matches import match
from autograder.intake.roster import people_in
from autograder.intake.table import Table, parse_number


@dataclass
class Account:
    """Each list has a line for each student."""

    filled: int = 0
    kept: list[str] = field(default_factory=list)
    """Cells that already hold another grade."""
    excuse_by_hand: list[str] = field(default_factory=list)
    without_submission: list[str] = field(default_factory=list)
    without_row: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)
    unplaced: set[str] = field(default_factory=set)
    """The students of the last two."""


def fill(
    table: Table,
    system: str,
    column: int,
    marks: Sequence[FinalMark],
    scale: float,
    *,
    overwrite: bool,
) -> tuple[Table, Account]:
    people = people_in(table)
    # Someone who is only known from a roster must not take the row of a real submission.
    known = {m.student: m for m in marks if m.handed_in or m.excused or m.final is not None}
    matching = match(list(people.values()), list(known.values()))
    account = Account(
        without_submission=[str(person) for person in matching.absent],
        without_row=[str(person) for person in matching.strangers],
        ambiguous=[str(person) for person in matching.ambiguous],
        unplaced={person.student for person in (*matching.strangers, *matching.ambiguous)},
    )
    rows, numbers = [list(row) for row in table.rows], list(people)
    point = _decimal_sign(table, system)
    for index, submission in sorted(matching.pairs.items()):
        mark, row, person = known[submission.student], rows[numbers[index]], people[numbers[index]]
        if mark.excused and system not in ("canvas", "folder"):
            account.excuse_by_hand.append(str(person))
        elif mark.excused or mark.final is not None:
            grade = "EX" if mark.final is None else spelled(mark.final * scale).replace(".", point)
            if overwrite or _is_empty(row[column], system) or _is_same(row[column], grade):
                row[column] = grade
                account.filled += 1
            else:
                account.kept.append(f"{person}: {row[column].strip()} stays, ours is {grade}")
    return replace(table, rows=rows), account


def _decimal_sign(table: Table, system: str) -> str:
    """Canvas and Moodle read a point in every language. Elsewhere, follow the sheet."""
    if system in ("canvas", "moodle"):
        return "."
    cells = (cell for row in table.rows for cell in row if "," in cell)
    return "," if any(re.fullmatch(r"\d+,(\d\d?|\d{4,})", cell) for cell in cells) else "."


def _is_empty(cell: str, system: str) -> bool:
    if system == "blackboard":  # it writes "Needs Grading" and the like, in the user's language
        return not re.search(r"\d|exempt", cell, re.IGNORECASE)
    return cell.strip() in ("", "-")


def _is_same(cell: str, grade: str) -> bool:
    held = parse_number(cell)
    return cell.strip().upper() == grade or (held is not None and held == parse_number(grade))
