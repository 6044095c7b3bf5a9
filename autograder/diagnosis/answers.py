"""Guesses that the function gives the right answer with something done to it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder.diagnosis.evidence import Call, Evidence
from autograder.diagnosis.guessing import Guess, holds
from autograder.values import show

_CHANGES: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "complement": (
        "is 1 minus the right one: the two sides are the wrong way round",
        lambda e: 1 - e,
    ),
    "signed": (
        "has −1 where the right one has 0. Check which two values are asked for",
        lambda e: np.where(e == 0, -1, e),
    ),
    "stretched": (
        "is twice the right one, minus 1. Check the range that is asked for",
        lambda e: 2 * e - 1,
    ),
    "unsigned": (
        "has 0 where the right one has −1. Check which two values are asked for",
        lambda e: np.where(e == -1, 0, e),
    ),
    "absolute": ("is the absolute value of the right one: the sign gets lost", np.abs),
    "clipped": ("is 0 wherever the right one is negative", lambda e: np.maximum(e, 0)),
    "root": (
        "is the square root of the right one. Is there a root too many, as in a norm?",
        np.sqrt,
    ),
    "square": (
        "is the square of the right one. Is there a square too many, or a root too few?",
        np.square,
    ),
    "reciprocal": ("is 1 over the right one. Is a fraction upside down?", lambda e: 1 / e),
    "logarithm": ("is the logarithm of the right one", np.log),
    "exponential": ("is e to the power of the right one", np.exp),
    "reversed": (
        "has the right values in reverse order. Check which comes first",
        lambda e: e[::-1] if e.ndim else e,
    ),
    "first_last": (
        "has the right values, but the one that belongs first comes last",
        lambda e: np.roll(e, -1, -1),
    ),
    "sorted": (
        "has the right values, but sorted. Keep them in their order",
        lambda e: np.sort(e) if e.ndim else e,
    ),
    "transposed": ("is the transpose of the right one: rows and columns are swapped", np.transpose),
    "flattened": (
        "has the right values in one flat row, where a matrix is asked for",
        lambda e: e.ravel(),
    ),
    "truncated": (
        "is the right one cut off to whole numbers. Does it pass through `int`, `//` or an "
        "integer array?",
        np.trunc,
    ),
    "floored": ("is the right one rounded down. Do you use `//` in place of `/`?", np.floor),
    "sign": ("is only the sign of the right one", np.sign),
    "positive": (
        "only says whether the right value is above 0, where the value is asked for",
        lambda e: e > 0,
    ),
    "not_negative": (
        "only says whether the right value is at least 0, where the value is asked for",
        lambda e: e >= 0,
    ),
    "rounded": ("is the right one rounded to whole numbers. Don't round", np.round),
    "thresholded": ("only says whether the right value is at least 0.5", lambda e: e >= 0.5),
    "summed": ("is the sum of the right values. Return them all, without adding them up", np.sum),
    "averaged": ("is the mean of the right values. Return them all, without averaging", np.mean),
    "largest": ("is only the largest of the right values. Return them all", np.max),
    "smallest": ("is only the smallest of the right values. Return them all", np.min),
    "running_sum": ("holds running totals of the right values. Is a sum never reset?", np.cumsum),
    "normalised": ("is the right one scaled to length 1", lambda e: e / (np.linalg.norm(e) or 1)),
    "shares": ("is the right one scaled to add up to 1", lambda e: e / e.sum()),
    "only_first": (
        "is only the first entry of the right one. Are the others never worked out, or is a "
        "`return` inside a loop?",
        lambda e: np.atleast_1d(e)[0],
    ),
    "only_last": (
        "is only the last entry of the right one. Are the others overwritten, or left out?",
        lambda e: np.atleast_1d(e)[-1],
    ),
    "no_first": (
        "lacks the first entry of the right one. Check where you start",
        lambda e: np.atleast_1d(e)[1:],
    ),
    "no_last": (
        "lacks the last entry of the right one. Check where you stop",
        lambda e: np.atleast_1d(e)[:-1],
    ),
    "positions": (
        "holds the positions of the right values that aren't 0. Return the values themselves",
        np.flatnonzero,
    ),
    "no_first_column": ("lacks the first column of the right one", lambda e: e[..., 1:]),
}
_TERMS: dict[str, Callable[[Any], Any]] = {
    "{}": np.asarray,
    "the sum of the squares of {}": lambda x: np.sum(x * x),
}


def right_answer() -> Guess:
    return Guess("", "", lambda call: call.want)


def _guess(kind: str, words: str, compute: Callable[[Call], Any]) -> Guess:
    stop = "" if words.endswith("?") else "."
    return Guess(kind, f"Your answer {words}{stop}", compute)


def _changed(change: Callable[[Any], Any], call: Call) -> Any:
    return change(call.want)


def unrelated_answers(evidence: Evidence) -> Iterator[Guess]:
    """Answers that need no work. Subtler guesses may behave alike, and would mislead."""
    probe = evidence.probe
    for index, name, _ in evidence.parameters:
        yield _guess(
            f"returns:{name}",
            f"is always {name} just as it came in. Is the result of your work stored and returned?",
            partial(_argument, index),
        )
    if probe.got is not None and probe.got.size:
        value = probe.got.flat[0]
        words = f"is always {show(value)}. Is a result never stored, or a test always the same?"
        yield _guess(
            "constant", words, lambda c: np.full_like(c.want, value) if c.got.ndim else value
        )


def changed_answers(evidence: Evidence) -> Iterator[Guess]:
    for kind, (words, change) in _CHANGES.items():
        yield _guess(kind, words, partial(_changed, change))
    probe = evidence.probe
    if probe.got is not None and np.shape(probe.got) == np.shape(probe.want) and probe.got.size:
        offset = np.mean(probe.got - probe.want)
        words = f"is always too {'large' if offset > 0 else 'small'} by {abs(offset):.4g}"
        advice = ". Check your brackets, and where your counting starts" if abs(offset) == 1 else ""
        yield _guess(f"offset:{offset:.4g}", words + advice, lambda call: call.want + offset)
        yield from _cut_short(evidence)


def _cut_short(evidence: Evidence) -> Iterator[Guess]:
    """By the digits, the range or the length that the answers keep to."""
    got = evidence.probe.got
    for places in range(1, 7):
        if all(holds(partial(_is_rounded, places), c) for c in [evidence.probe, *evidence.calls]):
            words = f"is the right one rounded to {places} decimal place{'s' * (places != 1)}"
            rounded = partial(_changed, partial(np.round, decimals=places))
            yield _guess("rounded", f"{words}. Return it unrounded", rounded)
    values = np.concatenate([c.got for c in evidence.wrong if c.got is not None], axis=None)
    low, high = values.min(), values.max()
    for words, bounds in {
        f"above {high:.4g}": (None, high),
        f"below {low:.4g}": (low, None),
        f"outside {low:.4g} to {high:.4g}": (low, high),
    }.items():
        words = f"is the right one, but clipped where that is {words}. Return it unclipped"
        yield _guess("capped", words, partial(_clipped, bounds))
    words = "is the right one, but with small values set to 0. Leave them as they are"
    yield _guess("zeroed", words, lambda c: c.want * ((c.got != 0) | (abs(c.want) > 0.1)))
    length = np.linalg.norm(got)
    words = f"is the right one, but scaled down where it is longer than {length:.4g}. Don't clip it"
    yield _guess("capped", words, lambda c: c.want / max(1, np.linalg.norm(c.want) / length))


def _is_rounded(places: int, call: Call) -> bool:
    return call.gap(call.got.round(places)) < 1e-12


def _clipped(bounds: tuple[Any, Any], call: Call) -> Any:
    return np.clip(call.want, *bounds)


def mixed_with_arguments(evidence: Evidence) -> Iterator[Guess]:
    for index, name, value in evidence.parameters:
        if isinstance(value, np.ndarray | list | float):
            yield from _with_argument(index, name)
        if isinstance(value, np.ndarray):
            yield from _with_a_multiple(index, name, evidence.probe)


def _with_a_multiple(index: int, name: str, probe: Call) -> Iterator[Guess]:
    def plus(term: Callable[[Any], Any], share: float, call: Call) -> Any:
        return call.want + share * term(call.args[index])

    for words, term in _TERMS.items():
        if (
            holds(lambda c: c.got.shape == c.want.shape, probe)
            and np.shape(value := term(probe.args[index])) == probe.got.shape
        ):
            share = np.vdot(probe.got - probe.want, value) / np.vdot(value, value)
            words = f"is the right one plus {share:.4g} times {words.format(name)}"
            advice = "there is a term too many or too few"
            yield _guess(f"plus_some:{name}", f"{words}: {advice}", partial(plus, term, share))


def _argument(index: int, call: Call) -> Any:
    return call.args[index]


def _with_argument(index: int, name: str) -> Iterator[Guess]:
    argument = partial(_argument, index)
    yield _guess(
        f"index_for_value:{name}",
        f"is the position in {name} of the right one. Return the value at that position",
        lambda call: [list(argument(call)).index(each) for each in np.ravel(call.expected)],
    )
    yield _guess(
        f"index_for_value:{name}",
        f"is the position in {name} of the right one, counted from 1. Return the value there",
        lambda call: [list(argument(call)).index(each) + 1 for each in np.ravel(call.expected)],
    )
    yield _guess(
        f"value_for_index:{name}",
        f"is the entry of {name} at the right position. Return the position itself",
        lambda call: argument(call)[call.expected],
    )
    yield _guess(
        f"minus:{name}",
        f"is the right one minus {name}. Do you return only the change to {name}?",
        lambda call: call.want - argument(call),
    )
    yield _guess(
        f"from:{name}",
        f"is {name} minus the right one. Return the right one itself",
        lambda call: argument(call) - call.want,
    )
    yield _guess(
        f"plus:{name}",
        f"is the right one plus {name}: {name} is added once too often",
        lambda call: call.want + argument(call),
    )
    yield _guess(
        f"over:{name}",
        f"is the right one divided by {name}",
        lambda call: call.want / argument(call),
    )
    yield _guess(
        f"times:{name}",
        f"is the right one multiplied by {name}. Is {name} a factor too many, or used where a 1 "
        "belongs?",
        lambda call: call.want * argument(call),
    )
