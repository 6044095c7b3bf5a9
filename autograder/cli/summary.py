"""What the terminal shows during and after grading."""

import re
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from autograder.course.assignment import Assignment
from autograder.grading.result import Result
from autograder.intake.names import printable
from autograder.reports.blocks import counted
from autograder.runs.pipeline import Run

MOST_LISTED = 20
_BAR = 20
_ABOUT_TIMES = {"moodle": "The grading worksheet has them. Give it, in English, as --roster."}

# Names and messages are students' text, so nothing in them may be read as markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def typed(path: Path) -> str:
    """A path as it is typed in a command. Double quotes work in every system's shell."""
    return str(path) if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'


def track(results: Iterator[Result], count: int) -> Iterator[Result]:
    """Progress: a bar in a terminal, and a line now and then in a log."""
    errors = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No refreshing thread, since the workers are forked meanwhile.
    with Progress(
        *columns,
        console=errors,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    ) as progress:
        task = progress.add_task("Grading", total=count)
        for done, result in enumerate(results, 1):
            yield result
            progress.update(task, completed=done, refresh=done % (count // 100 + 1) == 0)
            if not errors.is_terminal and (done % max(count // 10, 50) == 0 or done == count):
                errors.print(f"Graded {done} of {count}", highlight=False)


def print_summary(run: Run, assignment: Assignment, out: Path) -> None:
    summary, scores = run.summary, run.summary.scores
    total = summary.statuses.total()
    statuses = ", ".join(f"{count} {status}" for status, count in summary.statuses.most_common())
    source = "" if run.system == "folder" else f" from {run.system.title()}"
    console.print(
        f"{assignment.outline.title}: {counted(total, 'student')}{source} ({statuses})",
        style="bold",
    )
    if run.graded < total:
        console.print(f"{run.graded} graded now, {total - run.graded} unchanged.")
    if scores:
        mean, median = statistics.mean(scores), statistics.median(scores)
        console.print(f"Mean {mean:.1f} and median {median:g}, out of {assignment.points:g}.\n")
        console.print(_full_marks(run, assignment), soft_wrap=False)
    moves = [f"{m.student}: {_mark(m.before)} → {_mark(m.after)}" for m in summary.moves]
    _list("Marks that moved", moves, most=len(moves))
    _list("Needs a person", [f"{student}: {why}" for student, why in summary.troubles.items()])
    _list("Handed in nothing", summary.missing, most=len(summary.missing))
    _list("Matches nobody on the roster", run.strangers, most=len(run.strangers))
    _list("Kept from earlier downloads", run.kept)
    _list("Files that belong to nobody", run.ignored)
    console.print()
    if summary.late:
        console.print(f"Handed in late: {summary.late}.")
    if summary.untimed:
        console.print(f"Counted as on time, since the download gives no time: {summary.untimed}.")
        console.print(f"  {_ABOUT_TIMES.get(run.system, 'Set days late in `autograder review`.')}")
    if summary.unmarked_answers:
        console.print(f"Written answers to mark: {summary.unmarked_answers}.")
    console.print(f"Wrote {out / 'grades.csv'} and {out / 'results'}.")


def _full_marks(run: Run, assignment: Assignment) -> Table:
    table = Table("Exercise", "Full marks", "", box=None, pad_edge=False)
    for name in assignment.names:
        count, total = run.summary.full_marks[name], len(run.summary.scores)
        bar = ("█" * round(_BAR * count / total)).ljust(_BAR, "·")
        table.add_row(name, f"{count:>{len(str(total))}} of {total}", bar)
    return table


def _mark(score: float | None) -> str:
    return "no mark" if score is None else f"{score:g}"


def _list(title: str, lines: Sequence[str], most: int = MOST_LISTED) -> None:
    if lines:
        console.print(f"\n{title} ({len(lines)})", style="bold")
        for line in lines[:most]:
            console.print("  " + printable(" ".join(line.split())))
        if len(lines) > most:
            console.print(f"  … and {len(lines) - most} more")
