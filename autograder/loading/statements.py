"""The top-level statements of a file: those that Python can read, and those that it can't."""

import ast
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from autograder.loading.names import bound_names, global_names, mentioned_names, root_name

_REFLECTION = frozenset(
    {"__main__", "builtins", "eval", "exec", "globals", "locals", "modules", "setattr", "vars"}
)


@dataclass(frozen=True, eq=False)
class Parsed:
    node: ast.stmt
    code: CodeType
    in_prose: bool
    is_aside: bool
    """Under a main guard, or in one of nbgrader's test cells."""

    @property
    def file(self) -> str:
        return self.code.co_filename

    @cached_property
    def first_line(self) -> int:
        return first_line(self.node)

    @property
    def last_line(self) -> int:
        return self.node.end_lineno or self.node.lineno

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset(bound_names(self.node))

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(mentioned_names(self.code))

    @cached_property
    def reads(self) -> frozenset[str]:
        return frozenset(global_names(self.code))

    @property
    def is_reflective(self) -> bool:
        """Whether it may reach names that it doesn't spell."""
        found = self.mentions & _REFLECTION
        return bool(found) and not (found == {"eval"} and "eval" not in self.reads)  # model.eval()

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
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
