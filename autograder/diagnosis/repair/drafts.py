"""A version of the student's code, and the edits that lead from one to the next."""

import ast
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from autograder.diagnosis.trees import Changes, labels_of, rebuilt


class Edit(NamedTuple):
    changes: Changes
    slip: str
    """The kind of slip that it would mend."""

    def difference(self) -> tuple[Counter[str], Counter[str]]:
        """The labels of the nodes that it takes away, and of those that it adds."""
        old, new = Counter[str](), Counter[str]()
        for node, put in self.changes.items():
            parts = put if isinstance(put, list) else [put]
            old.update(() if node in parts else labels_of(node))
            new.update(labels_of(*(part for part in parts if part is not node)))
        return old - new, new - old


class Mend(NamedTuple):
    """An edit that has been made."""

    edit: Edit
    removed: Counter[str]
    added: Counter[str]
    oddity: float
    """How much less likely it is to be the real slip than its size suggests."""

    @property
    def line(self) -> int:
        node, new = next(iter(self.edit.changes.items()))
        is_below = isinstance(new, list) and new[:1] == [node]
        return max(getattr(each, "lineno", 0) for each in (ast.walk(node) if is_below else [node]))

    @property
    def size(self) -> int:
        return max(self.removed.total(), self.added.total()) or 2  # a move adds no node

    @property
    def cost(self) -> float:
        """To take code away is a smaller step than to add some."""
        removed, added = self.removed.total(), self.added.total()
        return self.oddity + (
            max(removed / 3, added) if added else 0.6 + removed / 30 if removed else 2
        )


@dataclass(eq=False)
class Draft:
    base: ast.Module
    changes: Changes
    mends: tuple[Mend, ...] = ()

    @cached_property
    def size(self) -> int:
        return sum(mend.size for mend in self.mends)

    @cached_property
    def cost(self) -> float:
        return sum(mend.cost for mend in self.mends)

    @cached_property
    def tree(self) -> Any:
        """Each of its nodes has the line of the student's statement that it is in or came from."""
        return _tidied(rebuilt(self.base, self.changes), 1)

    def edited(self, edit: Edit, oddity: float) -> "Draft":
        mend = Mend(edit, *edit.difference(), oddity)
        return Draft(self.tree, edit.changes, (*self.mends, mend))

    def replayed(self, mends: Iterable[Mend]) -> "Draft | None":
        """With the edits of another draft, if the nodes that they change are there."""
        draft = self
        for mend in mends:
            nodes = {vars(node).get("tag"): node for node in ast.walk(draft.tree)}
            changes = {}
            for old, new in mend.edit.changes.items():
                if (node := nodes.get(vars(old)["tag"])) is None:
                    return None
                changes[node] = [node if e is old else e for e in new] if type(new) is list else new
            draft = draft.edited(Edit(changes, mend.edit.slip), mend.oddity)
        return draft


def _tidied(node: Any, line: int) -> Any:
    """A new statement takes the line of the one above it. An edit may have emptied a block."""
    if isinstance(node, ast.stmt) and getattr(node, "lineno", 1) > 1:
        line = node.lineno
    if "lineno" in node._attributes:
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        vars(node).setdefault("tag", object())  # by which its copies are known
    if getattr(node, "body", None) == []:
        node.body = [ast.Pass()]
    for child in ast.iter_child_nodes(node):
        line = getattr(_tidied(child, line), "lineno", line)
    return node
