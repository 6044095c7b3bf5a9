"""Where a student stands: their result, with the staff's decisions and the late policy applied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from autograder.course.outline import Outline
from autograder.gradebook.decisions import (
    Acceptance,
    AttemptChoice,
    Change,
    Comment,
    DaysLate,
    Excusal,
    Extension,
    GroupException,
    GroupNote,
    Override,
    WrittenMark,
)
from autograder.gradebook.edits import GONE
from autograder.gradebook.lateness import Lateness
from autograder.gradebook.marks import AnswerMark, ExerciseMark
from autograder.gradebook.notes import Notes
from autograder.gradebook.records import About, Attempt, Enrolment
from autograder.grading.result import ExerciseResult, Result
from autograder.intake.roster import Person
from autograder.intake.submission import Submission

__all__ = ["AnswerMark", "ExerciseMark", "Standing"]

D = TypeVar("D")

AWAITS_SLIP_DAYS = (
    "It was late, and slip days may cover that. "
    "Run `autograder term` once the lateness of earlier assignments is known."
)
_NOUNS: dict[type, str] = {
    Override: "override",
    Excusal: "excusal",
    DaysLate: "days late",
    Extension: "extension",
    AttemptChoice: "choice of attempt",
    GroupNote: "mark for the group",
    WrittenMark: "mark for an answer",
}


@dataclass(frozen=True)
class Standing:
    about: About
    outline: Outline
    """With the rubrics as the staff have changed them."""
    enrolment: Enrolment
    result: Result
    is_current: bool
    """False if this work hasn't been graded with the present checks."""
    changes: Sequence[Change]
    """The decisions in force on this student."""
    notes: Notes
    slip_days_before: int | None
    """What earlier assignments have left. None if that isn't known."""

    @property
    def details(self) -> Submission:
        """Who and when. The files are left out: `Gradebook.files` has them."""
        return self.enrolment.counted.details

    @property
    def student(self) -> str:
        return self.details.student

    @property
    def who(self) -> str:
        """The name too, since an LMS's ids mean nothing to the staff."""
        return str(Person(self.student, self.details.name, {}))

    @property
    def work(self) -> str:
        return self.enrolment.counted.work

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        return self.enrolment.attempts

    @property
    def team(self) -> str:
        return self.enrolment.team

    @property
    def teammates(self) -> tuple[str, ...]:
        return self.enrolment.teammates

    def decisions(self, kind: type[D]) -> list[D]:
        return [change.decision for change in self.changes if isinstance(change.decision, kind)]

    def _by(self, kind: type, field: str) -> dict[str, Change]:
        return {getattr(c.decision, field): c for c in self.changes if isinstance(c.decision, kind)}

    @cached_property
    def exercises(self) -> list[ExerciseMark]:
        overrides = {} if self.code_override else {o.exercise: o for o in self.decisions(Override)}
        exceptions = self._by(GroupException, "exercise")

        def mark(result: ExerciseResult) -> ExerciseMark:
            note = self.notes.reaching(self.enrolment, result.name) if result.group else None
            if exception := exceptions.get(result.name):
                ways = note.seen.groups if note else self.notes.ways(self.work, result.name)
                exception = exception if exception.seen.groups & ways else None
            return ExerciseMark(result, overrides.get(result.name), note, exception)

        return list(map(mark, self.result.exercises))

    @cached_property
    def answers(self) -> list[AnswerMark]:
        texts = {answer.name: answer.text for answer in self.result.questions}
        marks = self._by(WrittenMark, "question")
        return [
            AnswerMark.of(each, texts.get(each.name, ""), marks.get(each.name), self.enrolment)
            for each in self.outline.questions
        ]

    @property
    def comments(self) -> list[Comment]:
        """Those on lines of another attempt would point at the wrong code."""
        return [
            change.decision
            for change in self.changes
            if isinstance(change.decision, Comment)
            and (change.work == self.work or not change.decision.file)
        ]

    @cached_property
    def excused(self) -> bool:
        return bool(self.decisions(Excusal))

    @cached_property
    def lateness(self) -> Lateness:
        return Lateness(self.about, self.details, self.changes)

    @property
    def deadline(self) -> datetime | None:
        return self.lateness.deadline

    @property
    def is_untimed(self) -> bool:
        return self.lateness.is_untimed

    @property
    def days_late(self) -> int | None:
        return self.lateness.days

    @cached_property
    def days_owed(self) -> int | None:
        """The days late that cost slip days or marks."""
        return self.days_late if self.outline.late.percent_per_day and not self.excused else 0

    @property
    def slip_days(self) -> int:
        """Those spent on this assignment."""
        return min(self.days_owed or 0, self.slip_days_before or 0)

    @property
    def slip_days_left(self) -> int | None:
        before = self.slip_days_before
        return (
            None
            if before is None or (before and self.days_owed is None)
            else before - self.slip_days
        )

    @property
    def late_percent(self) -> float:
        days = (self.days_owed or 0) - self.slip_days
        return min(days * self.outline.late.percent_per_day, 100.0)

    @cached_property
    def code_override(self) -> Override | None:
        return next((each for each in self.decisions(Override) if not each.exercise), None)

    @cached_property
    def code_score(self) -> float | None:
        if self.code_override:
            return self.code_override.score
        if self.result.score is None:
            return None
        return round(sum(mark.score for mark in self.exercises), 2)

    @cached_property
    def outdated(self) -> dict[Change, str]:
        """Decisions whose meaning is no longer sure, with the reason."""
        doubts = {change: doubt for change in self.changes if (doubt := self._doubt(change))}
        doubts |= self.lateness.doubts
        if self.notes.changes and not self.code_override:
            notes = [m.note_change for m in self.exercises if m.note and not m.override]
            lost = [n for n in self.notes.of_lost_exercises if self.work in n.seen.works]
            doubts |= {note: note.doubt for note in (*notes, *lost) if note and note.doubt}
        return {
            change: f"{doubt} since {change.author}'s {_NOUNS[type(change.decision)]}."
            for change, doubt in doubts.items()
            if not self.excused or isinstance(change.decision, Excusal)
        }

    def _doubt(self, change: Change) -> str:
        match change.decision:
            case Override(exercise=name) if name and self.code_override:
                return ""
            case Override() | Excusal() | DaysLate() if not self.enrolment.holds(change.work):
                return "The submission has changed"
            case AttemptChoice(work=work):
                seen = {each.content for each in self.attempts if each.work in change.seen.works}
                is_same = work == self.work and all(a.content in seen for a in self.attempts)
                return "" if is_same else "The attempts have changed"
            case WrittenMark(question=name) if not name.endswith(GONE):
                return ""  # the answer waits to be marked again
            case Extension(until=until) if change.seen.deadline:
                typed = change.seen.deadline.replace(tzinfo=self.about.zone)
                is_unclear = typed != until and self.lateness.is_changed_by(typed)
                return "The time zone has changed" * is_unclear
        return change.doubt

    @cached_property
    def troubles(self) -> list[str]:
        """What a person must settle, apart from marking answers."""
        return [*self.outdated.values(), *([] if self.excused else self._unsettled())]

    def _unsettled(self) -> Iterator[str]:
        acceptance = self._by(Acceptance, "student").get(self.student)
        is_settled = self.code_override or (acceptance and self.enrolment.holds(acceptance.work))
        if not self.is_current:
            yield "This work isn't graded with the present checks. Run `autograder grade` again."
        elif self.code_score is None:
            yield f"The grader met an error. {self.result.message}"
        elif self.result.status != "graded" and not is_settled:
            yield self.result.message
        if self.enrolment.is_draft and not is_settled:
            yield "Moodle has this work as a draft, which was never submitted."
        if self.enrolment.is_divided:
            yield f"Members of {self.team} handed in different work. Choose which attempt counts."
        given = (each for each in self.exercises if each.override or each.note_change)
        above = [each.result.name for each in given if each.score > each.result.max_score]
        if (self.code_score or 0) > self.result.max_score and not above:
            above = ["the code"]
        if not self.outdated:
            yield from (f"The mark given for {name} is above its present points." for name in above)
        if self.days_owed is None:
            yield "It was handed in late, but the download doesn't say when."
        elif self.days_owed and self.slip_days_before is None:
            yield AWAITS_SLIP_DAYS

    @cached_property
    def waiting(self) -> list[str]:
        """Why there is no final mark yet."""
        unmarked = [each for each in self.answers if each.score is None and not self.excused]
        return self.troubles + [
            f"The answer to `{each.question.name}` isn't marked yet. {each.doubt}".rstrip()
            for each in unmarked
        ]

    @cached_property
    def final(self) -> float | None:
        """None for an excused student, and while something waits for a person."""
        if self.excused or self.waiting or self.code_score is None:
            return None
        earned = self.code_score + sum(answer.score or 0.0 for answer in self.answers)
        return round(earned * (1 - self.late_percent / 100), 2)

    @property
    def max_final(self) -> float:
        return round(self.result.max_score + sum(q.points for q in self.outline.questions), 2)
