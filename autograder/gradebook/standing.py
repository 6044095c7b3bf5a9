"""Where a student stands: their result, with the staff's decisions and the late policy applied."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import TypeVar

from autograder.course.outline import Outline, Question, RubricItem
from autograder.gradebook.decisions import (
    Acceptance,
    Comment,
    DaysLate,
    Entry,
    Excusal,
    Extension,
    GroupException,
    GroupNote,
    Override,
    WrittenMark,
)
from autograder.grading.result import ExerciseResult, Result
from autograder.intake.roster import Person
from autograder.intake.submission import Submission

D = TypeVar("D")


@dataclass(frozen=True)
class ExerciseMark:
    result: ExerciseResult
    override: Override | None
    note: GroupNote | None
    """What was said to the student's group, unless they are an exception."""

    @property
    def score(self) -> float:
        """A group's mark lowers no one: a member may have earned more, also at a later regrade."""
        if self.override:
            return self.override.score
        return max(self.result.score, (self.note and self.note.score) or 0.0)


@dataclass(frozen=True)
class AnswerMark:
    question: Question
    """With the rubric as the staff have changed it."""
    answer: str
    mark: WrittenMark | None

    @property
    def items(self) -> list[RubricItem]:
        return [item for item in self.question.rubric if self.mark and item.name in self.mark.items]

    @property
    def score(self) -> float | None:
        """None while it waits for a person. A blank answer needs no one."""
        if self.answer and not self.mark:
            return None
        return min(max(sum(item.points for item in self.items), 0.0), self.question.points)


@dataclass(frozen=True)
class Standing:
    details: Submission
    """Who and when. The files are left out: `Gradebook.submission` has them."""
    work: str
    result: Result
    result_id: int | None
    is_current: bool
    """False if a run that should have regraded this submission was cut short."""
    outline: Outline
    entries: Sequence[Entry]
    """The decisions in force on this student."""
    group_notes: Mapping[tuple[str, str], Entry]
    """Of the whole class, by exercise and group."""

    @property
    def student(self) -> str:
        return self.details.student

    @property
    def who(self) -> str:
        """The name too, since an LMS's ids mean nothing to the staff."""
        return str(Person(self.student, self.details.name, {}))

    def decisions(self, kind: type[D]) -> list[D]:
        return [entry.decision for entry in self.entries if isinstance(entry.decision, kind)]

    @cached_property
    def exercises(self) -> list[ExerciseMark]:
        overrides = {override.exercise: override for override in self.decisions(Override)}
        excepted = {exception.exercise for exception in self.decisions(GroupException)}

        def mark(result: ExerciseResult) -> ExerciseMark:
            entry = self.group_notes.get((result.name, result.group))
            note = entry.decision if entry and result.name not in excepted else None
            assert note is None or isinstance(note, GroupNote)
            return ExerciseMark(result, overrides.get(result.name), note)

        return list(map(mark, self.result.exercises))

    @cached_property
    def answers(self) -> list[AnswerMark]:
        texts = {answer.name: answer.text for answer in self.result.questions}
        marks = {(mark.question, mark.answer): mark for mark in self.decisions(WrittenMark)}
        pairs = ((question, texts.get(question.name, "")) for question in self.outline.questions)
        return [AnswerMark(q, text, marks.get((q.name, text))) for q, text in pairs]

    @property
    def comments(self) -> list[Comment]:
        """Those on lines of an earlier submission would point at the wrong code."""
        return [
            entry.decision
            for entry in self.entries
            if isinstance(entry.decision, Comment)
            and (entry.work == self.work or not entry.decision.file)
        ]

    @property
    def excused(self) -> bool:
        return bool(self.decisions(Excusal))

    @property
    def deadline(self) -> datetime | None:
        """An extension never brings it forward, even if the due date is later moved or removed."""
        due = self.outline.deadline
        return due and max([due, *(each.until for each in self.decisions(Extension))])

    @property
    def is_untimed(self) -> bool:
        """There is a deadline, and nothing says whether it was met."""
        details = self.details
        is_known = details.submitted_at or details.late is not None or self.decisions(DaysLate)
        return bool(self.deadline and not is_known)

    @property
    def days_late(self) -> int | None:
        """Days begun after the deadline. None if it was late, but no one knows by how much."""
        for decided in self.decisions(DaysLate):
            return decided.days
        if not (self.deadline and self.details.submitted_at):
            return None if self.details.late else 0
        # Timestamps, because clock times in one zone ignore a change to summer time.
        delay = timedelta(seconds=self.details.submitted_at.timestamp() - self.deadline.timestamp())
        if delay <= timedelta(minutes=self.outline.late.grace_minutes):
            return 0
        return math.ceil(delay / timedelta(days=1))

    @property
    def late_percent(self) -> float:
        return min((self.days_late or 0) * self.outline.late.percent_per_day, 100.0)

    @property
    def code_override(self) -> Override | None:
        return next((each for each in self.decisions(Override) if not each.exercise), None)

    @property
    def code_score(self) -> float | None:
        if self.code_override:
            return self.code_override.score
        if self.result.score is None:
            return None
        return round(sum(mark.score for mark in self.exercises), 2)

    @property
    def outdated(self) -> list[Entry]:
        """Overrides, excusals and days late of a submission that has since changed."""
        changed = (entry for entry in self.entries if entry.work != self.work)
        return [e for e in changed if isinstance(e.decision, Override | Excusal | DaysLate)]

    @cached_property
    def troubles(self) -> list[str]:
        """What a person must settle, apart from marking answers."""
        reasons = [
            f"The submission has changed since {entry.author}'s "
            f"{type(entry.decision).__name__.lower().replace('dayslate', 'days late')}."
            for entry in self.outdated
        ]
        if self.excused:
            return reasons
        accepted = any(
            isinstance(entry.decision, Acceptance) and entry.work == self.work
            for entry in self.entries
        )
        if not self.is_current:
            reasons.append("Grading was cut short. Run `autograder grade` again.")
        elif self.code_score is None:
            reasons.append(f"The grader met an error. {self.result.message}")
        elif self.result.status != "graded" and not (accepted or self.code_override):
            reasons.append(self.result.message)
        above = [each.result.name for each in self.exercises if each.score > each.result.max_score]
        if (self.code_score or 0) > self.result.max_score and not above:
            above = ["the code"]
        reasons += [f"The mark given for {name} is above its present points." for name in above]
        if self.days_late is None and self.outline.late.percent_per_day:
            reasons.append("It was handed in late, but the download doesn't say when.")
        return reasons

    @property
    def waiting(self) -> list[str]:
        """Why there is no final mark yet."""
        unmarked = [a.question.name for a in self.answers if a.score is None and not self.excused]
        return self.troubles + [f"The answer to `{name}` isn't marked yet." for name in unmarked]

    @property
    def final(self) -> float | None:
        """None for an excused student, and while something waits for a person."""
        if self.excused or self.waiting or self.code_score is None:
            return None
        earned = self.code_score + sum(answer.score or 0.0 for answer in self.answers)
        return round(earned * (1 - self.late_percent / 100), 2)

    @property
    def max_final(self) -> float:
        return round(self.result.max_score + sum(q.points for q in self.outline.questions), 2)
