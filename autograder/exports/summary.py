"""What the instructor is told after an export."""

from collections.abc import Iterator

from autograder.exports.export import Export
from autograder.reports.blocks import counted

_IMPORT = {
    "canvas": "In Canvas, choose Grades, Import.",
    "moodle": 'In the Moodle assignment, choose "Upload grading worksheet".',
    "brightspace": "In Brightspace, choose Grades, Import.",
    "blackboard": "In Blackboard's Grade Center, choose Work Offline, Upload.",
    "gradescope": "Gradescope imports no grades. To fill in your LMS's sheet, add --sheet FILE.",
    "folder": "To fill in your LMS's sheet, add --sheet FILE.",
}
_WITHOUT_SHEET = {
    "canvas": "Canvas will ask which assignment this is, and make it worth {:g} points.",
    "blackboard": "Blackboard will add a text column, which you can then make worth {:g} points.",
}
_FEEDBACK = {
    "canvas": 'On the assignment\'s page, choose "Re-Upload Submissions".',
    "moodle": 'In the assignment, choose "Upload multiple feedback files in a zip".',
    "brightspace": 'In the assignment, choose "Add Feedback Files".',
}


def tell(export: Export, *, is_own_sheet: bool) -> Iterator[str]:
    yield from _next_steps(export, is_own_sheet)
    for title, lines in _lists(export).items():
        if lines:
            yield from ("", f"{title} ({len(lines)})", *(f"  {line}" for line in lines))


def _next_steps(export: Export, is_own_sheet: bool) -> Iterator[str]:
    grades = export.grades
    filled = counted(grades.account.filled, "grade")
    yield f'Wrote {export.sheet}, with {filled} in "{grades.column}".'
    if grades.theirs != grades.ours:
        yield f"  Marks are scaled from {grades.ours:g} to the column's {grades.theirs:g} points."
    if not (is_own_sheet and grades.system == "folder"):
        yield f"  {_IMPORT[grades.system]}"
    if not is_own_sheet and grades.system in _WITHOUT_SHEET:
        yield f"  {_WITHOUT_SHEET[grades.system].format(grades.ours)}"
        yield "  To fill in an existing column instead, export the grades and add --sheet FILE."
    if export.feedback:
        yield f"Wrote {export.feedback}."
        yield f"  {_FEEDBACK.get(export.source, 'It has a report for each student, to hand out.')}"


def _lists(export: Export) -> dict[str, list[str]]:
    account = export.grades.account
    return {
        "No mark yet, so not exported; settle these with `autograder review`": export.waiting,
        "Cells that hold another grade; --overwrite replaces them": account.kept,
        "Excused, which a sheet can't say; excuse them in the LMS": account.excuse_by_hand,
        "Rows with no submission, left as they were": account.without_submission,
        "Submissions that match no row": account.without_row,
        "Submissions that could be in several rows, or share one; enter these by hand": (
            account.ambiguous
        ),
        "Feedback to send by hand; `autograder report` writes it": export.send_by_hand,
    }
