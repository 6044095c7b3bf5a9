"""A version of the student's code, and the edits that lead from one to the next."""

import ast
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from autograder.diagnosis.trees import Changes, labels_of, rebuilt


class Edit(NamedTuple):
    changes: Changes
    floor: float = 0
    """The least that it counts for. Some uncover other faults, so answers may get no nearer."""

    @property
    def line(self) -> int:
        return getattr(next(iter(self.changes)), "lineno", 0)

    def difference(self) -> tuple[Counter[str], Counter[str]]:
        """The labels of the nodes that it takes away, and of those that it adds."""
        old, new = Counter[str](), Counter[str]()
        for node, put in self.changes.items():
            parts = put if isinstance(put, list) else [put]
            old.update(() if node in parts else labels_of(node))
            new.update(labels_of(*(part for part in parts if part is not node)))
        return old - new, new - old


def _cost(removed: int, added: int) -> float:
    """To take code away is a smaller step than to add some. A move does neither."""
    return max(removed / 3, added) if added else 0.6 + removed / 30 if removed else 2


@dataclass(eq=False)
class Draft:
    base: ast.Module
    edits: tuple[Edit, ...] = ()
    """The last is yet to be made to the base."""
    size: int = 0
    cost: float = 0
    added: frozenset[str] = frozenset()
    """The labels that the last edit brings."""

    @cached_property
    def tree(self) -> Any:
        """Each of its nodes has the line of the student's statement that it is in or came from."""
        return _tidied(rebuilt(self.base, self.edits[-1].changes if self.edits else {}), 1)

    def edited(self, edit: Edit, oddity: float) -> "Draft":
        """`oddity` is how much less likely it is to be the real slip than its size suggests."""
        removed, added = edit.difference()
        size = self.size + (max(removed.total(), added.total()) or 2)
        cost = self.cost + oddity + _cost(removed.total(), added.total())
        return Draft(self.tree, (*self.edits, edit), size, cost, frozenset(added))


def _tidied(node: Any, line: int) -> Any:
    """A new statement takes the line of the one above it. An edit may have emptied a block."""
    if isinstance(node, ast.stmt) and getattr(node, "lineno", 1) > 1:
        line = node.lineno
    if "lineno" in node._attributes:
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    if getattr(node, "body", None) == []:
        node.body = [ast.Pass()]
    for child in ast.iter_child_nodes(node):
        line = getattr(_tidied(child, line), "lineno", line)
    return node
