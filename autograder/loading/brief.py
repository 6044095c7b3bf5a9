"""What loading needs to know of an assignment."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment, Exercise
from autograder.course.definitions import section_of
from autograder.course.outline import CellSeed
from autograder.loading.names import bound_names, is_placeholder, is_stub
from autograder.loading.statements import Facts, Parsed
from autograder.sandbox import limits

ANALYSIS_SECONDS = 20.0
"""For one statement that a variable depends on, unless its exercise allows more."""


@dataclass(frozen=True)
class Target:
    """What to look for, for one exercise."""

    name: str
    names: tuple[str, ...]
    """The top-level names that hold it. For a method, that is its class."""
    module: str
    kind: str = "function"
    reads: frozenset[str] = frozenset()
    """The other top-level names that its checks read."""
    marks: frozenset[str] = frozenset()
    """The names by which a handout marks its question."""
    forbid: tuple[str, ...] = ()
    works_on: frozenset[str] = frozenset()
    """For a variable, the given names and earlier answers that its question takes up."""
    writes: tuple[str, ...] = ()
    """The files that its checks read."""

    @property
    def is_variable(self) -> bool:
        return self.kind == "variable"


@dataclass(frozen=True, eq=False)
class Brief:
    targets: Mapping[str, Target]
    name: str
    libraries: tuple[str, ...] = ()
    seconds: float = limits.LOADING_SECONDS
    provided: Mapping[str, str] = field(default_factory=dict)
    solution: Mapping[str, bytes] = field(default_factory=dict)
    handed_out: frozenset[str] = frozenset()
    """The outlines of the stub's statements and methods."""
    starters: frozenset[str] = frozenset()
    """Those of them that the solution hasn't."""
    starter_names: frozenset[str] = frozenset()
    cell_seed: CellSeed | None = None

    @classmethod
    def of_names(cls, assignment: str, exercises: Iterable[str]) -> "Brief":
        """For reading a submission where the assignment isn't at hand."""
        targets = {
            name: Target(name, (name.partition(".")[0],), assignment, kind)
            for name in exercises
            for kind in ["method" if "." in name else "function"]
        }
        return cls(targets, assignment)

    @cached_property
    def functions(self) -> frozenset[str]:
        """The top-level names of the exercises that are functions, classes or methods."""
        return frozenset(each.names[0] for each in self.targets.values() if not each.is_variable)

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(
            n for each in self.targets.values() if each.is_variable for n in each.names
        )

    @cached_property
    def provided_words(self) -> dict[str, frozenset[str]]:
        """By module. Provided code may import the student's, and call it."""
        return {name: frozenset(re.findall(r"\w+", text)) for name, text in self.provided.items()}

    @cached_property
    def has_methods(self) -> bool:
        return any(each.kind == "method" for each in self.targets.values())

    def is_given(self, node: ast.stmt) -> bool:
        return _outline(node) in self.handed_out

    def awaits(self, statement: Parsed) -> bool:
        """`is_unstarted`, worked out once for all classmates who have that statement."""
        return _is_unstarted(self, statement.facts)

    def is_unstarted(self, node: ast.stmt) -> bool:
        """Whether a statement or a method is still waiting for the student's code."""
        if isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            started = [each for each in methods if not self.is_unstarted(each)]
            if len(started) < len(methods):
                return all(map(self.is_given, started))
        if is_stub(node) or is_placeholder(node):
            return True
        is_starter = bool(self.starter_names) and not self.starter_names.isdisjoint(
            bound_names(node)
        )
        return is_starter and _outline(node) in self.starters


@lru_cache(maxsize=2000)
def _is_unstarted(brief: Brief, facts: Facts) -> bool:
    return brief.is_unstarted(facts.node)


@lru_cache(maxsize=16)
def brief_of(assignment: Assignment) -> Brief:
    stubs = {_outline(node): node for s in assignment.stubs.values() for node in _parts(s.text)}
    solved = {_outline(node) for text in assignment.sources.values() for node in _parts(text)}
    starters = {outline: stubs[outline] for outline in stubs.keys() - solved}
    limits_of_variables = [
        max(each.task.time_limit, ANALYSIS_SECONDS)
        for each in assignment.exercises
        if each.kind == "variable"
    ]
    unclaimed = _given_to_checks(assignment)
    return Brief(
        targets={each.name: _target(each, assignment, unclaimed) for each in assignment.exercises},
        name=assignment.name,
        libraries=assignment.outline.libraries,
        seconds=max(limits_of_variables, default=limits.LOADING_SECONDS),
        provided=assignment.provided,
        solution=assignment.solution_files,
        handed_out=frozenset(stubs),
        starters=frozenset(starters),
        cell_seed=assignment.outline.cell_seed,
        starter_names=frozenset(
            name for node in starters.values() if not is_stub(node) for name in bound_names(node)
        ),
    )


def _target(exercise: Exercise, assignment: Assignment, unclaimed: frozenset[str]) -> Target:
    task = exercise.task
    names = tuple(name.partition(".")[0] for name in exercise.names)
    return Target(
        name=task.name,
        names=names,
        module=PurePosixPath(exercise.file).stem,
        kind=exercise.kind,
        reads=unclaimed.union(exercise.reads).difference(names),
        marks=frozenset({task.name, *task.known_as}),
        forbid=task.forbid,
        writes=task.writes,
        works_on=_works_on(exercise, assignment),
    )


def _works_on(exercise: Exercise, assignment: Assignment) -> frozenset[str]:
    """Only a section says for certain which of the solution's lines are this question's."""
    source = assignment.sources[exercise.file]
    if exercise.kind != "variable" or not (section := section_of(source, exercise.name)):
        return frozenset()
    earlier = assignment.exercises[: assignment.exercises.index(exercise)]
    shared = assignment.given.union(*(each.names for each in earlier if each.kind == "variable"))
    text = " ".join(source.split("\n")[section.start : section.stop - 1])
    return shared.intersection(re.findall(r"\w+", text)).difference(exercise.names)


def _given_to_checks(assignment: Assignment) -> frozenset[str]:
    """Given names that the checks mention, but not as `student.name` in a check's own body."""
    checks = b" ".join(
        data for file, data in assignment.files.items() if file.endswith("checks.py")
    )
    words = re.findall(r"""[.'"](\w+)""", checks.decode(errors="replace"))
    return assignment.given.intersection(words).difference(*(e.reads for e in assignment.exercises))


def _parts(module: str) -> Iterator[ast.stmt]:
    for node in ast.parse(module).body:
        yield node
        if isinstance(node, ast.ClassDef):
            yield from (member for member in node.body if isinstance(member, ast.FunctionDef))


def _outline(node: ast.stmt) -> str:
    """Equal for code that differs only in its layout, comments and docstring."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        body = node.body[ast.get_docstring(node, clean=False) is not None :]
        return f"{node.name}: {' '.join(map(_outline, body))}"
    return ast.dump(node)
