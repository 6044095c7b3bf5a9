"""A best-first search over drafts, on a budget of counted work."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from autograder.diagnosis.repair import expressions, prompts, statements
from autograder.diagnosis.repair.bench import EDITS_IN_A_SCHEMA, Bench
from autograder.diagnosis.repair.drafts import Draft, Edit, Mend
from autograder.diagnosis.repair.models import Models
from autograder.diagnosis.repair.survey import Survey
from autograder.diagnosis.repair.trials import NO_VALUE
from autograder.diagnosis.trees import labels_of

WORK = 800_000
WORK_FOR_A_SMALLER_ONE = 100_000
BEAM = 8
"""How many of one round's edits are kept."""
ALWAYS_SMALL, SMALL_SHARE = 9, 0.5
"""A repair may change this many nodes, or this share of them."""
IDLE_SHARE = 0.3

ODDITY_OF_A_ROUND = (0, 0.5, 2, 2.5)
LOSS_OF_A_ROUND = (0, 0.01, 0.05, 0.1)
LOSS_OF_A_NODE = 0.008
LOSS_OF_AN_ECHO = 0.04
LOSS_OF_ALL_THE_WORK = 0.8
"""These lower a draft's place in the queue. An echo is an earlier one that behaved the same."""


class _Task(NamedTuple):
    draft: Draft
    score: float
    round: int


def _rank(child: tuple[Draft, float, int]) -> tuple[bool, float]:
    draft, score, _ = child
    floor = prompts.FLOORS.get(draft.mends[-1].edit.slip, 0)
    return score < 1, LOSS_OF_A_NODE * draft.cost - max(score, floor)


def _appraised(mend: Mend, score: float, survey: Survey) -> tuple[float, float]:
    """The least that an edit counts for, and what it counts for with this score.

    It is progress to get past a crash, or to read a variable that was never read.
    """
    reads_more = not survey.unread_variables.isdisjoint(mend.added)
    floor = max(
        prompts.FLOORS.get(mend.edit.slip, 0) + 0.1 * reads_more,
        0.4 * (mend.line in survey.crashes and score < NO_VALUE),
    )
    return floor, min(0.98, max(score + 0.15 * reads_more, floor + score / 10))


