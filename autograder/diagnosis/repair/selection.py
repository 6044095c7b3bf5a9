"""Cut each right draft down to the changes that it needs, and keep the smallest."""

import ast
from collections.abc import Callable

from autograder.diagnosis.repair.bench import Bench
from autograder.diagnosis.repair.differences import Change, Difference, lines_of
from autograder.diagnosis.repair.drafts import Draft
from autograder.diagnosis.repair.models import Models
from autograder.diagnosis.trees import labels_of

ALWAYS_SMALL, SMALL_SHARE = 9, 0.5
"""The `size` of a repair may be this many nodes, or this share of them."""
MOST_ADDED = 14
"""However long the function is. More would be a line of the solution, and not a mended one."""
LEAST_SURVIVING, SURVIVING_SHARE = 3, 1 / 3
"""If it adds code, so much of the student's must still be there, not counting signatures."""
FEW = 4
"""If it adds more nodes than this, the student's count only where they still do something."""
MOST_SHORTENINGS = 60
TRIES = 3

Test = Callable[[ast.Module], bool]


class Selection:
    def __init__(self, bench: Bench, models: Models, passes: Test, start: ast.Module) -> None:
        """`passes` asks the checks. If they fail a draft, the bench may gain probes."""
        self._bench, self._asks_checks, self._start = bench, passes, start
        self._models = models
        self._nodes = len(labels_of(start))
        self._verdicts: dict[str, bool] = {}
        self.room = max(ALWAYS_SMALL, SMALL_SHARE * self._nodes)
        self.best: ast.Module | None = None
        self.cost = float("inf")

    def passes(self, tree: ast.Module) -> bool:
        if (text := ast.dump(tree)) not in self._verdicts:
            self._verdicts[text] = self._asks_checks(tree)
        return self._verdicts[text]

    def offer(self, tree: ast.Module) -> None:
        """The probes are quick, and learn from each miss. The checks have the last word."""
        agrees, whole = self._bench.agrees, Difference(self._start, tree)
        if whole.labels[1].total() > min(1.5 * self.room, 3 * self.cost):
            return
        tests = [agrees] * TRIES if agrees(tree) else []
        if not tests and not self.passes(tree):
            return

        def is_proven(version: ast.Module) -> bool:
            return (not tests or agrees(version)) and self.passes(version)

        for is_right in (*tests, is_proven):
            shorter = self._shortened(whole, is_right)
            difference = Difference(self._start, shorter)
            added = difference.labels[1]
            cost = len(difference.changes) + sum(map(_cost, difference.edits))
            is_small = difference.size <= self.room and added.total() <= MOST_ADDED
            if not is_small or cost >= self.cost or self._models.is_pasted(added):
                return
            if self.passes(shorter):
                if self._survives(shorter, added.total(), is_proven):
                    self.best, self.cost = shorter, cost
                return

    def _shortened(self, difference: Difference, is_right: Test) -> ast.Module:
        """Without the changes that it can spare, unless that brings back a hollow block."""
        groups, kept = difference.groups(), frozenset(difference.changes)
        tried = {kept, frozenset[Change]()}
        for group in groups * 2:  # one change may have been needed only for another
            if (rest := kept - group) not in tried and len(tried) < MOST_SHORTENINGS:
                tried.add(rest)
                if (tree := difference.applied(rest, is_strict=True)) and is_right(tree):
                    kept = rest
        return Draft(difference.applied(kept)).tree  # type: ignore[no-any-return]

    def _survives(self, tree: ast.Module, added: int, is_right: Test) -> bool:
        """Whether the student's code still does the work, and not what was added."""
        emptying, idle = Difference(tree, ast.Module([], [])), set[Change]()
        for change in reversed(emptying.changes) if added > FEW else ():
            block = {each for each in emptying.changes if change.line in each.line.ancestors}
            for cut in ({change, *block}, {change})[: 1 + bool(block - idle)]:
                if change.line.parent and is_right(emptying.applied(idle | cut)):
                    idle |= cut
                    break
        own = sum(len(e.labels) for e in lines_of(self._start.body) if not hasattr(e.node, "name"))
        surviving = own - Difference(self._start, emptying.applied(idle)).labels[0].total()
        return not added or surviving >= max(LEAST_SURVIVING, added / 2, SURVIVING_SHARE * own)


def _cost(change: Change) -> float:
    """To drop a term is plainer than to switch it off, however large it is."""
    removed, added = (each.total() for each in change.labels)
    return 1 if change.new and not added else added + removed / 2
