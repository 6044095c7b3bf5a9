"""A best-first search over drafts, on a budget of counted work."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from autograder.diagnosis.repair import expressions, prompts, statements
from autograder.diagnosis.repair.bench import Bench
from autograder.diagnosis.repair.drafts import Draft, Edit
from autograder.diagnosis.repair.grafts import grafts
from autograder.diagnosis.repair.models import Models
from autograder.diagnosis.repair.selection import Selection
from autograder.diagnosis.repair.survey import Survey
from autograder.diagnosis.repair.trials import NO_VALUE

WORK = 1_800_000
WORK_TO_SAVE_A_NODE = 30_000
"""Once there is a repair, the search for a smaller one gets this for each of its nodes."""
MOST_GRAFTS = 6
SINGLE_EDIT = 3
BEAM = 8
"""How many of one round's edits are kept."""

ODDITY_OF_A_ROUND = (0, 0.5, 2, 2.5)
LOSS_OF_A_ROUND = (0, 0.01, 0.05, 0.1)
LOSS_OF_A_NODE = 0.008
LOSS_OF_AN_ECHO = 0.04
LOSS_OF_WORK = 1e-6
"""These lower a draft's place in the queue. An echo is an earlier one that behaved the same."""


class _Task(NamedTuple):
    draft: Draft
    score: float
    round: int


def _rank(child: tuple[Draft, float, int]) -> tuple[bool, float]:
    draft, score, _ = child
    return score < 1, LOSS_OF_A_NODE * draft.cost - max(score, draft.edits[-1].floor)


def _appraised(draft: Draft, score: float, survey: Survey) -> tuple[float, float]:
    """The least that the last edit counts for, and what it counts for with this score.

    It is progress to get past a crash, or to read a variable that was never read.
    """
    edit, reads_more = draft.edits[-1], not survey.unread_variables.isdisjoint(draft.added)
    floor = max(
        edit.floor + 0.1 * reads_more, 0.4 * (edit.line in survey.crashes and score < NO_VALUE)
    )
    return floor, min(0.98, max(score + 0.15 * reads_more, floor + score / 10))


class Search:
    def __init__(self, bench: Bench, models: Models, selection: Selection, start: Draft) -> None:
        self._bench, self._models, self._selection, self._start = bench, models, selection, start
        self._work: float = WORK
        self._queue = [_Task(start, 2, 0)]
        self._spent = defaultdict[int, float](float)
        self._surveys: dict[tuple[Draft, int], Survey] = {}
        self._behaviours = Counter[int]()
        self._texts = set[str]()

    def run(self) -> None:
        """Single edits go first, then the nearest right versions, and then chains of edits."""
        self._work_while(lambda task: task.draft is self._start and task.round < 2)
        if self._selection.cost > SINGLE_EDIT:
            for tree in grafts(self._start.tree, self._models.versions)[:MOST_GRAFTS]:
                if self._bench.work < self._work:
                    self._offer(tree)
        self._work_while(lambda _: True)

    def _work_while(self, is_due: Callable[[_Task], bool]) -> None:
        while self._bench.work < self._work and (due := list(filter(is_due, self._queue))):
            task = max(due, key=self._promise)
            self._queue = [each for each in self._queue if each is not task]
            if self._has_room(task.draft, 1 + ODDITY_OF_A_ROUND[task.round]):
                before = self._bench.work
                self._work_on(*task)
                for edit in task.draft.edits:
                    self._spent[id(edit)] += self._bench.work - before

    def _offer(self, tree: ast.Module) -> None:
        self._selection.offer(tree)
        more = WORK_TO_SAVE_A_NODE * (self._selection.cost - 2)
        self._work = min(self._work, self._bench.work + more)

    def _promise(self, task: _Task) -> float:
        """An edit loses appeal as work is spent on what follows it, so that others get a turn."""
        spent = max((self._spent[id(edit)] for edit in task.draft.edits), default=0)
        loss = LOSS_OF_A_NODE * task.draft.cost + LOSS_OF_A_ROUND[task.round]
        return task.score - loss - LOSS_OF_WORK * spent

    def _survey(self, draft: Draft) -> Survey:
        if (key := (draft, len(self._bench.probes))) not in self._surveys:
            self._surveys[key] = self._bench.survey(draft.tree)
        return self._surveys[key]

    def _work_on(self, draft: Draft, score: float, round_: int) -> None:
        if not round_:
            if (text := ast.dump(draft.tree)) in self._texts:
                return
            self._texts.add(text)
        survey = self._survey(draft)
        self._take(draft, self._screened(survey, round_), survey, round_)
        if round_ + 1 < len(LOSS_OF_A_ROUND):
            if prompts.is_blocked(survey):
                score = survey.score - 0.5
            elif draft is self._start and round_ == 2:
                score = survey.score + 0.15
            self._queue.append(_Task(draft, score, round_ + 1))

    def _edits(self, survey: Survey, round_: int) -> Iterator[Edit]:
        """The likelier and the fewer they are, the earlier their round."""
        wrappings = partial(expressions.wrappings, survey, self._models.keywords)
        if round_ == 0:
            yield from prompts.prompted_edits(survey)
        elif round_ == 1:
            yield from expressions.small_edits(survey)
            yield from statements.rearrangements(survey)
            yield from wrappings(at_crashes=True)
        elif round_ == 2:
            yield from wrappings(at_crashes=False)
        else:
            yield from statements.insertions(survey)

    def _screened(self, survey: Survey, round_: int) -> list[tuple[Edit, float, int]]:
        edits, found = self._edits(survey, round_), list[tuple[Edit, float, int]]()
        bench = self._bench
        while bench.work < self._work and (batch := list(islice(edits, bench.edits_at_once))):
            found += bench.screen(survey, batch, is_lenient=not round_)
        return sorted(found, key=lambda each: -each[1])[: 6 * BEAM + bench.hopefuls]

    def _take(
        self, draft: Draft, found: list[tuple[Edit, float, int]], survey: Survey, round_: int
    ) -> None:
        children = [(draft.edited(e, ODDITY_OF_A_ROUND[round_]), s, b) for e, s, b in found]
        children.sort(key=_rank)
        hopefuls, kept, echoes = self._bench.hopefuls, 0, Counter[int]()
        for child, score, behaviour in children:
            if not self._has_room(child, 0) or (echoes and self._bench.work > 1.1 * WORK):
                continue
            echoes[behaviour] += 1
            is_hopeful = hopefuls > 0 and echoes[behaviour] + self._behaviours[behaviour] == 1
            if (score == 1 and echoes[behaviour] <= BEAM) or (
                is_hopeful and not self._selection.best
            ):
                hopefuls -= score < 1
                if self._selection.passes(child.tree):
                    self._offer(child.tree)
                    continue
            floor, promise = _appraised(child, score, survey)
            is_better = floor > 0.3 or score > survey.score + 0.003
            room = BEAM if is_better else 2 * (round_ == 1)
            if kept < room and echoes[behaviour] <= 2 + 5 * floor:
                kept += 1
                loss = LOSS_OF_AN_ECHO * self._behaviours[behaviour] + 0.1 * (not is_better)
                self._behaviours[behaviour] += 1
                self._queue.append(_Task(child, promise - loss, 0))

    def _has_room(self, draft: Draft, more: float) -> bool:
        return draft.size <= self._selection.room and draft.cost + more < self._selection.cost
