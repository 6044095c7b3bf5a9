"""The top-level statements of a file: those that Python can read, and those that it can't."""

import __future__

import ast
import warnings
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from autograder.loading.footprint import Footprint, footprint_of
from autograder.loading.magics import is_unknown_magic
from autograder.loading.names import (
    annotation_names,
    bound_names,
    global_names,
    mentioned_names,
    root_name,
    stored_names,
)

_REFLECTION = frozenset(
    {"__main__", "builtins", "eval", "exec", "globals", "locals", "modules", "setattr", "vars"}
)
_NAMESPACES = frozenset(
    {"__builtins__", "__globals__", "f_globals", "f_locals", "run_cell", "user_ns"}
)


class Facts:
    """What holds of a statement wherever it stands, so that classmates' equal cells share it."""

    def __init__(self, node: ast.stmt, code: CodeType) -> None:
        self.node, self._code = node, code
        self.binds = frozenset(bound_names(node))
        self._annotated = frozenset(annotation_names(node))
        self.mentions = self._annotated.union(mentioned_names(code))

    @cached_property
    def reads(self) -> frozenset[str]:
        return self._annotated.union(global_names(self._code))

    @cached_property
    def stores(self) -> frozenset[str]:
        return frozenset(stored_names(self._code))

    @cached_property
    def has_unknown_magic(self) -> bool:
        return "get_ipython" in self.mentions and any(map(is_unknown_magic, ast.walk(self.node)))

    @cached_property
    def footprint(self) -> Footprint:
        return footprint_of(self.node)


class Parsed:
    """Raises what `compile` does, unless the statement's facts are known."""

    def __init__(
        self, node: ast.stmt, file: str, facts: Facts | None, *, in_prose: bool, is_aside: bool
    ) -> None:
        """An aside is under a main guard, or in one of nbgrader's test cells."""
        self.node, self.file, self.in_prose, self.is_aside = node, file, in_prose, is_aside
        self.first_line, self.last_line = first_line(node), node.end_lineno or node.lineno
        self.facts = facts or Facts(node, self.code)
        self.binds, self.mentions = self.facts.binds, self.facts.mentions

    @cached_property
    def code(self) -> CodeType:
        return compiled(self.node, self.file)

    @property
    def reads(self) -> frozenset[str]:
        return self.facts.reads

    @property
    def footprint(self) -> Footprint:
        return self.facts.footprint

    @property
    def is_reflective(self) -> bool:
        """Whether it may reach names that it doesn't spell."""
        if self.facts.has_unknown_magic or not _NAMESPACES.isdisjoint(self.mentions):
            return True
        if "__dict__" in self.mentions and not isinstance(self.node, ast.ClassDef):
            return True
        if _REFLECTION.isdisjoint(self.mentions):
            return "__getattr__" in self.binds
        # `model.eval()` and `model.modules()` are not.
        return not _REFLECTION.isdisjoint(self.reads) or {"sys", "modules"} <= self.mentions

    @property
    def is_the_handouts(self) -> bool:
        """Whether it sets up or runs the checks at home."""
        if isinstance(self.node, ast.Expr) and root_name(self.node.value) == "grader":
            return True
        return "_set_up" in self.mentions or "otter" in self.mentions


@dataclass(frozen=True)
class Broken:
    first_line: int
    last_line: int
    error_line: int
    error: str
    defines: frozenset[str]
    """What it would have defined. A method is named as `Class.method`."""


def first_line(node: ast.stmt) -> int:
    decorators = getattr(node, "decorator_list", None)
    return int(decorators[0].lineno) if decorators else node.lineno


def compiled(node: ast.stmt, file: str) -> CodeType:
    # Annotations aren't evaluated, so that naming a missing library in one costs nothing.
    flags = __future__.annotations.compiler_flag
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(ast.Module([node], []), file, "exec", flags, optimize=0)
    return code
