"""Read a gradebook. `updating` writes submissions and results to it, and `log` decisions."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from msgspec import Struct, json, msgpack
from msgspec.structs import replace

from autograder.course.outline import Outline, RubricItem
from autograder.errors import Refusal
from autograder.gradebook.database import FILE_NAME, connect
from autograder.gradebook.decisions import Entry, GroupNote, RubricChange
from autograder.gradebook.log import DecisionLog
from autograder.gradebook.standing import Standing
from autograder.grading.result import Result
from autograder.intake.submission import Submission

_decode_result = json.Decoder(Result).decode
_decode_details = json.Decoder(Submission).decode


class About(Struct, frozen=True):
    """The assignment as it was at the last run."""

    name: str
    outline: Outline
    edition: str
    system: str
    """Where the submissions were downloaded from."""


class Grading(Struct, frozen=True):
    """One of the times that a student was graded."""

    graded_at: str
    status: str
    score: float | None
    work: str
    edition: str


class Gradebook:
    """Use it in a `with`, on one thread. Opening it is cheap."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        try:
            self.database = connect(folder, create=create)
        except sqlite3.Error as error:
            raise self._refusal(error) from None
        self.log = DecisionLog(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.database.close()
        if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
            raise self._refusal(error) from None

    @property
    def about(self) -> About:
        if not (stored := self.fact("about")):
            raise Refusal(f"Nothing has been graded in {self.folder}. Run `autograder grade`.")
        return json.decode(stored, type=About)

    @property
    def outline(self) -> Outline:
        """With the rubrics as the staff have changed them."""
        outline = self.about.outline
        rubrics = {q.name: {item.name: item for item in q.rubric} for q in outline.questions}
        for change in (entry.decision for entry in self.log.in_force("")):
            if isinstance(change, RubricChange) and change.question in rubrics:
                item = RubricItem(change.item, change.text, change.points)
                rubrics[change.question][change.item] = item
        questions = (replace(q, rubric=tuple(rubrics[q.name].values())) for q in outline.questions)
        return replace(outline, questions=tuple(questions))

    def students(self) -> list[str]:
        return [student for [student] in self.rows("SELECT student FROM students ORDER BY 1")]

    def standings(self, students: list[str] | None = None) -> Iterator[Standing]:
        """One at a time, so that a class of any size fits in memory."""
        about, outline, notes = self.about, self.outline, self.group_notes()
        query = """
            SELECT details, students.work, result, id, edition = ?1 FROM students
            LEFT JOIN results USING (student, work) WHERE student = ?2
            ORDER BY edition = ?1 DESC, id DESC LIMIT 1"""
        points = round(sum(task.points for task in outline.tasks), 2)
        for student in self.students() if students is None else students:
            for details, work, stored, number, is_current in self.rows(
                query, about.edition, student
            ):
                ungraded = Result(student, "error", None, points, (), "It isn't graded yet.")
                result = _decode_result(stored) if stored else ungraded
                entries = self.log.in_force(student)
                yield Standing(
                    _decode_details(details),
                    work,
                    result,
                    number,
                    bool(is_current),
                    outline,
                    entries,
                    notes,
                )

    def standing(self, student: str) -> Standing:
        for standing in self.standings([student]):
            return standing
        raise Refusal(f"There is no student {student} in {self.folder}. grades.csv lists them.")

    def details(self, student: str) -> Submission | None:
        """A submission without its files."""
        rows = self.rows("SELECT details FROM students WHERE student = ?", student)
        return _decode_details(rows[0][0]) if rows else None

    def everyone(self) -> list[Submission]:
        """Every submission, without its files."""
        rows = self.rows("SELECT details FROM students ORDER BY student")
        return [_decode_details(details) for [details] in rows]

    def submission(self, student: str) -> Submission:
        [(details, work)] = self.rows(
            "SELECT details, work FROM students WHERE student = ?", student
        )
        return replace(_decode_details(details), files=self.bundle(work))

    def gradings(self, student: str) -> list[Grading]:
        query = "SELECT graded_at, status, score, work, edition FROM results WHERE student = ?"
        return [Grading(*row) for row in self.rows(f"{query} ORDER BY id", student)]

    def group_notes(self) -> dict[tuple[str, str], Entry]:
        """The note for each exercise and group.

        Changed checks give groups new names, so a note also follows the submissions that it was
        written for into their present groups.
        """
        # CROSS JOIN fixes the order of the joins, which SQLite would choose badly.
        query = """
            SELECT DISTINCT now.grouping FROM failures AS before
            CROSS JOIN results AS old ON old.id = before.result
            CROSS JOIN results AS new
                ON (new.student, new.work, new.edition) = (old.student, old.work, ?)
            CROSS JOIN failures AS now ON (now.result, now.exercise) = (new.id, before.exercise)
            WHERE (before.exercise, before.grouping) = (?, ?) AND old.edition != new.edition"""
        notes: dict[tuple[str, str], Entry] = {}
        edition = self.about.edition
        for entry in self.log.in_force(""):
            if isinstance(note := entry.decision, GroupNote):
                heirs = [group for [group] in self.rows(query, edition, note.exercise, note.group)]
                notes |= {(note.exercise, group): entry for group in (note.group, *heirs)}
        return notes

    def bundle(self, digest: str) -> dict[str, bytes]:
        """Stored files or cases, by name. Empty if there is no such bundle."""
        rows = self.rows("SELECT content FROM bundles WHERE digest = ?", digest)
        return msgpack.decode(rows[0][0], type=dict[str, bytes]) if rows else {}

    def fact(self, name: str) -> bytes | None:
        return next(
            (row[0] for row in self.rows("SELECT value FROM facts WHERE name = ?", name)), None
        )

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        return self.database.execute(query, parameters).fetchall()

    def _refusal(self, error: object) -> Refusal:
        return Refusal(
            f"{self.folder / FILE_NAME}: {error}. What was saved before is kept. "
            "Put that right, and run the same command again."
        )
