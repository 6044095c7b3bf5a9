"""Cut each right draft down to the changes that it needs, and keep the smallest."""

import ast
from collections.abc import Callable

from autograder.diagnosis.repair.bench import Bench
from autograder.diagnosis.repair.differences import Change, Difference
from autograder.diagnosis.repair.drafts import Draft
from autograder.diagnosis.trees import labels_of

ALWAYS_SMALL, SMALL_SHARE = 9, 0.5
"""A repair may change this many nodes, or this share of them."""
FEW, SURVIVING_SHARE = 4, 0.4
"""If it adds more than a few nodes, this share of the student's must still be at work."""
WORK_OF_SHORTENING = 120_000
TRIES = 3

Test = Callable[[ast.Module], bool]


class Selection:
    def __init__(self, bench: Bench, passes: Test, start: ast.Module) -> None:
        """`passes` asks the checks. If they fail a draft, the bench may gain probes."""
        self._bench, self._asks_checks, self._start = bench, passes, start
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
        if whole.count()[2] > min(1.5 * self.room, 3 * self.cost):
            return
        for is_right in [agrees] * TRIES if agrees(tree) else [self.passes] * self.passes(tree):
            shorter = self._shortened(whole, is_right)
            difference = Difference(self._start, shorter)
            size, removed, added = difference.count()
            cost = added + removed / 2 + len(difference.changes)
            if size > self.room or cost >= self.cost:
                return
            if self.passes(shorter):
                if self._survives(shorter, added, is_right):
                    self.best, self.cost = shorter, cost
                return

    def _shortened(self, difference: Difference, is_right: Test) -> ast.Module:
        """Without the changes that it can spare, unless that brings back a hollow block."""
        groups, kept = difference.groups(), frozenset(difference.changes)
        tried, limit = {kept, frozenset[Change]()}, self._bench.work + WORK_OF_SHORTENING
        for group in groups * 2:  # one change may have been needed only for another
            if (rest := kept - group) not in tried and self._bench.work < limit:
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
        surviving = self._nodes - Difference(self._start, emptying.applied(idle)).count()[1]
        return surviving >= max(added / 2, SURVIVING_SHARE * self._nodes * (added > FEW))
