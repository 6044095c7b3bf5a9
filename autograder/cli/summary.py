"""What the terminal shows during and after grading."""

import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from autograder.intake.names import printable
from autograder.reports.blocks import counted

if TYPE_CHECKING:
    from autograder.course.assignment import Assignment
    from autograder.runs.pipeline import Run

MOST_LISTED = 20
_BAR = 20
_ABOUT_TIMES = {"moodle": "The grading worksheet has them. Give it as --roster."}
_TIMES_COLUMN = "A --roster may give them, in a column `submitted at`."

# Names and messages are students' text, so nothing in them may be read as markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def typed(path: Path) -> str:
    """A path as it is typed in a command. Double quotes work in every system's shell."""
    return str(path) if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'


def print_summary(run: "Run", assignment: "Assignment", out: Path) -> None:
    summary, scores = run.summary, run.summary.scores
    total = summary.statuses.total()
    statuses = ", ".join(f"{count} {status}" for status, count in summary.statuses.most_common())
    source = "" if run.about.system == "folder" else f" from {run.about.system.title()}"
    console.print(
        f"{assignment.outline.title}: {counted(total, 'student')}{source} ({statuses})",
        style="bold",
    )
    due = assignment.outline.deadline
    bundled = "the bundled assignment in " * run.about.is_bundled
    dated = f"due {due:%Y-%m-%d %H:%M %Z}" if due else "with no due date"
    console.print(f"Run {run.about.run} used {bundled}{assignment.folder}, {dated}.")
    if run.former_folder:
        console.print(f"The run before used {run.former_folder}.")
    if run.graded < total:
        console.print(f"{run.graded} graded now, {total - run.graded} unchanged.")
    if scores and assignment.names:
        mean, median = statistics.mean(scores), statistics.median(scores)
        console.print(f"Mean {mean:.1f} and median {median:g}, out of {assignment.points:g}.\n")
        console.print(_full_marks(run, assignment), soft_wrap=False)
    print_moves(run.moves)
    print_list("Needs a person", [f"{student}: {why}" for student, why in summary.troubles.items()])
    print_list("Handed in nothing", summary.missing, most=len(summary.missing))
    print_list("Matches nobody on the roster", run.strangers, most=len(run.strangers))
    print_list("Kept from earlier downloads", run.kept)
    print_list("Files that belong to nobody", run.ignored)
    console.print()
    if summary.late:
        console.print(f"Handed in late: {summary.late}.")
    if summary.await_slip_days:
        console.print(f"  {summary.await_slip_days} wait for `autograder term` to spend slip days.")
    if summary.untimed:
        console.print(f"Counted as on time, since the download gives no time: {summary.untimed}.")
        console.print(f"  {_ABOUT_TIMES.get(run.about.system, _TIMES_COLUMN)}")
    if summary.unmarked_answers:
        console.print(f"Written answers to mark: {summary.unmarked_answers}.")
    console.print(f"Wrote {out / 'grades.csv'} and {out / 'results'}.")


def print_moves(moves: Iterable[object]) -> None:
    lines = [*map(str, moves)]
    print_list("Marks that moved", lines, most=len(lines))


def _full_marks(run: "Run", assignment: "Assignment") -> Table:
    table = Table("Exercise", "Full marks", "", box=None, pad_edge=False)
    for name in assignment.names:
        count, total = run.summary.full_marks[name], len(run.summary.scores)
        bar = ("█" * round(_BAR * count / total)).ljust(_BAR, "·")
        table.add_row(name, f"{count:>{len(str(total))}} of {total}", bar)
    return table


def print_list(title: str, lines: Sequence[str], most: int = MOST_LISTED) -> None:
    if lines:
        console.print(f"\n{title} ({len(lines)})", style="bold")
        for line in lines[:most]:
            console.print("  " + printable(" ".join(line.split())))
        if len(lines) > most:
            console.print(f"  … and {len(lines) - most} more")
