"""What the staff decide. Decisions are kept apart from automatic marks, so regrades keep them."""

from datetime import datetime
from typing import Annotated, ClassVar

from msgspec import Meta, Struct, json

Reason = Annotated[str, Meta(min_length=1)]
Score = Annotated[float, Meta(ge=0)]


class _Decision(Struct, frozen=True, tag=True):
    about: ClassVar[tuple[str, ...]] = ("student",)

    @property
    def subject(self) -> str:
        """A later decision on the same subject replaces an earlier one."""
        parts = [type(self).__name__, *(getattr(self, field) for field in self.about)]
        return json.encode(parts).decode()


class Override(_Decision, frozen=True):
    """A mark for one exercise or, with no exercise named, for all of the code."""

    about = ("student", "exercise")
    student: str
    exercise: str
    score: Score
    reason: Reason


class Extension(_Decision, frozen=True):
    student: str
    until: Annotated[datetime, Meta(tz=True)]
    reason: str = ""


class DaysLate(_Decision, frozen=True):
    """For a download that says "late" but not by how much, or to waive a penalty with 0."""

    student: str
    days: Annotated[int, Meta(ge=0)]
    reason: str = ""


class Excusal(_Decision, frozen=True):
    student: str
    reason: str = ""


class Acceptance(_Decision, frozen=True):
    """A person looked at a flagged, unreadable or missing submission, and its marks stand."""

    student: str
    reason: str = ""


class Comment(_Decision, frozen=True):
    """On a line of a listing or, with no file named, on the whole submission."""

    about = ("student", "file", "line")
    student: str
    file: str
    line: int
    text: str


class GroupNote(_Decision, frozen=True):
    """For all whose `ExerciseResult.group` is this one, now or later."""

    about = ("exercise", "group")
    exercise: str
    group: str
    comment: str = ""
    score: Score | None = None


class GroupException(_Decision, frozen=True):
    about = ("student", "exercise")
    student: str
    exercise: str


class WrittenMark(_Decision, frozen=True):
    """The rubric items that an answer earns. With none, it is marked and earns 0."""

    about = ("student", "question")
    student: str
    question: str
    answer: str
    """The text that was marked. The mark holds for as long as the answer is the same."""
    items: tuple[str, ...] = ()
    comment: str = ""


class RubricChange(_Decision, frozen=True):
    """Changes the rubric item of this name, or adds it."""

    about = ("question", "item")
    question: str
    item: str
    text: str
    points: float


Decision = (
    Override
    | Extension
    | DaysLate
    | Excusal
    | Acceptance
    | Comment
    | GroupNote
    | GroupException
    | WrittenMark
    | RubricChange
)


class Entry(Struct, frozen=True):
    """A line of the log of decisions, which only ever grows."""

    id: int
    decision: Decision
    withdrawn: bool
    author: str
    made_at: datetime
    work: str
    """The digest of the student's submission at the time."""
