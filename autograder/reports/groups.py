"""The students who fail an exercise in the same way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from autograder.gradebook.decisions import Change
from autograder.gradebook.standing import Standing
from autograder.grading.result import ExerciseResult
from autograder.reports.feedback import explanation


@dataclass(frozen=True)
class Group:
    sample: ExerciseResult
    """The first member's result, with their code and picture."""
    works: dict[str, str] = field(default_factory=dict)
    """Of each member."""
    notes: list[Change | None] = field(default_factory=list)
    """That of each member. After a regrade, they may come from different groups."""
    explanations: set[str] = field(default_factory=set)
    """What the members were told."""

    @property
    def members(self) -> list[str]:
        return list(self.works)

    @property
    def work(self) -> str:
        """It changes when the members or their submissions do."""
        return sha256(repr(self.works).encode()).hexdigest()

    @property
    def note(self) -> Change | None:
        """The latest that any member has."""
        return max(filter(None, self.notes), key=lambda change: change.id, default=None)

    @property
    def is_seen(self) -> bool:
        return all(self.notes)

    @property
    def exercise(self) -> str:
        return self.sample.name

    @property
    def key(self) -> str:
        """The members' `ExerciseResult.group`."""
        return self.sample.group

    @property
    def is_explained(self) -> bool:
        return bool(self.sample.diagnosis or self.sample.repair)

    @property
    def heading(self) -> str:
        """It is true of every member, and speaks of them."""
        if self.sample.cause:
            return self.sample.cause.heading
        if len(self.explanations) > 1:
            return "They fail on the same cases, for reasons that may differ."
        return f"They were told: “{explanation(self.sample)}”"


def failure_groups(standings: Iterable[Standing]) -> list[Group]:
    """The commonest first."""
    groups: dict[tuple[str, str], Group] = {}
    for standing in standings:
        for mark in standing.exercises:
            if (result := mark.result).group:
                group = groups.setdefault((result.name, result.group), Group(result))
                group.works[standing.student] = standing.work
                group.notes.append(mark.note_change)
                group.explanations.add(explanation(result))
    return sorted(groups.values(), key=lambda group: -len(group.members))
