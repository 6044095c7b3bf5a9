"""How two versions of some code differ, line by line, and the versions that lie between them."""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from autograder.diagnosis.trees import ANYWHERE, but, labels_of, names_in, rebuilt

_FAMILIES: list[Any] = [ast.If | ast.For | ast.While, ast.With, ast.FunctionDef, ast.ClassDef]
"""Statements with a body. Each can take the place only of another in its family."""
_ELSE = ast.Pass()
_IDLE: list[list[str]] = [[], ["Pass"]]
"""The labels of a docstring and of `pass`. Neither is ever worth adding."""


@dataclass(eq=False)
class Line:
    """A simple statement, the head of a compound one, or an `else`."""

    node: Any
    parent: "Line | None"
    depth: int
    family: object
    labels: list[str]

    @property
    def ancestors(self) -> list["Line"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []


@dataclass(eq=False)
class Change:
    """Of a line, or of a part of it. With neither `old` nor `new`, the line changes its block."""

    line: Line
    old: Any = None
    new: Any = None

    @cached_property
    def labels(self) -> tuple[Counter[str], Counter[str]]:
        """Those that go, and those that come."""
        old, new = (Counter(labels_of(each) if each else ()) for each in (self.old, self.new))
        return old - new, new - old

    @property
    def size(self) -> int:
        return max(1, *(each.total() for each in self.labels))


def lines_of(block: Sequence[Any], parent: Line | None = None, depth: int = 0) -> Iterator[Line]:
    for node in block:
        family = next((each for each in _FAMILIES if isinstance(node, each)), None)
        head = but(node, body=[], orelse=[]) if family else node
        yield (line := Line(head, parent, depth, family, labels_of(head)))
        yield from lines_of(node.body, line, depth + 1) if family else ()
        if family and (orelse := getattr(node, "orelse", None)):
            yield (other := Line(_ELSE, line, depth, _ELSE, ["else"]))
            yield from lines_of(orelse, other, depth + (type(orelse[0]) is not ast.If))


def aligned(
    old: Sequence[Line], new: Sequence[Line], unknowns: Collection[str] = ()
) -> tuple[int, list[tuple[Any, Any]]]:
    """The most labels that can be paired, and the pairs of lines. `unknowns` are all alike."""

    def bag(line: Line) -> set[tuple[str, int]]:
        counts = Counter("" if each in unknowns else each for each in line.labels)
        return {(label, number) for label in counts for number in range(counts[label])}

    old_bags, new_bags = list(map(bag, old)), list(map(bag, new))
    best: list[tuple[int, Any]] = [(0, ())] * (len(new) + 1)
    for i, first in enumerate(old):
        above, best = best, best[:1]
        for j, second in enumerate(new):
            best.append(max(best[j], above[j + 1], key=lambda each: each[0]))
            if first.family is second.family and (shared := len(old_bags[i] & new_bags[j])):
                is_alike = type(first.node) is type(second.node)
                worth = above[j][0] + 2 * shared + is_alike + (first.depth == second.depth) - 1
                if worth > best[-1][0]:
                    best[-1] = worth, (*above[j][1], (i, j))
    pairs, k, m = list[tuple[Any, Any]](), 0, 0
    for i, j in (*best[-1][1], (len(old), len(new))):
        pairs += [(each, None) for each in old[k:i]] + [(None, each) for each in new[m:j]]
        pairs += zip(old[i : i + 1], new[j : j + 1], strict=True)
        k, m = i + 1, j + 1
    return best[-1][0] // 2, pairs


class Difference:
    def __init__(self, old: ast.Module, new: ast.Module) -> None:
        _, pairs = aligned(list(lines_of(old.body)), list(lines_of(new.body)))
        self.lines: list[Line] = [first or second for first, second in pairs]
        same = {second: first or second for first, second in pairs if second}
        self.new_parents = {same[each]: same.get(each.parent) for each in same}
        self._added = {second for first, second in pairs if not first}
        self.changes: list[Change] = []
        for first, second in pairs:
            if not first:
                self.changes += [Change(second, new=second.node)] * (second.labels not in _IDLE)
            elif not second:
                self.changes += [Change(first, first.node)] * bool(first.labels)
            else:
                self.changes += _parts(first, first.node, second.node)
                self.changes += [Change(first)] * (first.parent is not self.new_parents[first])

    def applied(self, changes: Collection[Change], *, is_strict: bool = False) -> Any:
        """A line whose block is missing goes into the block around that.

        With `is_strict`, there is no version if a block is left empty, or an `else` goes alone.
        """
        parts = {each.old: each.new for each in changes if each.old and each.new}
        toggled = {each.line for each in changes if bool(each.old) != bool(each.new)}
        altered = {each.line for each in changes if each.old and each.new}
        moved = self._added | {each.line for each in changes if not each.old and not each.new}
        module = ast.Module([], [])
        blocks: dict[Line | None, list[Any]] = {None: module.body}
        nodes: dict[Line | None, Any] = {}
        for line in self.lines:
            parent = self.new_parents[line] if line in moved else line.parent
            blocks[line] = blocks[parent]
            if (line in self._added) != (line in toggled):
                continue
            is_else_gone = parent and parent.node is _ELSE and parent in toggled - self._added
            if is_strict and parent and is_else_gone and parent.parent in nodes:
                return None
            if line.node is _ELSE:
                blocks[line] = getattr(nodes.get(parent), "orelse", blocks[parent])
                continue
            if line in self._added and [type(each) for each in blocks[parent]] == [ast.Pass]:
                blocks[parent].clear()
            nodes[line] = node = rebuilt(line.node, parts) if line in altered else but(line.node)
            blocks[parent].append(node)
            if line.family:
                node.body, node.orelse = [], []
                blocks[line] = node.body
        for node in (each for each in nodes.values() if getattr(each, "body", None) == []):
            if is_strict:
                return None
            node.body = [ast.Pass(**ANYWHERE)]
        return module

    def groups(self) -> list[frozenset[Change]]:
        """Changes that may only make sense together: of a block, of a name, or of neighbours."""
        found = defaultdict[object, set[Change]](set)
        for number, change in enumerate(self.changes):
            line, names = change.line, [names_in(e) for e in (change.old, change.new) if e]
            around = (line, *line.ancestors, self.new_parents.get(line))
            for key in (*around, *sorted(set().union(*names)), number, number + 1, change):
                found[key].add(change)
        groups = dict.fromkeys(map(frozenset, found.values()))
        return sorted(groups, key=lambda group: -sum(each.size for each in group))

    @cached_property
    def moves(self) -> set[Change]:
        """Those that take a line away, or put it in, only because it goes elsewhere."""
        gone, come = ([c for c in self.changes if not getattr(c, side)] for side in ("new", "old"))
        dump, found = cache(ast.dump), set[Change]()
        for old, new in ((a, b) for a in gone for b in come if a.old and b.new):
            if found.isdisjoint((old, new)) and dump(old.old) == dump(new.new):
                found |= {old, new}
        return found

    @property
    def edits(self) -> list[Change]:
        """The changes that do more than move a line."""
        return [each for each in self.changes if (each.old or each.new) and each not in self.moves]

    @cached_property
    def labels(self) -> tuple[Counter[str], Counter[str]]:
        """Those that go, and those that come."""
        gone, come = (sum((e.labels[side] for e in self.edits), Counter[str]()) for side in (0, 1))
        return gone, come

    @property
    def size(self) -> float:
        """A change that only takes code away counts for less, since it gives nothing away."""
        sizes = [each.size if each.labels[1] else each.size * 2 / 3 for each in self.edits]
        return sum(sizes) + len(self.changes) - len(sizes)


def _parts(line: Line, old: Any, new: Any) -> list[Change]:
    """The parts that differ, or the whole, if that is the smaller change."""
    if ast.dump(old) == ast.dump(new):
        return []
    whole = Change(line, old, new)
    if _outline(old) != _outline(new):
        return [whole]
    pairs = zip(ast.iter_child_nodes(old), ast.iter_child_nodes(new), strict=True)
    parts = [each for pair in pairs for each in _parts(line, *pair)]
    return parts if sum(each.size for each in parts) <= whole.size else [whole]


def _outline(node: Any) -> object:
    """All of a node but what is in its children."""
    fields = (value if type(value) is list else [value] for _, value in ast.iter_fields(node))
    return type(node), [[isinstance(e, ast.AST) or repr(e) for e in each] for each in fields]
