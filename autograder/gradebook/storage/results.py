"""Every grading. A result is of some work under some edition, whoever handed that work in."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from autograder.gradebook.records import Enrolment, Grading
from autograder.gradebook.storage.database import Database, listed
from autograder.gradebook.storage.runs import decode_enrolment
from autograder.grading.result import ExerciseResult, Result

_decode = json.Decoder(Result).decode

# Format 1 graded each student's copy of the same files apart, so a student's own result goes first.
_RESULT_THAT_COUNTS = """coalesce(
    (SELECT max(id) FROM results WHERE (work, edition, student) = (e.work, :edition, e.student)
        AND status != 'error'),
    (SELECT max(id) FROM results WHERE (work, edition) = (e.work, :edition)),
    (SELECT max(id) FROM results WHERE work = e.work))"""


class Graded(NamedTuple):
    enrolment: Enrolment
    result: Result | None
    edition: str | None


class Failing(NamedTuple):
    """How some work failed, before any repair refined that."""

    edition: str
    exercise: str
    group: str


def add_result(database: Database, work: str, edition: str, result: Result) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    row = (result.student, work, edition, result.status, result.score, now, json.encode(result))
    number = database.execute("INSERT INTO results VALUES (NULL,?,?,?,?,?,?,?)", row).lastrowid
    failures = [(number, each.name, each.group) for each in result.exercises if each.group]
    database.executemany("INSERT INTO failures VALUES (?,?,?)", failures)
    add_brief(database, number or 0, result)
    if any(each.awaits_repair for each in result.exercises):
        database.execute("INSERT INTO unrepaired VALUES (?)", (number,))


def add_brief(database: Database, number: int, result: Result) -> None:
    """All that a final mark needs of a result. It is far quicker to read than the whole."""
    marks = (
        ExerciseResult(e.name, e.score, e.max_score, behaviour=e.group) for e in result.exercises
    )
    brief = replace(result, exercises=tuple(marks), skipped=())
    database.execute("INSERT INTO briefs VALUES (?,?)", (number, json.encode(brief)))


def graded(database: Database, edition: str, students: Sequence[str], brief: bool) -> list[Graded]:
    query = f"""
        SELECT enrolment, {"brief" if brief else "results.result"}, edition
        FROM json_each(:students) AS wanted CROSS JOIN enrolments AS e ON e.student = wanted.value
        LEFT JOIN results ON results.id = {_RESULT_THAT_COUNTS}
        LEFT JOIN briefs ON briefs.result = results.id"""
    rows = database.execute(query, {"edition": edition, "students": listed(students)})
    return [Graded(decode_enrolment(e), result and _decode(result), at) for e, result, at in rows]


def stamps(database: Database, edition: str) -> dict[str, tuple[object, ...]]:
    """For each student, a value that changes with their attempts and their result."""
    query = f"""
        SELECT student, enrolment, id, id IN unrepaired
        FROM (SELECT *, {_RESULT_THAT_COUNTS} AS id FROM enrolments AS e) ORDER BY student"""
    return {row[0]: row for row in database.execute(query, {"edition": edition})}


def scores(database: Database, edition: str) -> dict[str, float]:
    """By work. What the grader failed on is left out."""
    query = "SELECT work, score FROM results WHERE edition = ? AND status != 'error' ORDER BY id"
    return dict(database.execute(query, (edition,)))


def gradings(database: Database, works: Collection[str]) -> list[Grading]:
    query = """
        SELECT graded_at, status, score, work, edition FROM results
        WHERE work IN (SELECT value FROM json_each(?)) ORDER BY id"""
    return [Grading(*row) for row in database.execute(query, (listed(works),))]


def failings(database: Database, works: Collection[str]) -> dict[str, set[Failing]]:
    query = """
        SELECT work, edition, exercise, grouping FROM results
        CROSS JOIN failures ON failures.result = id
        WHERE work IN (SELECT value FROM json_each(?))"""
    found = defaultdict(set)
    for work, *failing in database.execute(query, (listed(works),)):
        found[work].add(Failing(*failing))
    return found


def unrepaired(database: Database, edition: str) -> dict[str, int]:
    """By work: the results that count and await a search for repairs."""
    query = """
        SELECT work, id FROM unrepaired JOIN results ON id = unrepaired.result
        WHERE edition = ? AND work IN (SELECT work FROM enrolments) ORDER BY id"""
    return dict(database.execute(query, (edition,)))


def result(database: Database, number: int) -> Result:
    [stored] = database.execute("SELECT result FROM results WHERE id = ?", (number,)).fetchone()
    return _decode(stored)


def set_repaired(database: Database, number: int, repaired: Result) -> None:
    database.execute("UPDATE results SET result = ? WHERE id = ?", (json.encode(repaired), number))
    database.execute("DELETE FROM unrepaired WHERE result = ?", (number,))
