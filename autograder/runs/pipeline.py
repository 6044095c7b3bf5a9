"""One run of `grade`: take a download in, grade what changed, and write the files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from autograder.course.assignment import Assignment
from autograder.course.settings import Settings, read_settings, settings_file
from autograder.errors import Refusal
from autograder.gradebook import Gradebook, moves, slip_days, updates
from autograder.gradebook.lock import claim, is_started
from autograder.gradebook.mixups import is_bundled, mixups
from autograder.gradebook.outputs import Summary, write_outputs
from autograder.gradebook.records import About, Delivery
from autograder.gradebook.seating import overlaid
from autograder.grading.cases import Cases
from autograder.grading.result import Result
from autograder.intake import open_download
from autograder.intake.roster import Person, read_roster
from autograder.intake.submission import Submission
from autograder.runs.fingerprint import fingerprint
from autograder.runs.pool import record_in_parallel, require_full_marks
from autograder.runs.wordings import former_wordings, with_answers_found

GradeClass = Callable[[Assignment, Cases, Iterable[Submission]], Iterator[Result]]
RepairClass = Callable[[Assignment, Cases, Iterable[tuple[Submission, Result]]], Iterator[Result]]
Track = Callable[[Iterator[Result], int], Iterable[Result]]


@dataclass(frozen=True)
class Run:
    about: About
    summary: Summary
    graded: int
    """How many students' work."""
    moves: list[moves.Move]
    kept: list[str]
    """Students of earlier downloads who aren't in this one."""
    ignored: Sequence[str]
    """Files that belong to nobody."""
    strangers: list[str]
    """Submissions that match nobody on the roster."""
    former_folder: str
    """The assignment's at the last run, if that was another."""


def _untracked(results: Iterator[Result], count: int) -> Iterable[Result]:
    return results


def run_grading(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    grade_class: GradeClass,
    *,
    roster: Path | None = None,
    track: Track = _untracked,
    isolated: bool = True,
    force: bool = False,
) -> Run:
    """All that may be refused comes first. `isolated` is how the solution itself is tried."""
    if out.resolve().is_relative_to(submissions.resolve()):
        raise Refusal(f"{out} is inside {submissions}, among the students. Choose another --out.")
    settings = read_settings(settings_file(assignment.folder))
    everyone, own = _course_roster(settings, assignment), read_roster(roster) if roster else []
    edition = _edition_of(assignment)
    with ExitStack() as stack:
        download = stack.enter_context(open_download(submissions, assignment.name))
        if not len(download):
            raise Refusal(f"{submissions} holds no submission. Give a folder or a zip of them.")
        book = stack.enter_context(claim(out, assignment.name)) if is_started(out) else None
        for sign in () if force else mixups(assignment, download, overlaid(everyone, own), book):
            raise Refusal(f"{sign} Nothing was changed. If it is right as it is, add --force.")
        cases = (book and edition.cases_in(book)) or record_in_parallel(assignment)
        if not (book and edition.is_in(book)):
            require_full_marks(assignment, cases, isolated=isolated)

        book = book or stack.enter_context(claim(out, assignment.name))
        folder, former = str(assignment.folder), "" if book.is_empty else book.about.folder
        before = moves.remembered_marks(book)
        edition.store(book, cases)
        about = About(
            *(assignment.name, assignment.outline, edition.digest, download.system, folder),
            is_bundled=is_bundled(assignment.folder),
            slip_days=settings.slip_days,
        )
        attempts = updates.store_files(book, download)
        delivery = Delivery(
            submissions.name, about, download.origin, attempts, (*everyone,), (*own,)
        )
        strangers = updates.store_run(book, delivery)
        graded = grade_pending(book, assignment, cases, grade_class, track)
        slip_days.refresh(book)
        summary, moved = write_outputs(book), moves.moves_since(before, book)
        moves.forget_marks(book)
        present, enrolments = {each.details.student for each in attempts}, book.enrolments()
        return Run(
            about=book.about,
            summary=summary,
            graded=sum(each.counted.work in graded for each in enrolments),
            moves=moved,
            kept=[
                each.student
                for each in enrolments
                if each.attempts and present.isdisjoint(each.ids)
            ],
            ignored=download.ignored,
            strangers=strangers,
            former_folder=former if former != folder else "",
        )


def grade_pending(
    book: Gradebook,
    assignment: Assignment,
    cases: Cases,
    grade_class: GradeClass,
    track: Track = _untracked,
) -> set[str]:
    """Returns the work that was graded. Each goes out under its digest, not under a student."""
    pending = updates.ungraded(book)
    wordings = former_wordings(book.outlines(), assignment.outline)

    def named(result: Result) -> tuple[str, Result]:
        work = result.student
        if wordings and result.graded_file:
            result = with_answers_found(result, book.files(work), assignment, wordings)
        return work, replace(result, student=pending[work].student)

    queue = (replace(each, student=work, files=book.files(work)) for work, each in pending.items())
    results = track(grade_class(assignment, cases, queue), len(pending)) if pending else ()
    updates.store_results(book, map(named, results))
    return set(pending)


def add_repairs(
    assignment: Assignment, out: Path, repair_class: RepairClass, track: Track = _untracked
) -> int:
    """Search where no search has been made yet. Returns how many exercises gained a repair."""
    with claim(out, assignment.name) as book:
        pending, found = updates.unrepaired(book), 0
        if not pending or _edition_of(assignment).digest != book.about.edition:
            return 0

        def numbered(result: Result) -> tuple[int, Result]:
            nonlocal found
            found += sum(each.repair is not None for each in result.exercises)
            return pending[result.student], result

        queue = (
            (
                Submission(work, book.files(work)),
                replace(updates.stored_result(book, number), student=work),
            )
            for work, number in pending.items()
        )
        try:
            results = track(repair_class(assignment, book.cases(), queue), len(pending))
            updates.store_repairs(book, map(numbered, results))
        finally:
            write_outputs(book)
        return found


def _edition_of(assignment: Assignment) -> updates.Edition:
    return updates.Edition(assignment, fingerprint(assignment.outline.libraries))


def _course_roster(settings: Settings, assignment: Assignment) -> list[Person]:
    """Without what can be true of only one assignment."""
    is_group_work = settings.group_work is None or assignment.name in settings.group_work
    return [
        Person(
            row.student,
            row.name,
            {kind: value for kind, value in row.ids.items() if kind not in ("moodle", "label")},
            team=row.team if is_group_work else "",
        )
        for row in (read_roster(Path(settings.roster)) if settings.roster else [])
    ]
