"""The students who fail an exercise in the same way."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.gradebook.standing import Standing
from autograder.grading.result import Diagnosis, Example, ExerciseResult


@dataclass(frozen=True)
class Group:
    sample: ExerciseResult
    """The first member's result, with their code and picture."""
    members: tuple[str, ...]

    @property
    def exercise(self) -> str:
        return self.sample.name

    @property
    def key(self) -> str:
        """The members' `ExerciseResult.group`."""
        return self.sample.group

    @property
    def diagnosis(self) -> Diagnosis | None:
        return self.sample.diagnosis

    @property
    def example(self) -> Example | None:
        return self.sample.failure.example if self.sample.failure else None


def failure_groups(standings: Iterable[Standing]) -> list[Group]:
    """The commonest first."""
    found: dict[tuple[str, str], tuple[ExerciseResult, list[str]]] = {}
    for standing in standings:
        for result in standing.result.exercises:
            if result.group:
                _, members = found.setdefault((result.name, result.group), (result, []))
                members.append(standing.student)
    groups = (Group(sample, tuple(members)) for sample, members in found.values())
    return sorted(groups, key=lambda group: -len(group.members))
