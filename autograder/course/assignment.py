"""An assignment, read and ready to grade with."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograder.course.declarations import Plot
from autograder.course.definitions import Kind
from autograder.course.locations import PROVIDED, module_name, packages_of
from autograder.course.outline import Outline, Task
from autograder.course.places import run_to_places
from autograder.course.stub import Stub
from autograder.course.workspace import Workspace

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
    weight: float = 1


@dataclass(frozen=True)
class Mistake:
    name: str
    exercise: str
    message: str
    source: str
    """Wrong code to put in place of the exercise, with `course.variants`."""


@dataclass(frozen=True, eq=False)
class Exercise:
    task: Task
    kind: Kind
    file: str
    """The module of the solution that defines it."""
    parameters: tuple[str, ...]
    """Without `self`. A class has those of its constructor."""
    checks: tuple[Check, ...]
    """The public ones first."""
    shape_points: float
    argument_points: float
    """For leaving the arguments unchanged."""
    mistakes: tuple[Mistake, ...]
    picture: Callable[..., Plot] | None
    reads: frozenset[str]
    """The names that its checks take from `student` and `solution`, where they spell them out."""
    solution: ModuleType
    """The solution as it stands at this exercise's place."""

    @property
    def name(self) -> str:
        return self.task.name

    @property
    def names(self) -> tuple[str, ...]:
        """Those that it defines or changes."""
        return self.task.sets or (self.name,)

    @property
    def points(self) -> float:
        form = self.shape_points + self.argument_points
        return round(sum(check.points for check in self.checks) + form, 2)


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    folder: Path
    outline: Outline
    exercises: tuple[Exercise, ...]
    solution: ModuleType
    """Each variable that is an exercise has the value that it had at its place."""
    sources: Mapping[str, str]
    """The solution's modules by file, the main one first."""
    stubs: Mapping[str, Stub]
    """By the same files."""
    alternatives: Mapping[str, str]
    """Right main modules in other styles, by name."""
    files: Mapping[str, bytes]
    """What grading reads of the folder: enough to grade elsewhere, or again at an appeal."""
    workspace: Workspace

    def inside(self) -> AbstractContextManager[None]:
        """The author's code runs in this. It changes the current directory."""
        return self.workspace.entered()

    def run(self, sources: Mapping[str, str], exercise: Exercise) -> ModuleType:
        """A trusted version of the solution, given its modules, at an exercise's place."""
        workspace = self.workspace.rewritten({**self.sources, **sources})
        watched = {each.name: exercise.reads if each is exercise else () for each in self.exercises}
        module, states = run_to_places(workspace, self.main_file, watched)
        return states.get(exercise.name, module)

    @property
    def main_file(self) -> str:
        return f"{self.name}.py"

    @property
    def source(self) -> str:
        """The text of the solution's main module."""
        return self.sources[self.main_file]

    @property
    def solution_files(self) -> dict[str, bytes]:
        """The solution as a submission."""
        return {file: text.encode() for file, text in self.sources.items()}

    @property
    def provided(self) -> dict[str, str]:
        """The texts of the provided modules, by the names that they are imported by."""
        texts = self.workspace.texts.items()
        modules = {module_name(f): text for f, text in texts if f.startswith(f"{PROVIDED}/")}
        return dict.fromkeys(sorted(packages_of(modules)), "") | modules

    @property
    def given(self) -> frozenset[str]:
        """The top-level names that the stubs define, but for exercises and imports."""
        return frozenset[str]().union(*(stub.given for stub in self.stubs.values()))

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
