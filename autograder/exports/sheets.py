"""The sheet to fill in: the LMS's own export, or else its import format."""

import csv
import re
from collections.abc import Sequence
from io import StringIO

from autograder.errors import Refusal
from autograder.gradebook.final_marks import FinalMark
from autograder.intake.headings import Row, squash
from autograder.intake.table import Table

_NEEDED = {
    "moodle": "Moodle takes grades only in its own worksheet. In the assignment's settings, turn "
    'on "Offline grading worksheet", choose "Download grading worksheet"',
    "brightspace": "Brightspace takes grades by username, which its download doesn't give. Under "
    "Grades, choose Export, with Points grade, Last Name and First Name",
}


def system_of(table: Table) -> str:
    """Where a sheet came from. "folder" stands for a list of the staff's own."""
    header = "\n".join(table.header)
    if "moodle" in table.roles:
        return "moodle"
    if "canvas" in table.roles:
        return "canvas"
    if re.search(r"\] ?\|\d+\s*$", header, re.MULTILINE):
        return "blackboard"
    if re.search("endoflineindicator|orgdefinedid|numericmaxpoints", squash(header)):
        return "brightspace"
    return "folder"


def import_format(system: str, marks: Sequence[FinalMark], title: str, maximum: str) -> Table:
    """A sheet with empty cells for the grades, which are its last column."""
    if system in _NEEDED:
        raise Refusal(f"{_NEEDED[system]}, and run this command again with --sheet FILE.")
    if system == "canvas":
        header = ["Student", "ID", "Section", title]
        rows = [[m.name, m.ids["canvas"], "", ""] for m in marks if "canvas" in m.ids]
        rows.insert(0, ["Points Possible", "", "", maximum])
        return Table(header, rows, {"name": 0, "canvas": 1}, has_bom=False)
    rows = [[m.ids["username"], ""] for m in marks if "username" in m.ids]
    return Table(["Username", title], rows, {"username": 0}, has_bom=False)


def plain_sheet(marks: Sequence[FinalMark], maximum: str) -> Table:
    """For Gradescope, which imports no grades, and for a plain folder."""
    rows = []
    for mark in marks:
        who = [mark.student, mark.name, mark.ids.get("sid", ""), mark.ids.get("email", "")]
        note = "excused" if mark.excused else mark.waiting
        rows.append([*map(as_text, who), spelled(mark.final), maximum, as_text(note)])
    return Table(["student", "name", "sid", "email", "final", "max", "note"], rows, {}, False)


def sheet_bytes(table: Table, system: str) -> bytes:
    """In UTF-8 with commas, which every system reads. Of the sheet's own cells only names may
    change: students choose those, and no system goes by them."""
    names = {table.roles.get(role) for role in ("student", "name", "first", "last")}
    rows = [
        [as_text(cell) if column in names else cell for column, cell in enumerate(row)]
        for row in table.rows
    ]
    text = csv_text(
        [table.header, *rows], csv.QUOTE_ALL if system == "blackboard" else csv.QUOTE_MINIMAL
    )
    return text.encode("utf-8-sig" if table.has_bom else "utf-8")


def spelled(number: float | None) -> str:
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".")


def as_text(cell: str) -> str:
    """A spreadsheet would run it as a formula. A lone dash stands for "no name"."""
    return f"'{cell}" if re.match(r"\s*[-=+@].", cell, re.DOTALL) else cell


def csv_text(rows: Sequence[Row], quoting: int = csv.QUOTE_MINIMAL) -> str:
    text = StringIO()
    csv.writer(text, quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return text.getvalue()
