"""Which marks have moved, and why."""

from collections.abc import Mapping

from msgspec import Struct

from autograder.gradebook.book import Gradebook
from autograder.gradebook.roll import NOTHING
from autograder.gradebook.standing import Standing
from autograder.gradebook.storage.database import fact, set_fact
from autograder.gradebook.storage.runs import aliases


class Snapshot(Struct, frozen=True, array_like=True):
    """What a student's marks were, and what they came from."""

    who: str
    final: float | None
    excused: bool
    code: float | None
    """The automatic mark."""
    given: float | None
    """The mark for code after the staff's decisions."""
    written: float
    late_percent: float
    work: str
    waiting: str

    @classmethod
    def of(cls, standing: Standing) -> "Snapshot":
        return cls(
            who=standing.who,
            final=standing.final,
            excused=standing.excused and not standing.waiting,
            code=standing.result.score,
            given=standing.code_score,
            written=sum(answer.score or 0.0 for answer in standing.answers),
            late_percent=standing.late_percent,
            work=standing.work,
            waiting=" ".join(standing.waiting[:1]).partition("\n")[0],
        )

    def __str__(self) -> str:
        return (
            f"{self.final:g}" if self.final is not None else "excused" if self.excused else "waits"
        )


class Move(Struct, frozen=True):
    student: str
    before: Snapshot
    after: Snapshot | None
    """None if the student has left the gradebook."""

    def __str__(self) -> str:
        before, after = self.before, self.after
        if not after:
            return f"{before.who}: {before} → no longer in the gradebook"
        causes = ["another attempt counts"] * (before.work != after.work)
        parts = [("automatic mark", before.code, after.code)]
        if (before.code, after.code) != (before.given, after.given):
            parts.append(("code with the staff's changes", before.given, after.given))
        parts.append(("written answers", before.written, after.written))
        parts.append(("late penalty in %", before.late_percent, after.late_percent))
        causes += [
            f"{part} {_number(was)} → {_number(now)}" for part, was, now in parts if was != now
        ]
        if after.waiting != before.waiting:
            causes.append(after.waiting.rstrip(".") or "nothing waits any more")
        final = f"{before} → {after}" if str(before) != str(after) else f"still {after}"
        return f"{after.who}: {final} ({'; '.join(causes) or 'a decision'})"


Marks = Mapping[str, Snapshot]


def marks_of(book: Gradebook) -> dict[str, Snapshot]:
    return (
        {}
        if book.is_empty
        else {each.student: Snapshot.of(each) for each in book.standings(brief=True)}
    )


def moves_since(before: Marks, book: Gradebook) -> list[Move]:
    after, ids = marks_of(book) if before else {}, aliases(book.database)

    def marks(each: Snapshot | None) -> object:
        return each and (each.final, each.excused, each.code, each.given)

    moves = (
        Move(student, was, after.get(ids.get(student, student))) for student, was in before.items()
    )
    # Someone who was only on the roster, and has now handed in under another id, had no mark.
    return [
        move
        for move in moves
        if marks(move.before) != marks(move.after)
        and (move.after or move.before.work != NOTHING.work or not move.before.waiting)
    ]


def remembered_marks(book: Gradebook) -> Marks:
    """The marks from before a run. They outlive a kill, so the next run lists all that moved."""
    if (marks := fact(book.database, "unlisted", dict[str, Snapshot])) is None:
        set_fact(book.database, "unlisted", marks := marks_of(book))
    return marks


def forget_marks(book: Gradebook) -> None:
    set_fact(book.database, "unlisted", None)


def _number(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
