"""The modules that an audit grades: right ones, empty ones and wrong ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from autograder.course.assignment import Assignment, Exercise
from autograder.course.variants import (
    stub_module,
    with_body,
    with_functions,
    with_mistake,
)
from autograder.diagnosis.mutants import Mutant, mutants_of

Kind = Literal["solution", "alternative", "junk", "mistake", "mutant"]

_ZEROED = """
def _zeros_like(value):
    if isinstance(value, (list, tuple)):
        return [_zeros_like(part) for part in value]
    return value * 0

def {name}(*args):
    return _zeros_like(_right_{name}(*args))
"""


@dataclass(frozen=True)
class Trial:
    kind: Kind
    name: str
    """As the subject of a sentence."""
    source: str
    exercise: str = ""
    """The one that differs from the solution's, if only one does."""
    mutant: Mutant | None = None


def right_trials(assignment: Assignment) -> Iterator[Trial]:
    yield Trial("solution", f"{assignment.name}.py", assignment.source)
    for name, source in assignment.alternatives.items():
        yield Trial("alternative", f"alternatives/{name}.py", source)


def empty_trials(assignment: Assignment) -> Iterator[Trial]:
    """Junk in all exercises at once, since two empty functions agree with each other."""
    source, names = assignment.source, assignment.names
    yield Trial("junk", "The stub", stub_module(assignment))
    for constant in (0, 1, None):
        bodies = {name: with_body(source, name, f"return {constant}") for name in names}
        yield Trial("junk", f"`return {constant}`", with_functions(source, bodies))
    right = re.sub(rf"(?<![.\w])({'|'.join(names)})\b", r"_right_\1", source)
    zeroed = "".join(_ZEROED.format(name=name) for name in names)
    yield Trial("junk", "An answer of zeros", right + "\n" + zeroed)


def wrong_trials(assignment: Assignment, exercise: Exercise) -> Iterator[Trial]:
    source, name = assignment.source, exercise.name
    for parameter in exercise.parameters:
        echo = with_body(source, name, f"return {parameter}")
        yield Trial("junk", f"`return {parameter}`", with_functions(source, {name: echo}), name)
    for mistake in exercise.mistakes:
        yield Trial("mistake", f"The mistake `{mistake.name}`", with_mistake(source, mistake), name)
    for mutant in mutants_of(assignment, name):
        mutated = with_functions(source, {name: mutant.source})
        yield Trial("mutant", f"The mutant `{mutant.change}`", mutated, name, mutant)
