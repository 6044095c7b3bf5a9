"""Whom a group's note reaches.

It holds for the work that its author was shown, whatever groups that work lands in later. It also
holds where its meaning is sure: for later work that fails in the very same way under the same
checks, and for a member's later attempt that still fails as the first does.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.gradebook.decisions import Change, GroupNote
from autograder.gradebook.edits import GONE
from autograder.gradebook.records import Enrolment
from autograder.gradebook.storage.results import Failing


@dataclass(frozen=True)
class Notes:
    edition: str
    changes: Sequence[Change]
    """The notes in force, the oldest first."""
    failings: Mapping[str, set[Failing]]
    """By work."""

    @cached_property
    def _by_exercise(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in self.changes:
            if isinstance(change.decision, GroupNote):
                found[change.decision.exercise].append(change)
        return found

    @cached_property
    def of_lost_exercises(self) -> list[Change]:
        return [
            n for name, notes in self._by_exercise.items() if name.endswith(GONE) for n in notes
        ]

    def ways(self, work: str, exercise: str) -> frozenset[str]:
        """How some work fails an exercise under the present checks."""
        failings = self.failings.get(work, ())
        return _spelled(f for f in failings if (f.edition, f.exercise) == (self.edition, exercise))

    def reaching(self, enrolment: Enrolment, exercise: str) -> Change | None:
        if not (notes := self._by_exercise.get(exercise)):
            return None
        counted = enrolment.counted.work
        works = {counted}
        if len(enrolment.attempts) > 1:
            ways = self.ways(counted, exercise)
            works |= {a.work for a in enrolment.attempts if ways & self.ways(a.work, exercise)}
        ever = _spelled(failing for work in works for failing in self.failings.get(work, ()))
        reaching = (n for n in reversed(notes) if works & n.seen.works or ever & n.seen.open_to)
        return next(reaching, None)


def _spelled(failings: Iterable[Failing]) -> frozenset[str]:
    return frozenset(map(" ".join, failings))
