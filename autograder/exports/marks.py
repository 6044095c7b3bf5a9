"""What an export needs to know of each student. It is small, so a whole class fits in memory."""

from msgspec import Struct

from autograder.gradebook import Standing


class Mark(Struct, frozen=True):
    student: str
    name: str
    ids: dict[str, str]
    final: float | None
    excused: bool
    waiting: str
    """Why there is no final mark."""
    handed_in: bool

    @classmethod
    def of(cls, standing: Standing) -> "Mark":
        details, waiting = standing.details, " ".join(standing.waiting).partition("\n")[0]
        excused = standing.excused and not waiting
        handed_in = standing.result.status != "missing"
        return cls(
            details.student, details.name, details.ids, standing.final, excused, waiting, handed_in
        )
