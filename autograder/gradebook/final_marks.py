"""What an export or a term needs to know of a standing. It is small, so a class fits in memory."""

from msgspec import Struct

from autograder.course.outline import Outline
from autograder.gradebook.standing import Standing


class FinalMark(Struct, frozen=True):
    student: str
    name: str
    ids: dict[str, str]
    final: float | None = None
    excused: bool = False
    waiting: str = ""
    """Why there is no final mark."""
    handed_in: bool = False
    days_late: int | None = 0
    slip_days: int = 0

    @classmethod
    def of(cls, standing: Standing) -> "FinalMark":
        details, waiting = standing.details, " ".join(standing.waiting).partition("\n")[0]
        return cls(
            *(details.student, details.name, details.ids, standing.final),
            excused=standing.excused and not waiting,
            waiting=waiting,
            handed_in=bool(standing.attempts),
            days_late=standing.days_late,
            slip_days=standing.slip_days,
        )


def points_of(outline: Outline) -> float:
    return round(sum(t.points for t in outline.tasks) + sum(q.points for q in outline.questions), 2)
