"""The submissions that an audit grades: right ones, empty ones and wrong ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.audit import junk
from autograder.audit.mutants import Mutant, mutants_of
from autograder.course.assignment import Assignment, Exercise
from autograder.course.outline import EVERY_CHANGE
from autograder.course.variants import variant

Kind = Literal["solution", "alternative", "junk", "mistake", "mutant"]


@dataclass(frozen=True)
class Trial:
    kind: Kind
    name: str
    """As the subject of a sentence."""
    modules: Mapping[str, str] = field(compare=False)
    """By file."""
    exercise: str = ""
    """The one that differs from the solution's, if only one does."""
    mutant: Mutant | None = None


def right_trials(assignment: Assignment) -> Iterator[Trial]:
    yield Trial("solution", assignment.main_file, assignment.sources)
    for name, source in assignment.alternatives.items():
        modules = {**assignment.sources, assignment.main_file: source}
        yield Trial("alternative", f"alternatives/{name}.py", modules)


def empty_trials(assignment: Assignment) -> Iterator[Trial]:
    """Junk in all exercises at once, since two empty functions agree with each other."""
    exercises = assignment.exercises
    yield Trial("junk", "The stub", {file: stub.text for file, stub in assignment.stubs.items()})
    for value in (0, 1, None):
        constants = {each.name: junk.constant(assignment, each, value) for each in exercises}
        yield Trial("junk", f"The answer `{value}`", variant(assignment, constants))
    zeroed = variant(assignment, {each.name: junk.zeros(assignment, each) for each in exercises})
    modules = {file: junk.with_zeroing(module) for file, module in zeroed.items()}
    yield Trial("junk", "An answer of zeros", modules)


def wrong_trials(assignment: Assignment, exercise: Exercise) -> Iterator[Trial]:
    name = exercise.name
    for body, echo in junk.echoes(assignment, exercise):
        yield Trial("junk", f"`{body}`", variant(assignment, {name: echo}), name)
    for mistake in exercise.mistakes:
        modules = variant(assignment, {name: mistake.source})
        yield Trial("mistake", f"The mistake `{mistake.name}`", modules, name)
    excused = [(entry.exercise, entry.change) for entry in assignment.outline.equivalents]
    for mutant in [] if (name, EVERY_CHANGE) in excused else mutants_of(assignment, name):
        modules = {**assignment.sources, mutant.file: mutant.module}
        yield Trial("mutant", f"The mutant `{mutant.change}`", modules, name, mutant)
