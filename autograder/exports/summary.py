"""What the instructor is told after an export."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.exports.export import Export, Grades
from autograder.exports.sheet_marks import Account
from autograder.reports.blocks import counted

_IMPORT = {
    "canvas": "In Canvas, choose Grades, Import.",
    "moodle": 'Upload this first: in the Moodle assignment, choose "Upload grading worksheet".',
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
    "moodle": 'Only after the worksheet, choose "Upload multiple feedback files in a zip". '
    "If the zip goes first, Moodle skips every grade.",
    "brightspace": 'In the assignment, choose "Add Feedback Files".',
}


def tell(export: Export, *, is_own_sheet: bool) -> Iterator[str]:
    yield from _next_steps(export, is_own_sheet)
    yield from _listed(
        {
            "Marks that the worksheet moved": [*map(str, export.moves)],
            "No mark yet, so not exported; settle these with `autograder review`": export.waiting,
            **_lists(export.grades.account),
            "Feedback to send by hand; `autograder report` writes it": export.send_by_hand,
        }
    )


def tell_of_columns(done: Mapping[str, Grades | str], sheet: Path | None) -> Iterator[str]:
    """After `term` has filled in a sheet."""
    lists: dict[str, list[str]] = defaultdict(list)
    filled = {name: grades for name, grades in done.items() if isinstance(grades, Grades)}
    if filled:
        system = next(iter(filled.values())).system
        yield f"Wrote {sheet}. {_IMPORT[system] if system != 'folder' else ''}".rstrip()
    for name, grades in filled.items():
        scaled = f", scaled to {grades.theirs:g} points" if grades.theirs != grades.ours else ""
        yield f'  {name}: {counted(grades.account.filled, "grade")} in "{grades.column}"{scaled}'
        for title, lines in _lists(grades.account).items():
            lists[title] += [f"{name}: {line}" for line in lines]
    left_out = [f"{name}: {why}" for name, why in done.items() if name not in filled]
    yield from _listed({"Not in the sheet": left_out, **lists})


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


def _lists(account: Account) -> dict[str, list[str]]:
    return {
        "Cells that hold another grade; --overwrite replaces them": account.kept,
        "Excused, which a sheet can't say; excuse them in the LMS": account.excuse_by_hand,
        "Rows with no submission, left as they were": account.without_submission,
        "Submissions that match no row": account.without_row,
        "Submissions that could be in several rows, or share one; enter these by hand": (
            account.ambiguous
        ),
    }


def _listed(lists: Mapping[str, list[str]]) -> Iterator[str]:
    for title, lines in lists.items():
        if lines:
            yield from ("", f"{title} ({len(lines)})", *(f"  {line}" for line in lines))
