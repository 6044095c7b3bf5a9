"""Faults that give no one answer to predict, but can be told by trying the solution nearby."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations, product
from typing import Any

import numpy as np

from autograder.diagnosis.arguments import Solve, row_groups
from autograder.diagnosis.evidence import CLEAR, NEAR_ZERO, NOISE, Call, Evidence
from autograder.diagnosis.factors import sizes_in
from autograder.diagnosis.guessing import FEWEST_WITNESSES, Guess, holds
from autograder.grading.result import Diagnosis

NUDGE = 1e-9
MOST_SHUFFLED = 6
MOST_DRAWN = 3
MOST_RETRACED = 8


def wrong_at_ties(evidence: Evidence, solve: Solve) -> Diagnosis | None:
    """A tie is where the least nudge to an argument makes the right answer jump."""

    def is_tie(call: Call) -> bool:
        right = replace(call, actual=call.expected, floor=NEAR_ZERO)
        return any(right.gap(solve(args)) > CLEAR for args in _nudged(call.args))

    def is_no_tie(call: Call) -> bool:
        return not is_tie(call)

    others = filter(partial(holds, is_no_tie), evidence.right)
    if all(holds(is_tie, c) for c in evidence.wrong) and all(next(others, 0) for _ in range(10)):
        return Diagnosis(
            "ties",
            "It is wrong only where two values that are compared are equal, or very nearly so. "
            "Reread what the task asks for at a tie, and compare without rounding or a tolerance.",
        )
    return None


def fits_where_steady(guess: Guess, evidence: Evidence) -> bool:
    """Where a mistake fails or gives noise, as with a singular matrix, its spellings differ."""

    def is_steady(call: Call) -> bool:
        own = replace(call, actual=guess.answer(call))
        nearby = (replace(call, seen=replace(call.seen, args=args)) for args in _nudged(call.args))
        return not own.is_broken and all(own.gap(guess.answer(each)) < CLEAR for each in nearby)

    def fits(call: Call) -> bool:
        return call.gap(guess.answer(call)) <= min(CLEAR, max(NOISE, call.error / 1000))

    if not any(map(fits, [evidence.probe, evidence.wrong[-1]])):
        return False
    witnesses = 0
    for call in [*evidence.wrong, *evidence.right]:
        if fits(call):
            witnesses += call.is_wrong and not call.is_broken
        elif is_steady(call):
            return False
    return witnesses >= max(FEWEST_WITNESSES, len(evidence.wrong) / 3)


def _nudged(args: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    for index, value in enumerate(args):
        if isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f":
            slope = np.sqrt(np.arange(2, np.size(value) + 2)).reshape(np.shape(value))
            step = NUDGE * slope * (np.abs(value).max() or 1)
            for nudge in (step, -step):
                yield (*args[:index], value + nudge, *args[index + 1 :])


def stopping_early(evidence: Evidence, solve: Solve) -> Diagnosis | None:
    def stops_early(index: int, call: Call) -> bool:
        before, count, after = call.args[:index], call.args[index], call.args[index + 1 :]
        right = replace(call, actual=call.expected)

        def answer(rounds: int) -> Any:
            return solve((*before, rounds, *after))

        def guesses() -> Iterator[int]:
            """The first few, and then the one that is as far from the end as what came back."""
            yield from range(min(count, 12))
            far = right.gap(call.actual) * (1 + 1e-6)
            yield bisect_left(range(count), True, key=lambda n: right.gap(answer(n)) <= far)

        return any(call.gap(answer(n)) <= min(NOISE, call.error / 1000) for n in guesses())

    calls = sorted(evidence.wrong, key=lambda call: call.error < CLEAR)[:MOST_RETRACED]
    for index, name in evidence.counts:
        if all(holds(partial(stops_early, index), call) for call in calls):
            return Diagnosis(
                f"stops_early:{name}",
                f"Its wrong answers are the right ones for a smaller {name}. Does a test end your "
                "loop early, or do you return an earlier round's result in place of the last?",
            )
    return None


def wrong_start(evidence: Evidence, solve: Solve) -> Diagnosis | None:
    for index, name in evidence.counts:
        idle = [call for call in evidence.calls if call.args[index : index + 1] == (0,)]
        if FEWEST_WITNESSES <= len(idle) < len(evidence.wrong) and all(
            call.is_wrong for call in idle
        ):
            message = f"It is wrong even when {name} is 0, so look at what you start from."
            return Diagnosis(f"start:{name}", message)
    return None


def shuffling(evidence: Evidence, solve: Solve) -> Diagnosis | None:
    """Each round may have an order of its own, so only single rounds can be retraced."""

    def is_shuffled(positions: list[int], call: Call) -> bool:
        def reordered(order: list[int]) -> tuple[Any, ...]:
            return tuple(a[order] if i in positions else a for i, a in enumerate(call.args))

        rows = range(len(call.args[positions[0]]))
        orders = permutations(rows) if len(rows) > MOST_DRAWN else product(rows, repeat=len(rows))
        return any(call.gap(solve(reordered(list(order)))) <= NOISE for order in orders)

    def is_traceable(positions: list[int], call: Call) -> bool:
        is_one_round = all(call.args[index] == 1 for index, _ in evidence.counts)
        return is_one_round and len(call.args[positions[0]]) <= MOST_SHUFFLED

    for positions, names, _ in row_groups(evidence) if evidence.counts else ():
        calls = list(filter(partial(holds, partial(is_traceable, positions)), evidence.wrong))
        calls = sorted(calls, key=lambda call: len(call.args[positions[0]]))[:MOST_RETRACED]
        is_enough = len(calls) > 1 or not all(call.is_round for call in calls)
        if is_enough and all(holds(partial(is_shuffled, positions), call) for call in calls):
            message = f"It doesn't take the rows of {names} one by one in the order they come in."
            return Diagnosis(
                f"shuffled:{names}", f"{message} Do you shuffle them, or draw at random?"
            )
    return None


def remembering(evidence: Evidence) -> Diagnosis | None:
    """Its answers keep growing, end in running totals or means, or belong to other calls."""

    def grows(calls: list[Call]) -> bool:
        return all(b.got.size >= a.got.size + b.want.size / 2 for a, b in pairwise(calls)) and all(
            np.isclose(call.got.flat[-1], call.want.flat[-1]) for call in calls
        )

    def adds_up(size: Callable[[Call], int], calls: list[Call]) -> bool:
        got, want, sizes = np.transpose([(c.got.flat[-1], c.want.flat[-1], size(c)) for c in calls])
        totals = np.cumsum(want * sizes)
        fits = (np.allclose(got, totals / each) for each in (sizes, np.cumsum(sizes)))
        return any(fits) and int(np.sum(~np.isclose(got, want))) >= FEWEST_WITNESSES

    def repeats(calls: list[Call]) -> bool:
        given = {call.got.tobytes() for call in evidence.right if not call.is_round}
        stale = [call.got.tobytes() in given for call in calls]
        return sum(stale) > max(FEWEST_WITNESSES, len(calls) / 2)

    first, sizes = evidence.calls[:20], [lambda _: 1, *sizes_in(evidence).values()]
    is_total = any(holds(partial(adds_up, size), first) for size in sizes)
    if is_total or holds(grows, first) or holds(repeats, evidence.wrong):
        return Diagnosis(
            "remembers",
            "Its answers carry over results from earlier calls. Look for a global variable, or a "
            "list as a default value, and start afresh in each call.",
        )
    return None


def disorder(evidence: Evidence, solve: Solve) -> Diagnosis | None:
    def is_reordered(call: Call) -> bool:
        return np.allclose(np.sort(call.got, None), np.sort(call.want, None), rtol=NOISE, atol=0)

    if len(evidence.wrong) >= FEWEST_WITNESSES and all(
        holds(is_reordered, c) for c in evidence.wrong
    ):
        return Diagnosis("disorder", "Your answer has the right values, but in another order.")
    return None


HABITS = (wrong_at_ties, stopping_early, shuffling, disorder, wrong_start)
