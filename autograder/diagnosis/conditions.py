"""What the failing calls have in common, and the others don't."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations, product
from typing import Any

import numpy as np

from autograder.diagnosis.evidence import NOISE, Call, Evidence, numbers
from autograder.diagnosis.guessing import FEWEST_WITNESSES, holds

CHANCE = 3e-3
"""How likely it may be that the failures all meet a condition by coincidence."""

SHARE = 0.7
"""How many of the calls that meet a condition must fail, if it is all that is said of a fault."""

Conditions = dict[str, Callable[[Any], Any]]

_BLUNT = "so look for rounding, a tolerance, or a small number that you add as a guard"
_OF_COUNTS: Conditions = {
    "{0} is 0, so look for a special case or a default that takes over there": lambda n: n == 0,
    "{0} is more than 1, so look at what one round hands on to the next": lambda n: n > 1,
    "{0} is 10 or more": lambda n: n >= 10,
    "{0} is from 1 to 9": lambda n: 0 < n < 10,
}
_OF_NUMBERS: Conditions = {
    "{0} is 0, so look for a special case or a default that takes over there": lambda x: x == 0,
    "{0} isn't 0, so look at the term that it is part of": lambda x: x != 0,
    "{0} isn't 1, so look at how you use it": lambda x: x != 1,
    "{0} isn't 2, so look at how you use it": lambda x: x != 2,
    "{0} isn't 0.5, so look at how you use it": lambda x: x != 0.5,
}
_OF_ARRAYS: Conditions = {
    "{0} is a single number and not an array": lambda x: np.ndim(x) == 0,
    "{0} is an array of several values": lambda x: x.size > 1 and x.ndim == 1,
    "{0} has just one row": lambda x: x.ndim == 2 and len(x) == 1,
    "{0} has more than one row, so look at how you combine the rows": lambda x: (
        x.ndim == 2 and len(x) > 1
    ),
    "{0} has more than 10 rows": lambda x: x.ndim == 2 and len(x) > 10,
    "{0} has more than 30 rows": lambda x: x.ndim == 2 and len(x) > 30,
    "{0} has more than one column": lambda x: x.shape[1] > 1,
    "{0} has more than two columns": lambda x: x.shape[1] > 2,
    "{0} isn't square, so look for a step that needs as many rows as columns": lambda x: (
        x.shape[0] != x.shape[1]
    ),
    "{0} is square, so look for a place where you tell rows from columns by their number": (
        lambda x: x.shape[0] == x.shape[1]
    ),
    "{0} has fewer rows than columns": lambda x: x.shape[0] < x.shape[1],
    "{0} has no more rows than columns": lambda x: x.shape[0] <= x.shape[1],
    "{0} has just one entry": lambda x: x.shape == (1,),
    "{0} has fewer than three entries": lambda x: x.ndim == 1 and len(x) < 3,
    "all the values in {0} are the same": lambda x: len(x) and (x == x[0]).all(),
    "the sum of {0} flaws 1 by a rounding error": lambda x: 0 < abs(sum(x) - 1) < 1e-9,
    "{0} has dependent columns": lambda x: np.linalg.matrix_rank(x) < x.shape[1],
    "the columns of {0} are small or nearly dependent, so that a determinant is tiny": lambda x: (
        np.linalg.det(x.T @ x) < 1e-5
    ),
    "{0} holds a negative value": lambda x: np.ndim(x) < 2 and np.min(x) < 0,
    "{0} holds a 0, so look at what you do with one": lambda x: np.any(x == 0),
    "{0} holds large values": lambda x: np.abs(x).max() > 15,
    f"{{0}} holds only tiny values, {_BLUNT}": lambda x: np.abs(x).max() < 0.01,
    f"{{0}} holds a tiny value, {_BLUNT}": lambda x: np.abs(x[x != 0]).min() < 1e-6,
    "the values in {0} aren't just 0, 1, 2 and so on": lambda x: (
        x.dtype.kind == "i" and len(set(x)) > 1 and set(x) != set(range(len(set(x))))
    ),
    "the values in {0} aren't in rising order": lambda x: (
        np.asarray(x).dtype.kind == "i" and (np.diff(x) < 0).any()
    ),
}
_OF_TWO: Conditions = {
    "{0} isn't a multiple of {1}": lambda two: (
        type(two[0]) is type(two[1]) is int and two[0] % two[1]
    ),
    "{0} equals {1} in some entry": lambda two: (
        two[0].shape == two[1].shape and np.any(two[0] == two[1])
    ),
    "{0} @ {1} holds values far from 0, beyond ±36": (
        lambda two: two[0].ndim == 2 and np.abs(two[0] @ two[1]).max() > 36
    ),
}
_OF_ENTRIES: Conditions = {
    "is exactly 0": lambda x: x == 0,
    "is negative": lambda x: x < 0,
    "is positive": lambda x: x > 0,
    "is 0 or less": lambda x: x <= 0,
    "is far below 0": lambda x: x < -5,
    "is far above 0": lambda x: x > 5,
    "is far from 0": lambda x: abs(x) > 5,
}
_OF_PAIRS: Conditions = {
    "{0} and {1} are both 0": lambda pair: (pair[0] == 0) & (pair[1] == 0),
    "{0} equals {1}": lambda pair: pair[0] == pair[1],
    "{0} is less than {1}": lambda pair: pair[0] < pair[1],
    "{0} is less than −{1}": lambda pair: pair[0] < -pair[1],
    "{0} lies between −{1} and {1}": lambda pair: abs(pair[0]) <= pair[1],
    "{0} lies beyond ±{1}": lambda pair: abs(pair[0]) > pair[1],
}


def only_when(failing: list[Call], evidence: Evidence) -> str:
    """A sentence to follow the words for a fault, if these calls meet a condition."""
    if failing == evidence.wrong and (words := condition_of_entries(evidence)):
        return f" This happens only where {words}."
    words = _condition_of(failing, evidence, share=0.4).partition(", so look")[0]
    return f" This happens only when {words}." if words else ""


def _condition_of(failing: list[Call], evidence: Evidence, share: float = SHARE) -> str:
    """The condition that best tells these calls from the rest, such as "`steps` is 0", if any."""
    scores, total = {}, len(evidence.calls)
    for words, test in _of_calls(evidence):
        if all(holds(test, call) for call in failing):
            meeting = sum(holds(test, call) for call in evidence.calls)
            scores[words] = _chance(len(failing), meeting, total, share)
    return _least_likely(scores)


def condition_of_values(evidence: Evidence) -> str:
    """Nearly any function is right where there is nothing to do, so such calls tell nothing."""

    def is_idle(call: Call) -> bool:
        right = replace(call, actual=call.expected)
        return not call.is_wrong and (
            not right.size or not min(map(right.gap, call.args), default=1)
        )

    # Checks differ in all sorts of ways, so only a contrast within one counts.
    failed = {call.place[0] for call in evidence.wrong}
    calls = [call for call in evidence.calls if call.place[0] in failed and not is_idle(call)]
    return _condition_of(evidence.wrong, evidence.only(calls))


def _chance(failing: int, meeting: int, total: int, share: float = SHARE) -> float:
    """The logarithm of the chance that all the failures are among those that meet a condition."""
    if failing == meeting <= total - FEWEST_WITNESSES:
        return -math.inf
    if failing < share * meeting:
        return 0.0  # what often goes right under the condition isn't explained by it
    return sum(math.log((meeting - n) / (total - n)) for n in range(failing))


def _least_likely(scores: dict[str, float]) -> str:
    best = min(scores, key=scores.__getitem__, default="")
    return best if best and scores[best] < math.log(CHANCE) else ""


def _of_calls(evidence: Evidence) -> Iterator[tuple[str, Callable[[Call], Any]]]:
    for index, name, value in evidence.parameters:
        tests = (_OF_NUMBERS if isinstance(value, float) else {}) | _OF_ARRAYS
        for words, test in (_OF_COUNTS if (index, name) in evidence.counts else tests).items():
            yield words.format(name), partial(_of_argument, index, test)
    for (i, name, _), (j, other, _) in permutations(evidence.parameters, 2):
        for words, test in _OF_TWO.items():
            yield words.format(name, other), partial(_of_argument, [i, j], test)
    for index, name, _ in evidence.parameters:
        if all(holds(partial(_is_shaped_like, index), call) for call in evidence.calls):
            yield f"the right answer is {name} unchanged", partial(_is_returned, index)


def _of_argument(index: int | list[int], test: Callable[[Any], Any], call: Call) -> Any:
    return test(call.args[index] if isinstance(index, int) else [call.args[i] for i in index])


def _is_shaped_like(index: int, call: Call) -> bool:
    return bool(call.args[index].shape == call.expected.shape)


def _is_returned(index: int, call: Call) -> bool:
    return np.array_equal(call.args[index], call.expected)


def condition_of_entries(evidence: Evidence) -> str:
    """For a function that works element by element: where its entries are wrong."""
    calls = evidence.calls
    if not all(holds(_is_elementwise, call) for call in calls):
        return ""
    wrong = np.concatenate([np.ravel(_wrong_entries(call)) for call in calls])
    columns, tests = {}, dict[str, Any]()
    for index, name, _ in evidence.parameters[: min(len(call.args) for call in calls)]:
        spread = [np.broadcast_to(np.squeeze(call.args[index]), call.want.shape) for call in calls]
        columns[name] = np.concatenate(spread, axis=None)
        tests |= {f"{name} {words}": test(columns[name]) for words, test in _OF_ENTRIES.items()}
    for (words, test), names in product(_OF_PAIRS.items(), permutations(columns, 2)):
        tests[words.format(*names)] = test([columns[name] for name in names])
    return _least_likely(
        {
            words: _chance(int(wrong.sum()), int(meets.sum()), len(wrong))
            for words, meets in tests.items()
            if meets[wrong].all() and meets.mean() < 0.8
        }
    )


def _wrong_entries(call: Call) -> Any:
    scale = np.abs(call.want).max(initial=0) + call.floor
    return ~(np.abs(call.got - call.want) <= NOISE * scale)


def _is_elementwise(call: Call) -> bool:
    shapes = {np.squeeze(each).shape for each in call.args}
    is_numeric = all(numbers(each) is not None for each in call.args)
    return is_numeric and call.got.shape == call.want.shape and shapes <= {(), call.want.shape}
