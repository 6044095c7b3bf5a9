"""Guesses that the function gives the right answer to other arguments than it was given."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from autograder.grading.diagnosis.evidence import Call, Evidence
from autograder.grading.diagnosis.factors import Factor, constant_factor, product, size_factors
from autograder.grading.diagnosis.guessing import Guess

Solve = Callable[[tuple[Any, ...]], Any]
Changes = dict[str, tuple[str, Callable[[Any], Any]]]
"""For each kind, its message, in which {0} is the argument's name, and the change."""

_AS_IF = "Your answers are the right ones for "

_OF_COUNTS: Changes = {
    "one_less": (
        _AS_IF + "{0} − 1: one too few. Check where your loop or count starts and stops.",
        lambda n: max(n - 1, 0),
    ),
    "one_more": (
        _AS_IF + "{0} + 1: one too many. Check where your loop or count starts and stops.",
        lambda n: n + 1,
    ),
    "once": (
        "It acts as if {0} were 1 whenever it is more. Does your loop return in its first round, or start afresh in each?",
        lambda n: min(n, 1),
    ),
    "at_least_once": (
        "It acts as if {0} were 1 when it is 0. Then nothing should be done.",
        lambda n: max(n, 1),
    ),
    "twice": (
        _AS_IF + "twice as large a {0}. Is the work done twice in each round?",
        lambda n: 2 * n,
    ),
    "half": (_AS_IF + "half as large a {0}.", lambda n: n // 2),
}
_OF_NUMBERS: Changes = {
    "absolute": (_AS_IF + "the absolute value of {0}: its sign gets lost.", np.abs),
    "squared": (_AS_IF + "{0} squared. Is it applied twice, or inside a square?", np.square),
    "root": (_AS_IF + "the square root of {0}.", np.sqrt),
    "reciprocal": (
        _AS_IF + "1/{0}. Do you divide where you should multiply, or the reverse?",
        lambda x: 1 / x,
    ),
    "complement": (_AS_IF + "1 − {0}: its two sides are the wrong way round.", lambda x: 1 - x),
    "truncated": (
        _AS_IF + "{0} cut off to whole numbers. Does it pass through `int` or an integer array?",
        np.trunc,
    ),
    "rounded": (_AS_IF + "{0} rounded to whole numbers.", np.round),
}
_OF_ARRAYS: Changes = {
    "zeros": ("It ignores the values in {0}, and acts as if they were all 0.", np.zeros_like),
    "ones": ("It ignores the values in {0}, and acts as if they were all 1.", np.ones_like),
    "uniform": (
        "It ignores the values in {0}, and gives every entry the same share.",
        lambda x: np.full(x.shape, 1 / len(x)),
    ),
    "signed": (
        "It treats the 0s in {0} as −1. Check which two values {0} holds here.",
        lambda x: np.where(x == 0, -1, x),
    ),
    "unsigned": (
        "It treats the −1s in {0} as 0. Check which two values {0} holds here.",
        lambda x: np.where(x == -1, 0, x),
    ),
    "first_left_out": (
        "It leaves out the first {1} of {0}, as if that were 0.",
        lambda x: x * (np.arange(x.shape[-1]) > 0),
    ),
    "last_left_out": (
        "It leaves out the last {1} of {0}, as if that were 0.",
        lambda x: x * (np.arange(x.shape[-1])[::-1] > 0),
    ),
    "first_two": (
        "It uses only the first two {2} of {0}, but there may be more.",
        lambda x: x * (np.arange(x.shape[-1]) < 2),
    ),
    "first_twice": (
        "It counts the first {1} of {0} twice.",
        lambda x: x * (1 + (np.arange(x.shape[-1]) == 0)),
    ),
    "reversed": ("It takes the {2} of {0} in reverse order.", lambda x: x[..., ::-1]),
    "last_first": (
        "It gives the last {1} of {0} the role that belongs to the first.",
        lambda x: np.roll(x, 1, -1),
    ),
    "first_last": (
        "It gives the first {1} of {0} the role that belongs to the last.",
        lambda x: np.roll(x, -1, -1),
    ),
    "sorted": ("It sorts {0}, whose order matters.", np.sort),
    "centred": (
        _AS_IF + "{0} with its mean taken off. Use it as it is given.",
        lambda x: x - x.mean(0) * (x.std(0) > 0),
    ),
    "standardised": (
        _AS_IF + "a standardised {0}. Use it as it is given.",
        lambda x: np.where(x.std(0) > 0, (x - x.mean(0)) / x.std(0), x),
    ),
    "extra_ones": (
        "It puts a column of ones in front of {0}. Use {0} as it is given.",
        lambda x: np.insert(x, 0, 1, axis=1),
    ),
}
_OF_LISTS: Changes = {
    "no_last": (
        "It leaves out the last {1} of {0}. Check where your loop or slice stops.",
        lambda x: x[:-1],
    ),
    "no_first": (
        "It leaves out the first {1} of {0}. Check where your loop or slice starts.",
        lambda x: x[1:],
    ),
    "only_first": (
        "It uses only the first {1} of {0}. Is a `return` inside your loop?",
        lambda x: x[:1],
    ),
    "only_last": (
        "It uses only the last {1} of {0}. Is a result overwritten in your loop, or a line indented too little?",
        lambda x: x[-1:],
    ),
    "backwards": (
        "It goes through {0} backwards, or keeps the last of equals where the first is asked for.",
        lambda x: x[::-1],
    ),
}
_USUAL_VALUES = (0, 1, 2, 0.5, 0.1, 0.01, 0.001, 3, 5, 10, 100, 1000)


def changed_arguments(evidence: Evidence, solve: Solve) -> Iterator[Guess]:
    def guess(kind: str, message: str, changes: Callable[[Call], dict[int, Any]]) -> Guess:
        def compute(call: Call) -> Any:
            changed = changes(call)
            return solve(tuple(changed.get(i, value) for i, value in enumerate(call.args)))

        return Guess(kind, message, compute)

    for family in (_counts, _ignored, _scaled, _swapped, _rows, _others):
        yield from (guess(*each) for each in family(evidence))


Family = Iterator[tuple[str, str, Callable[[Call], dict[int, Any]]]]


def _apply(positions: list[int], change: Callable[[Any], Any], call: Call) -> dict[int, Any]:
    return {index: change(call.args[index]) for index in positions if index < len(call.args)}


def _table(changes: Changes, positions: list[int], name: str, *nouns: str) -> Family:
    for kind, (message, change) in changes.items():
        yield f"{kind}:{name}", message.format(name, *nouns), partial(_apply, positions, change)


def _counts(evidence: Evidence) -> Family:
    for index, name, value in evidence.parameters:
        if isinstance(value, int | np.integer):
            yield from _table(_OF_COUNTS, [index], name)


def _ignored(evidence: Evidence) -> Family:
    for index, name, value in evidence.parameters:
        for usual in _USUAL_VALUES if isinstance(value, int | float | np.number) else ():
            message = f"It ignores {name}, and always acts as if that were {usual}."
            yield f"ignored:{name}", message, partial(_apply, [index], partial(_constant, usual))


def _constant(value: float, _: Any) -> float:
    return value


def _scaled(evidence: Evidence) -> Family:
    """A number is scaled before an array, since it is likelier to be what was meant."""
    constants = [constant_factor(each) for each in (-1, 2, 0.5)]
    sizes = list(size_factors(evidence))
    pairs = [product(size, constant) for size in sizes[:3] for constant in constants]
    rare = [constant_factor(each) for each in (4, 0.25, -2, -0.5)]
    for index, name, value in evidence.parameters:
        for factor in [*constants, *sizes, *pairs, *rare] if isinstance(value, float) else ():
            message = (
                f"{_AS_IF}{name} {factor.words}. The cause may lie in {name} itself or in any "
                f"term that it works with. {factor.advice}"
            )
            yield f"scaled:{name} {factor.words}", message, partial(_scale, index, factor)
    for index, name, value in evidence.parameters:
        for factor in constants if isinstance(value, np.ndarray) else ():
            message = (
                f"{_AS_IF}{name} {factor.words}. The cause may lie in any term that {name} is "
                f"part of. {factor.advice}"
            )
            yield f"scaled:{name} {factor.words}", message, partial(_scale, index, factor)


def _scale(index: int, factor: Factor, call: Call) -> dict[int, Any]:
    return _apply([index], lambda value: value * factor.of(call), call)


def _swapped(evidence: Evidence) -> Family:
    for (i, name, value), (j, other_name, other) in combinations(evidence.parameters, 2):
        if type(value) is type(other) and getattr(value, "shape", 0) == getattr(other, "shape", 0):
            message = f"It gives {name} the role of {other_name}, and the other way round."
            yield f"swapped:{name} {other_name}", message, partial(_copy, {i: j, j: i})
            for used, unused, sources in ((name, other_name, {j: i}), (other_name, name, {i: j})):
                message = f"It uses {used} where {unused} belongs, and so ignores {unused}."
                yield f"in_place:{used} {unused}", message, partial(_copy, sources)


def _copy(sources: dict[int, int], call: Call) -> dict[int, Any]:
    return {target: call.args[source] for target, source in sources.items()}


def _rows(evidence: Evidence) -> Family:
    """Arguments that always have the same length go together, row by row."""
    groups: dict[tuple[int, ...], list[tuple[int, str, Any]]] = {}
    for index, name, value in evidence.parameters:
        if isinstance(value, np.ndarray | list):
            lengths = tuple(_length(call.args[index : index + 1]) for call in evidence.calls)
            groups.setdefault(lengths, []).append((index, name, value))
    for group in groups.values():
        positions, names = [each[0] for each in group], " and ".join(each[1] for each in group)
        noun = "row" if getattr(group[0][2], "ndim", 1) > 1 else "entry"
        yield from _table(_OF_LISTS, positions, names, noun)
        if len(group) == 2:
            message = (
                f"It pairs every {noun} of {group[0][1]} with every entry of {group[1][1]}, not "
                "just with its own. That happens when a column of shape (n, 1) meets an array of "
                "shape (n,): they broadcast to (n, n)."
            )
            yield f"broadcast:{names}", message, partial(_all_pairs, *positions)


def _length(values: tuple[Any, ...]) -> int:
    return len(values[0]) if values and isinstance(values[0], np.ndarray | list) else -1


def _all_pairs(first: int, second: int, call: Call) -> dict[int, Any]:
    rows, others = call.args[first], call.args[second]
    return {first: np.repeat(rows, len(rows), axis=0), second: np.tile(others, len(rows))}


def _others(evidence: Evidence) -> Family:
    arrays = [each for each in evidence.parameters if isinstance(each[2], np.ndarray)]
    for index, name, value in sorted(arrays, key=lambda each: each[2].ndim):
        nouns = ("column", "columns") if value.ndim > 1 else ("entry", "entries")
        yield from _table(_OF_ARRAYS, [index], name, *nouns)
    for index, name, value in evidence.parameters:
        if isinstance(value, float | np.ndarray):
            yield from _table(_OF_NUMBERS, [index], name)
