"""Write runs and results to the gradebook, in steps that a kill can't leave half done."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from msgspec.structs import replace

from autograder.course.assignment import Assignment
from autograder.course.locations import OUTLINE_FILE
from autograder.course.outline import LatePolicy
from autograder.gradebook.book import Gradebook
from autograder.gradebook.records import Attempt, Delivery, digest
from autograder.gradebook.roll import call_the_roll
from autograder.gradebook.storage import files, results, runs
from autograder.gradebook.storage.database import transaction
from autograder.grading.result import Result
from autograder.intake.submission import Submission

T = TypeVar("T")

SECONDS_BETWEEN_COMMITS = 0.5


class Edition:
    """One state of all that automatic marks depend on."""

    def __init__(self, assignment: Assignment, engine: str) -> None:
        self._files, outline = assignment.files, assignment.outline
        code = {name: data for name, data in self._files.items() if name != OUTLINE_FILE}
        self._recording = digest(engine, files.digests(code), outline.seed)
        # All that the outline says counts, but for what only reading a standing uses.
        questions = tuple(replace(each, points=0, rubric=()) for each in outline.questions)
        undated = replace(outline, title="", due=None, timezone=None, late=LatePolicy())
        self.digest = digest(self._recording, replace(undated, questions=questions, equivalents=()))

    def is_in(self, book: Gradebook) -> bool:
        return files.has_edition(book.database, self.digest)

    def cases_in(self, book: Gradebook) -> dict[str, bytes]:
        """Empty if they have yet to be recorded."""
        return files.recorded_cases(book.database, self._recording)

    def store(self, book: Gradebook, cases: Mapping[str, bytes]) -> None:
        if not self.is_in(book):
            files.keep_edition(book.database, self.digest, self._files, cases, self._recording)


def store_files(book: Gradebook, submissions: Iterable[Submission]) -> tuple[Attempt, ...]:
    """They count for nothing until a run that lists them is stored."""
    attempts = []

    def store(submission: Submission) -> None:
        attempts.append(Attempt.of(submission))
        files.keep_work(book.database, attempts[-1].work, submission.files)

    _in_batches(book, submissions, store)
    return tuple(attempts)


def store_run(book: Gradebook, delivery: Delivery) -> list[str]:
    """Returns what the roster has no place for. Repeating the last run adds none."""
    with transaction(book.database):
        kept = [run.delivery for run in book.runs() if not run.taken_back]
        if [delivery] != kept[-1:]:
            runs.add_run(book.database, delivery)
        return call_the_roll(book.database)


def ungraded(book: Gradebook) -> dict[str, Submission]:
    """By work, without the files: all that has no result under the present checks.

    Attempts that don't count are graded too, so that choosing one gives a mark at once."""
    done = results.scores(book.database, book.about.edition)
    attempts = (attempt for enrolment in book.enrolments() for attempt in enrolment.attempts)
    return {each.work: each.details for each in attempts if each.work not in done}


def store_results(book: Gradebook, graded: Iterable[tuple[str, Result]]) -> None:
    """Each comes after its work."""
    edition = book.about.edition
    _in_batches(
        book, graded, lambda pair: results.add_result(book.database, pair[0], edition, pair[1])
    )


def unrepaired(book: Gradebook) -> dict[str, int]:
    """The id of each result that awaits a search for repairs, by work."""
    return results.unrepaired(book.database, book.about.edition)


def stored_result(book: Gradebook, number: int) -> Result:
    return results.result(book.database, number)


def store_repairs(book: Gradebook, repaired: Iterable[tuple[int, Result]]) -> None:
    """Only the exercises of a result are replaced, and only if no mark would move."""

    def store(pair: tuple[int, Result]) -> None:
        old, new = stored_result(book, pair[0]), pair[1]
        if _marks(old) == _marks(new):
            results.set_repaired(book.database, pair[0], replace(old, exercises=new.exercises))

    _in_batches(book, repaired, store)


def _marks(result: Result) -> list[tuple[str, float, bool]]:
    return [(each.name, each.score, bool(each.group)) for each in result.exercises]


def _in_batches(book: Gradebook, items: Iterable[T], store: Callable[[T], None]) -> None:
    """A commit is slow, and a long transaction would lock the TAs out."""
    for batch in _batches(items):
        with transaction(book.database):
            for item in batch:
                store(item)


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    batch, due = [], time.monotonic() + SECONDS_BETWEEN_COMMITS
    for item in items:
        batch.append(item)
        if time.monotonic() > due:
            yield batch
            batch, due = [], time.monotonic() + SECONDS_BETWEEN_COMMITS
    yield batch