class Search:
    def __init__(
        self, bench: Bench, models: Models, passes: Callable[[ast.Module], bool], start: Draft
    ) -> None:
        """`passes` asks the checks. If they fail a draft, the bench may gain probes."""
        self.bench, self._models, self._passes, self._start = bench, models, passes, start
        self.best: Draft | None = None
        self._nodes = len(labels_of(start.tree))
        self._pieces = models.pieces_for(start.tree)
        self._work: float = WORK
        self._queue: list[_Task] = []
        self._spent = defaultdict[int, float](float)
        self._surveys: dict[tuple[Draft, int], Survey] = {}
        self._behaviours = Counter[int]()
        self._texts = set[str]()

    def run(self) -> None:
        self._queue.append(_Task(self._start, 2, 0))  # single edits go first
        while self._queue and self.bench.work < self._work:
            task = max(self._queue, key=self._promise)
            self._queue = [each for each in self._queue if each is not task]
            if self._has_room(task.draft, 1 + ODDITY_OF_A_ROUND[task.round]):
                before = self.bench.work
                self._work_on(*task)
                for mend in task.draft.mends:
                    self._spent[id(mend)] += (self.bench.work - before) / WORK

    def _promise(self, task: _Task) -> float:
        """An edit loses appeal as work is spent on what follows it, so that others get a turn."""
        spent = max((self._spent[id(mend)] for mend in task.draft.mends), default=0)
        loss = LOSS_OF_A_NODE * task.draft.cost + LOSS_OF_A_ROUND[task.round]
        return task.score - loss - LOSS_OF_ALL_THE_WORK * spent

    def _work_on(self, draft: Draft, score: float, round_: int) -> None:
        if (key := (draft, len(self.bench.probes))) not in self._surveys:
            if not round_ and not self._is_new(draft):
                return
            self._surveys[key] = self.bench.survey(draft.tree)
        survey = self._surveys[key]
        self._take(draft, self._screened(survey, round_), survey, round_)
        if round_ + 1 < len(LOSS_OF_A_ROUND):
            if prompts.is_blocked(survey):
                score = survey.score - 0.5
            elif draft is self._start and round_ == 2:
                score = survey.score + 0.15
            self._queue.append(_Task(draft, score, round_ + 1))

    def _edits(self, survey: Survey, round_: int) -> Iterator[Edit]:
        """The likelier and the fewer they are, the earlier their round."""
        wrappings = partial(expressions.wrappings, survey, self._pieces, self._models.keywords)
        if round_ == 0:
            yield from prompts.prompted_edits(survey, self._models.defaults)
        elif round_ == 1:
            yield from expressions.small_edits(survey)
            yield from statements.rearrangements(survey)
            yield from wrappings(at_crashes=True)
        elif round_ == 2:
            yield from wrappings(at_crashes=False)
        else:
            yield from statements.insertions(survey, self._pieces)
            yield from expressions.replacements(survey, self._pieces)

    def _screened(self, survey: Survey, round_: int) -> list[tuple[Edit, float, int]]:
        edits, found = self._edits(survey, round_), list[tuple[Edit, float, int]]()
        while self.bench.work < self._work and (batch := list(islice(edits, EDITS_IN_A_SCHEMA))):
            found += self.bench.screen(survey, batch, is_lenient=not round_)
        return sorted(found, key=lambda each: -each[1])[: 6 * BEAM + self.bench.hopefuls]

    def _take(
        self, draft: Draft, found: list[tuple[Edit, float, int]], survey: Survey, round_: int
    ) -> None:
        children = [(draft.edited(e, ODDITY_OF_A_ROUND[round_]), s, b) for e, s, b in found]
        children.sort(key=_rank)
        hopefuls, kept, echoes = self.bench.hopefuls, 0, Counter[int]()
        for child, score, behaviour in children:
            if not self._has_room(child, 0) or (echoes and self.bench.work > 1.1 * WORK):
                continue
            echoes[behaviour] += 1
            is_hopeful = hopefuls > 0 and echoes[behaviour] + self._behaviours[behaviour] == 1
            if (score == 1 and echoes[behaviour] <= BEAM) or (is_hopeful and not self.best):
                hopefuls -= score < 1
                if self._passes(child.tree):
                    self._accept(child)
                    continue
            floor, promise = _appraised(child.mends[-1], score, survey)
            is_better = floor > 0.3 or score > survey.score + 0.003
            room = BEAM if is_better else 2 * (round_ == 1)
            if kept < room and echoes[behaviour] <= 2 + 5 * floor:
                kept += 1
                loss = LOSS_OF_AN_ECHO * self._behaviours[behaviour] + 0.1 * (not is_better)
                self._behaviours[behaviour] += 1
                self._queue.append(_Task(child, promise - loss, 0))

    def _accept(self, draft: Draft) -> None:
        for mend in draft.mends[:-1]:  # an edit may have seemed to help, and not be needed
            others = (each for each in draft.mends if each.edit is not mend.edit)
            shorter = self._start.replayed(others)
            if (
                shorter
                and ast.dump(shorter.tree) != ast.dump(draft.tree)
                and self._passes(shorter.tree)
            ):
                return self._accept(shorter)
        if not self._is_a_new_solution(draft):
            self.best = draft
            self._work = min(self._work, self.bench.work + WORK_FOR_A_SMALLER_ONE)
        return None

    def _is_a_new_solution(self, draft: Draft) -> bool:
        """Whether what was added outweighs the student's code, or leaves much of it idle."""
        survey, own = Survey(draft.tree), {vars(e).get("tag") for e in ast.walk(self._start.tree)}
        kept = sum(not site.block and site.node.tag in own for site in survey.sites)
        if sum(mend.added.total() for mend in draft.mends) > 2 * kept:
            return True
        if sum(m.added.total() for m in draft.mends if m.oddity) < 4 or not self.bench.probes:
            return False
        cuts = [
            e
            for e in statements.cuts(survey)
            if e.difference()[0].total() > IDLE_SHARE * self._nodes
        ]
        return any(score == 1 for _, score, _ in self.bench.screen(survey, cuts, is_lenient=True))

    def _has_room(self, draft: Draft, more: float) -> bool:
        is_small = draft.size <= max(ALWAYS_SMALL, SMALL_SHARE * self._nodes)
        return is_small and not (self.best and draft.cost + more >= self.best.cost)

    def _is_new(self, draft: Draft) -> bool:
        known = len(self._texts)
        self._texts.add(ast.dump(draft.tree))
        return len(self._texts) > known
