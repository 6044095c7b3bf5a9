"""One run of `export`."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import Refusal
from autograder.exports import sheets
from autograder.exports.columns import Column, choose_column, maximum_of
from autograder.exports.feedback import name_in_zip, pack_feedback
from autograder.exports.sheet_marks import Account, fill
from autograder.files import write_whole
from autograder.gradebook import Gradebook, moves, slip_days, updates
from autograder.gradebook.final_marks import FinalMark, points_of
from autograder.gradebook.records import About, Delivery
from autograder.intake.roster import Person, roster_in
from autograder.intake.table import Table, read_table

_SYSTEMS = ("canvas", "moodle", "brightspace", "blackboard")
_FILE_NAMES = {system: f"{system}-grades.csv" for system in _SYSTEMS}
_PLAIN_NAME = "final-grades.csv"


@dataclass(frozen=True)
class Grades:
    system: str
    """The one that the sheet is for, which needn't be the one that the download came from."""
    table: Table
    column: str
    ours: float
    theirs: float
    """The column's maximum, to which the marks are scaled."""
    account: Account

    def write(self, folder: Path) -> Path:
        path = folder / _FILE_NAMES.get(self.system, _PLAIN_NAME)
        write_whole(path, sheets.sheet_bytes(self.table, self.system))
        return path


@dataclass(frozen=True)
class Export:
    grades: Grades
    sheet: Path
    feedback: Path | None
    source: str
    """The system that the download came from, and so the feedback goes to."""
    waiting: list[str]
    send_by_hand: list[str]
    moves: list[moves.Move]
    """Because of the times in the sheet."""


def export_grades(
    book: Gradebook,
    sheet: Path | None = None,
    column: str | None = None,
    *,
    overwrite: bool = False,
) -> Export:
    about, table = book.about, read_table(sheet) if sheet else None
    slip_days.refresh(book)
    is_timed = bool(table and "moodle" in table.roles)
    # A worksheet's times are kept, so that reports agree, but only if it is this assignment's.
    with book.log.together() if is_timed else nullcontext():
        moved = (
            _take_times(book, roster_in(table, sheet), sheet)
            if table and sheet and is_timed
            else []
        )
        marks = [FinalMark.of(standing) for standing in book.standings(brief=True)]
        if table:
            grades = fill_column(table, about, marks, column, overwrite)
        else:
            grades = _new_sheet(
                about.system, marks, points_of(about.outline), column or about.outline.title
            )

    # The feedback of a Moodle group that has no row would go to the student with its number.
    unsafe = grades.account.unplaced if grades.system == about.system == "moodle" else set()
    ready = [mark for mark in marks if mark.handed_in and mark.final is not None]
    names = {
        mark.student: name
        for mark in ready
        if mark.student not in unsafe and (name := name_in_zip(mark, about.system))
    }
    folder = book.folder / "export"
    feedback = folder / "feedback.zip"
    try:
        if names:
            write_whole(feedback, pack_feedback(book, names))
        else:
            feedback.unlink(missing_ok=True)  # an earlier one would be out of date
        written = grades.write(folder)
        for stale in {*_FILE_NAMES.values(), _PLAIN_NAME} - {written.name}:
            (folder / stale).unlink(missing_ok=True)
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
        moves=moved,
    )


def _take_times(book: Gradebook, rows: list[Person], sheet: Path) -> list[moves.Move]:
    before = moves.marks_of(book)
    updates.store_run(book, Delivery(sheet.name, roster=tuple(rows)))
    slip_days.refresh(book)
    return moves.moves_since(before, book)


def fill_column(
    table: Table,
    about: About,
    marks: Sequence[FinalMark],
    wanted: str | None,
    overwrite: bool,
    *,
    only_by_name: bool = False,
) -> Grades:
    system, title, ours = sheets.system_of(table), about.outline.title, points_of(about.outline)
    column = choose_column(table, system, (title, about.name), wanted, only_by_name=only_by_name)
    if not column:
        column = Column(len(table.header), sheets.as_text(wanted or title))
        rows = [[*row, ""] for row in table.rows]
        table = replace(table, header=[*table.header, column.title], rows=rows)
    theirs = maximum_of(column) or ours
    scale = theirs / ours if ours else 0
    table, account = fill(table, system, column.index, marks, scale, overwrite=overwrite)
    if account.without_row and len(account.without_row) == sum(mark.handed_in for mark in marks):
        raise Refusal(
            f"No row of the sheet matches a submission, such as {account.without_row[0]}. "
            "Export this assignment's own sheet, with the students' names and ids."
        )
    return Grades(system, table, table.header[column.index], ours, theirs, account)


def _new_sheet(system: str, marks: Sequence[FinalMark], ours: float, title: str) -> Grades:
    if system not in _SYSTEMS:
        account = Account(filled=sum(mark.final is not None for mark in marks))
        return Grades(
            system, sheets.plain_sheet(marks, sheets.spelled(ours)), "final", ours, ours, account
        )
    settled = [mark for mark in marks if mark.final is not None or mark.excused]
    table = sheets.import_format(system, settled, title, sheets.spelled(ours))
    table, account = fill(table, system, len(table.header) - 1, settled, 1, overwrite=False)
    # An empty cell would erase the grade that the system holds.
    table = replace(table, rows=[row for row in table.rows if row[-1]])
    return Grades(system, table, title, ours, ours, account)


def _who(mark: FinalMark) -> str:
    return str(Person(mark.student, mark.name, mark.ids))
