"""Read a gradebook. `updates` writes runs and results to it, and `log` decisions."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from msgspec.structs import replace

from autograder.course.outline import Outline, RubricItem
from autograder.errors import Refusal
from autograder.gradebook.decisions import Change, GroupNote, RubricChange, in_force
from autograder.gradebook.edits import GONE
from autograder.gradebook.log import DecisionLog
from autograder.gradebook.notes import Notes
from autograder.gradebook.records import (
    About,
    Allowance,
    Enrolment,
    Grading,
    RunRecord,
    days_left,
)
from autograder.gradebook.roll import run_records
from autograder.gradebook.standing import Standing
from autograder.gradebook.storage import changes, database, files, results, runs
from autograder.gradebook.storage.database import FILE_NAME, fact, transaction
from autograder.gradebook.upgrade import open_upgraded
from autograder.grading.result import ExerciseResult, Result
from autograder.intake.submission import NOTHING_HANDED_IN, Submission

__all__ = ["About", "Gradebook"]

STUDENTS_AT_ONCE = 200
"""Few enough to hold in memory, and to read without locking the TAs out."""


class Gradebook:
    """Use it in a `with`, on one thread. Opening it is cheap."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        try:
            self.database = open_upgraded(folder, create=create)
        except sqlite3.Error as error:
            raise self._refusal(error) from None
        self.log = DecisionLog(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.close()
        if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
            raise self._refusal(error) from None

    def close(self) -> None:
        self.database.close()

    @property
    def is_empty(self) -> bool:
        return not fact(self.database, "about", About)

    @property
    def about(self) -> About:
        if not (about := fact(self.database, "about", About)):
            raise Refusal(f"Nothing has been graded in {self.folder}. Run `autograder grade`.")
        return about

    @property
    def outline(self) -> Outline:
        """With the rubrics as the staff have changed them. Added items keep their first places."""
        outline, history = self.about.outline, self.log.history("")
        rubrics = {q.name: {item.name: item for item in q.rubric} for q in outline.questions}
        first = {change.decision.subject: change.id for change in reversed(history)}
        for edit in sorted((c.decision for c in in_force(history)), key=lambda d: first[d.subject]):
            if (
                isinstance(edit, RubricChange)
                and edit.question in rubrics
                and GONE not in edit.item
            ):
                rubrics[edit.question][edit.item] = RubricItem(edit.item, edit.text, edit.points)
        questions = (replace(q, rubric=tuple(rubrics[q.name].values())) for q in outline.questions)
        return replace(outline, questions=tuple(questions))

    @property
    def allowance(self) -> Allowance | None:
        return fact(self.database, "allowance", Allowance)

    @property
    def slip_days(self) -> int:
        """For the whole term, as `grade` or `term` last read them."""
        about, allowance = self.about, self.allowance
        return allowance.days if allowance and allowance.run >= about.run else about.slip_days

    def students(self) -> list[str]:
        return runs.students(self.database)

    def enrolments(self) -> list[Enrolment]:
        return runs.enrolments(self.database)

    def standings(
        self, students: Sequence[str] | None = None, *, brief: bool = False
    ) -> Iterator[Standing]:
        """A few at a time, so that a class of any size fits in memory.

        Brief ones have the same marks, but their results explain nothing.
        """
        with transaction(self.database, writes=False):
            about, outline, notes = self.about, self.outline, self._notes_in_force()
            days, allowance = self.slip_days, self.allowance
            chosen = self.students() if students is None else students
        points = round(sum(task.points for task in outline.tasks), 2)
        ungraded = Result("", "error", None, points, (), "It isn't graded yet.")
        zeros = tuple(ExerciseResult(task.name, 0.0, task.points) for task in outline.tasks)
        missing = Result("", "missing", 0.0, points, zeros, NOTHING_HANDED_IN)
        for start in range(0, len(chosen), STUDENTS_AT_ONCE):
            with transaction(self.database, writes=False):
                some = chosen[start : start + STUDENTS_AT_ONCE]
                rows = results.graded(self.database, about.edition, some, brief)
                enrolments = [row.enrolment for row in rows]
                histories = self.log.histories(enrolments)
                theirs = Notes(about.edition, notes, self._failings(enrolments))
            for enrolment, result, edition in rows:
                student = enrolment.student
                if not enrolment.attempts:
                    result, edition = missing, about.edition
                yield Standing(
                    about,
                    outline,
                    enrolment,
                    replace(result or ungraded, student=student),
                    is_current=edition == about.edition,
                    changes=in_force(histories[student]),
                    notes=theirs,
                    slip_days_before=days_left(days, allowance, student),
                )

    def standing(self, student: str) -> Standing:
        for standing in self.standings([student]):
            return standing
        raise Refusal(f"There is no student {student} in {self.folder}. grades.csv lists them.")

    def notes(self, enrolments: Sequence[Enrolment]) -> Notes:
        return Notes(self.about.edition, self._notes_in_force(), self._failings(enrolments))

    def submission(self, student: str) -> Submission:
        [enrolment] = runs.enrolments(self.database, [student])
        return replace(enrolment.counted.details, files=self.files(enrolment.counted.work))

    def files(self, work: str) -> dict[str, bytes]:
        return files.work_files(self.database, work)

    def assignment_files(self, suffix: str = "") -> dict[str, bytes]:
        return files.edition_files(self.database, self.about.edition, suffix)

    def cases(self) -> dict[str, bytes]:
        return files.edition_cases(self.database, self.about.edition)

    def gradings(self, standing: Standing) -> list[Grading]:
        return results.gradings(
            self.database, {standing.work, *(a.work for a in standing.attempts)}
        )

    def attempt_scores(self, standing: Standing) -> dict[str, float | None]:
        """By work, under the present checks."""
        edition = standing.about.edition
        scores = {g.work: g.score for g in self.gradings(standing) if g.edition == edition}
        return {attempt.work: scores.get(attempt.work) for attempt in standing.attempts}

    def outlines(self) -> list[Outline]:
        """Every run's, in order."""
        return [about.outline for about in runs.abouts(self.database).values()]

    def runs(self) -> list[RunRecord]:
        return run_records(self.database)

    @property
    def version(self) -> int:
        """It changes whenever another connection writes."""
        return database.version_of(self.database)

    def stamps(self) -> dict[str, object]:
        """For each student, a value that changes whenever their standing may."""
        with transaction(self.database, writes=False):
            about, latest = self.about, changes.latest(self.database)
            shared = (about.run, latest.get(""), self.slip_days)
            left = allowance.left if (allowance := self.allowance) else {}
            own = results.stamps(self.database, about.edition)
            return {
                each.student: (
                    shared,
                    own[each.student],
                    left.get(each.student),
                    *map(latest.get, each.ids),
                )
                for each in self.enrolments()
            }

    @property
    def results_stamp(self) -> object:
        """It changes whenever the work or the result that counts for someone does."""
        return hash(tuple(results.stamps(self.database, self.about.edition).values()))

    def _notes_in_force(self) -> list[Change]:
        return [each for each in self.log.in_force("") if isinstance(each.decision, GroupNote)]

    def _failings(self, enrolments: Sequence[Enrolment]) -> dict[str, set[results.Failing]]:
        return results.failings(self.database, {a.work for e in enrolments for a in e.attempts})

    def _refusal(self, error: object) -> Refusal:
        return Refusal(
            f"{self.folder / FILE_NAME}: {error}. What was saved before is kept. "
            "Put that right, and run the same command again."
        )
