"""The mark for one exercise, and for one written answer."""

from msgspec import Struct

from autograder.course.outline import Question, RubricItem
from autograder.gradebook.decisions import Change, GroupNote, Override, WrittenMark
from autograder.gradebook.records import Enrolment
from autograder.grading.result import ExerciseResult


class ExerciseMark(Struct, frozen=True):
    result: ExerciseResult
    override: Override | None = None
    note_change: Change | None = None
    """The note to the student's group, also if they are left out of it."""
    exception: Change | None = None
    """What leaves them out."""

    @property
    def note(self) -> GroupNote | None:
        note = self.note_change.decision if self.note_change and not self.exception else None
        return note if isinstance(note, GroupNote) else None

    @property
    def score(self) -> float:
        """A group's mark lowers no one: a member may have earned more, also at a later regrade."""
        if self.override:
            return self.override.score
        return max(self.result.score, (self.note_change and self.note and self.note.score) or 0.0)


class AnswerMark(Struct, frozen=True):
    question: Question
    """With the rubric as the staff have changed it."""
    answer: str
    mark: WrittenMark | None = None
    change: Change | None = None
    """The last marking, also if it no longer holds."""
    doubt: str = ""
    """Why it waits again."""

    @classmethod
    def of(
        cls, question: Question, answer: str, change: Change | None, enrolment: Enrolment
    ) -> "AnswerMark":
        if not (change and isinstance(mark := change.decision, WrittenMark)):
            return cls(question, answer)
        # The same files may be read a little differently. The marker has seen all that is left.
        if answer != mark.answer and not (answer in mark.answer and enrolment.holds(change.work)):
            return cls(question, answer, None, change, "The answer has changed." * bool(answer))
        if not set(mark.items) <= {item.name for item in question.rubric}:
            doubt = "A rubric item that it earned is gone."
        else:
            doubt = change.doubt and f"{change.doubt}."
        return cls(question, answer or mark.answer, None if doubt else mark, change, doubt)

    @property
    def items(self) -> list[RubricItem]:
        return [item for item in self.question.rubric if self.mark and item.name in self.mark.items]

    @property
    def score(self) -> float | None:
        """None while it waits for a person. A blank answer needs no one, and nor does practice."""
        if (self.answer or self.doubt) and not self.mark and self.question.points:
            return None
        return min(max(sum(item.points for item in self.items), 0.0), self.question.points)
