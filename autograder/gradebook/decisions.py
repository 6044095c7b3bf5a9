"""What the staff decide. Decisions are kept apart from automatic marks, so regrades keep them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

Reason = Annotated[str, Meta(min_length=1)]
Score = Annotated[float, Meta(ge=0)]


class _Decision(Struct, frozen=True, tag=True):
    about: ClassVar[tuple[str, ...]] = ("student",)

    @property
    def subject(self) -> tuple[object, ...]:
        """A later decision on the same subject replaces an earlier one."""
        return type(self), *(getattr(self, field) for field in self.about)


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
    """For the students who were shown to fail an exercise in one way. See `notes`."""

    about = ("exercise",)
    exercise: str
    group: str
    """Only a label: groups get new ones when checks change or repairs are found."""
    comment: str = ""
    score: Score | None = None
    students: tuple[str, ...] = ()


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


class AttemptChoice(_Decision, frozen=True):
    student: str
    work: str
    reason: str = ""


class TakeBack(_Decision, frozen=True):
    """The gradebook is read as if this run had never been."""

    about = ("run",)
    run: int
    reason: str = ""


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
    | AttemptChoice
    | TakeBack
)


class Seen(Struct, frozen=True, omit_defaults=True):
    """What the author of a decision had before them."""

    run: int
    """Its outline gives the names, the points and the rubrics."""
    work: str = ""
    deadline: datetime | None = None
    """The student's, once the decision was made, as the assignment's clock showed it."""
    works: frozenset[str] = frozenset()
    """Of a group's members, or of the attempts that one was chosen from."""
    groups: frozenset[str] = frozenset()
    """The ways of failing that a note or an exception is about."""
    open_to: frozenset[str] = frozenset()
    """Those of them that no one outside the group had, so that later work may join."""


class Change(Struct, frozen=True):
    """A line of the log of decisions, which only ever grows."""

    id: int
    decision: Decision
    withdrawn: bool
    author: str
    made_at: datetime
    seen: Seen
    undoes: int = 0
    is_undone: bool = False
    doubt: str = ""
    """Why edits to the assignment have made its meaning uncertain."""

    @property
    def work(self) -> str:
        return self.seen.work

    @property
    def student(self) -> str:
        """Empty for a decision on a group, a rubric or a run."""
        return getattr(self.decision, "student", "")

    @property
    def stands(self) -> bool:
        return not (self.undoes or self.is_undone)

    def replaces(self, earlier: "Change") -> bool:
        """An exercise has many notes. One replaces another if it is for all of its members."""
        mine, theirs = self.decision, earlier.decision
        if not (isinstance(mine, GroupNote) and isinstance(theirs, GroupNote)):
            return mine.subject == theirs.subject
        if mine.exercise != theirs.exercise or not (
            earlier.seen.works or mine.group == theirs.group
        ):
            return False
        if self.withdrawn:
            return self.seen.works == earlier.seen.works
        return self.seen.works >= earlier.seen.works


def in_force(history: Iterable[Change]) -> list[Change]:
    """The oldest first, as in `history`."""
    by_subject: dict[object, list[Change]] = {}
    for change in history:
        if change.stands:
            rivals = by_subject.get(subject := change.decision.subject, ())
            by_subject[subject] = [*(each for each in rivals if not change.replaces(each)), change]
    kept = (each for changes in by_subject.values() for each in changes if not each.withdrawn)
    return sorted(kept, key=lambda change: change.id)
