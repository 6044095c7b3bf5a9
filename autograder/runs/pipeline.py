"""One run of `grade`: take a download in, grade what changed, and write the files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.course.assignment import Assignment
from autograder.errors import Refusal
from autograder.gradebook import updates
from autograder.gradebook.lock import claim
from autograder.gradebook.outputs import Summary, write_outputs
from autograder.gradebook.roll import call_the_roll, split_class
from autograder.grading.cases import Cases
from autograder.grading.result import Result
from autograder.intake import open_download
from autograder.intake.roster import read_roster
from autograder.intake.submission import Submission
from autograder.runs.pool import record_in_parallel

GradeClass = Callable[[Assignment, Cases, Iterable[Submission]], Iterator[Result]]
Track = Callable[[Iterator[Result], int], Iterable[Result]]


@dataclass(frozen=True)
class Run:
    summary: Summary
    system: str
    graded: int
    kept: list[str]
    """Students of earlier downloads who aren't in this one."""
    ignored: Sequence[str]
    """Files that belong to nobody."""
    strangers: list[str]
    """Submissions that match nobody on the roster."""


def run_grading(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    grade_class: GradeClass,
    *,
    roster: Path | None = None,
    track: Track = lambda results, count: results,
) -> Run:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise Refusal(f"{out} is inside {submissions}, among the students. Choose another --out.")
    people = read_roster(roster) if roster else None
    outline = assignment.outline
    zone = ZoneInfo(outline.timezone) if outline.timezone else getattr(outline.due, "tzinfo", None)
    with ExitStack() as stack:
        download = stack.enter_context(open_download(submissions, zone, assignment.name))
        if not len(download):
            raise Refusal(f"{submissions} holds no submission. Give a folder or a zip of them.")
        book = stack.enter_context(claim(out, assignment.name))
        cases = book.bundle(updates.cases_digest(assignment)) or record_in_parallel(assignment)
        updates.start_edition(book, assignment, cases, download.system)
        present = updates.store_submissions(book, download)
        strangers = call_the_roll(book, people, zone)
        pending = updates.ungraded(book)
        results = grade_class(assignment, cases, map(book.submission, pending))
        updates.store_results(book, track(results, len(pending)))
        kept = [each.student for each in split_class(book)[0] if each.student not in present]
        return Run(
            write_outputs(book), download.system, len(pending), kept, download.ignored, strangers
        )
