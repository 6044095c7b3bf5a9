"""One run of `export`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import Refusal
from autograder.exports import sheets
from autograder.exports.columns import Column, choose_column, maximum_of
from autograder.exports.feedback import name_in_zip, pack_feedback
from autograder.exports.marks import Mark
from autograder.exports.sheet_marks import Account, fill
from autograder.files import write_whole
from autograder.gradebook import Gradebook
from autograder.gradebook.book import About
from autograder.intake.roster import Person
from autograder.intake.table import Table, read_table

_PLAIN = ("folder", "gradescope")


@dataclass(frozen=True)
class Grades:
    system: str
    """The one that the sheet is for, which needn't be the one that the download came from."""
    data: bytes
    column: str
    ours: float
    theirs: float
    """The column's maximum, to which the marks are scaled."""
    account: Account


@dataclass(frozen=True)
class Export:
    grades: Grades
    sheet: Path
    feedback: Path | None
    source: str
    """The system that the download came from, and so the feedback goes to."""
    waiting: list[str]
    send_by_hand: list[str]


def export_grades(
    book: Gradebook,
    sheet: Path | None = None,
    column: str | None = None,
    *,
    overwrite: bool = False,
) -> Export:
    about, outline = book.about, book.outline
    marks = [Mark.of(standing) for standing in book.standings()]
    ours = round(sum(t.points for t in outline.tasks) + sum(q.points for q in outline.questions), 2)
    if sheet:
        grades = _filled_sheet(read_table(sheet), about, marks, ours, column, overwrite)
    else:
        grades = _new_sheet(about.system, marks, ours, column or outline.title)

    # The feedback of a Moodle group that has no row would go to the student with its number.
    unsafe = grades.account.unplaced if grades.system == about.system == "moodle" else set()
    ready = [mark for mark in marks if mark.handed_in and mark.final is not None]
    names = {
        mark.student: name
        for mark in ready
        if mark.student not in unsafe and (name := name_in_zip(mark, about.system))
    }
    folder = book.folder / "export"
    written = folder / (
        "final-grades.csv" if grades.system in _PLAIN else f"{grades.system}-grades.csv"
    )
    feedback = folder / "feedback.zip"
    try:
        if names:
            write_whole(feedback, pack_feedback(book, names))
        else:
            feedback.unlink(missing_ok=True)  # an earlier one would be out of date
        write_whole(written, grades.data)
    except OSError as error:
        raise Refusal(
            f"{folder} can't be written: {error.strerror}. If a file in it is open, close it."
        ) from None
    return Export(
        grades,
        written,
        feedback if names else None,
        about.system,
        waiting=[f"{_who(mark)}: {mark.waiting}" for mark in marks if mark.waiting],
        send_by_hand=[_who(mark) for mark in ready if mark.student not in names],
    )


def _filled_sheet(
    table: Table,
    about: About,
    marks: Sequence[Mark],
    ours: float,
    wanted: str | None,
    overwrite: bool,
) -> Grades:
    system, title = sheets.system_of(table), about.outline.title
    if not (column := choose_column(table, system, (title, about.name), wanted)):
        column = Column(len(table.header), sheets.as_text(wanted or title))
        rows = [[*row, ""] for row in table.rows]
        table = replace(table, header=[*table.header, column.title], rows=rows)
    theirs = maximum_of(column) or ours
    table, account = fill(table, system, column.index, marks, theirs / ours, overwrite=overwrite)
    if account.without_row and len(account.without_row) == sum(mark.handed_in for mark in marks):
        raise Refusal(
            f"No row of the sheet matches a submission, such as {account.without_row[0]}. "
            "Export this assignment's own sheet, with the students' names and ids."
        )
    data = sheets.sheet_bytes(table, system)
    return Grades(system, data, table.header[column.index], ours, theirs, account)


def _new_sheet(system: str, marks: Sequence[Mark], ours: float, title: str) -> Grades:
    if system in _PLAIN:
        account = Account(filled=sum(mark.final is not None for mark in marks))
        data = sheets.plain_sheet(marks, sheets.spelled(ours))
        return Grades(system, data, "final", ours, ours, account)
    settled = [mark for mark in marks if mark.final is not None or mark.excused]
    table = sheets.import_format(system, settled, title, sheets.spelled(ours))
    table, account = fill(table, system, len(table.header) - 1, settled, 1, overwrite=False)
    # An empty cell would erase the grade that the system holds.
    table = replace(table, rows=[row for row in table.rows if row[-1]])
    return Grades(system, sheets.sheet_bytes(table, system), title, ours, ours, account)


def _who(mark: Mark) -> str:
    return str(Person(mark.student, mark.name, mark.ids))
