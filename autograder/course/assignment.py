"""An assignment, read and ready to grade with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograder.course.declarations import Plot
from autograder.course.outline import Outline, Task

FORM_SHARE = 0.05
"""The part of an exercise's points that goes to each of its two checks of form."""


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    title: str
    exercise: str
    points: float
    public: bool
    test: Callable[..., None]
    fixtures: tuple[str, ...]
    """Which of `student` and `solution` it takes."""
    place: str
    """Its file and line, for messages to the author."""


@dataclass(frozen=True)
class Mistake:
    name: str
    exercise: str
    message: str
    source: str
    """Code that defines the exercise wrongly when it is put below the solution."""


@dataclass(frozen=True, eq=False)
class Exercise:
    task: Task
    parameters: tuple[str, ...]
    checks: tuple[Check, ...]
    """The public ones first."""
    form_points: float
    """For the right shape, and as much again for leaving the arguments unchanged."""
    mistakes: tuple[Mistake, ...]
    picture: Callable[..., Plot] | None

    @property
    def name(self) -> str:
        return self.task.name

    @property
    def points(self) -> float:
        return round(sum(check.points for check in self.checks) + 2 * self.form_points, 2)


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    folder: Path
    outline: Outline
    exercises: tuple[Exercise, ...]
    solution: ModuleType
    source: str
    """The solution's text."""
    alternatives: Mapping[str, str]
    """Right modules in other styles, by name."""
    files: Mapping[str, bytes]
    """What grading reads of the folder: enough to grade elsewhere, or again at an appeal."""

    def exercise(self, name: str) -> Exercise:
        return next(exercise for exercise in self.exercises if exercise.name == name)

    @property
    def names(self) -> list[str]:
        return [exercise.name for exercise in self.exercises]

    @property
    def checks(self) -> list[Check]:
        return [check for exercise in self.exercises for check in exercise.checks]

    @property
    def points(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 2)
