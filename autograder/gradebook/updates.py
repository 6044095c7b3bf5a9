"""Write submissions and results to the gradebook, in steps that a kill can't leave half done."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, TypeVar

from msgspec import json, msgpack
from msgspec.structs import replace

from autograder.course.assignment import Assignment
from autograder.course.locations import OUTLINE_FILE
from autograder.course.reader import HIDDEN_CHECKS, PUBLIC_CHECKS
from autograder.gradebook.book import About, Gradebook
from autograder.gradebook.database import transaction
from autograder.grading.cases import Cases
from autograder.grading.result import Result
from autograder.intake.submission import Submission

T = TypeVar("T")

SECONDS_BETWEEN_COMMITS = 0.5


def digest(*values: Any) -> str:
    return hashlib.sha256(msgpack.encode(values, order="sorted")).hexdigest()[:32]


def cases_digest(assignment: Assignment) -> str:
    """Cases are drawn again only when the checks or the seed change."""
    checks = [assignment.files[name] for name in (PUBLIC_CHECKS, HIDDEN_CHECKS)]
    return digest("cases", assignment.outline.seed, checks)


def start_edition(book: Gradebook, assignment: Assignment, cases: Cases, system: str) -> None:
    """From now on, only results from this state of the assignment count."""
    outline, engine = assignment.outline, version("ml-autograder")
    code = {name: data for name, data in assignment.files.items() if name != OUTLINE_FILE}
    questions = [(question.name, question.text) for question in outline.questions]
    edition = digest(engine, code, outline.seed, outline.tasks, outline.libraries, questions)
    about = About(assignment.name, outline, edition, system)
    with transaction(book.database):
        files = _keep(book, digest(assignment.files), assignment.files)
        drawn = _keep(book, cases_digest(assignment), cases)
        book.rows("INSERT OR IGNORE INTO editions VALUES (?,?,?,?)", edition, files, drawn, engine)
        book.rows("INSERT OR REPLACE INTO facts VALUES ('about', ?)", json.encode(about))


def store_submissions(book: Gradebook, submissions: Iterable[Submission]) -> set[str]:
    """Returns the students. An attempt never replaces one that is known to be later."""
    students = set()

    def store(submission: Submission) -> None:
        students.add(submission.student)
        known, new_time = book.details(submission.student), submission.submitted_at
        if known and known.submitted_at and new_time and new_time < known.submitted_at:
            return
        work = _keep(
            book, digest(submission.files, submission.problem, submission.doubts), submission.files
        )
        query = "SELECT 1 FROM students WHERE (student, work) = (?, ?)"
        if known and not new_time and book.rows(query, submission.student, work):
            submission = replace(submission, submitted_at=known.submitted_at)  # from a roster
        book.rows(
            """INSERT INTO students VALUES (?1, ?2, ?3, NULL) ON CONFLICT (student) DO UPDATE
               SET details = ?2, work = ?3 WHERE (details, work) != (?2, ?3)""",
            *(submission.student, json.encode(replace(submission, files={})), work),
        )

    _in_batches(book, submissions, store)
    return students


def store_time(book: Gradebook, student: str, time: datetime) -> None:
    """It holds until the student's work changes."""
    if details := book.details(student):
        timed = json.encode(replace(details, submitted_at=time))
        book.rows("UPDATE students SET details = ? WHERE student = ?", timed, student)


def ungraded(book: Gradebook) -> list[str]:
    """Those with no result for their present work under the present checks. Errors are retried."""
    query = """
        SELECT student FROM students WHERE NOT EXISTS (
            SELECT * FROM results WHERE (student, work) = (students.student, students.work)
            AND edition = ? AND status != 'error'
        ) ORDER BY 1"""
    return [student for [student] in book.rows(query, book.about.edition)]


def store_results(book: Gradebook, results: Iterable[Result]) -> None:
    edition = book.about.edition

    def store(result: Result) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        number = book.database.execute(
            "INSERT INTO results SELECT NULL, student, work, ?,?,?,?,? "
            "FROM students WHERE student = ?",
            (edition, result.status, result.score, now, json.encode(result), result.student),
        ).lastrowid
        failures = [(number, each.name, each.group) for each in result.exercises if each.group]
        book.database.executemany("INSERT INTO failures VALUES (?,?,?)", failures)

    _in_batches(book, results, store)


def _keep(book: Gradebook, key: str, bundle: Mapping[str, bytes]) -> str:
    book.rows("INSERT OR IGNORE INTO bundles VALUES (?,?)", key, msgpack.encode(bundle))
    return key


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
