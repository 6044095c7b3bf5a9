"""Guesses that the function gives the right answer to other arguments than it was given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from autograder.diagnosis import misreadings
from autograder.diagnosis.evidence import Call, Evidence, numbers
from autograder.diagnosis.factors import Factor, constant_factor, product, size_factors
from autograder.diagnosis.guessing import Guess, holds

Solve = Callable[[tuple[Any, ...]], Any]

_USUAL_VALUES = (0, 1, 2, 0.5, 0.1, 0.01, 0.001, 3, 5, 10, 100, 1000)
_USUAL_FACTORS = [constant_factor(each) for each in (-1, 2, 0.5)]
_RARE_FACTORS = [constant_factor(each) for each in (-2, -0.5, 4, 0.25)]


@dataclass(frozen=True)
class Slip:
    kind: str
    message: str
    changes: Callable[[Call], dict[int, Any]]
    """The arguments that are taken for others, by position."""

    def made_in(self, solve: Solve) -> Guess:
        def compute(call: Call) -> Any:
            changed = self.changes(call)
            if not all(map(_is_finite, changed.values())):
                raise ValueError("LAPACK prints about such arguments, or never returns")
            return solve(tuple(changed.get(i, value) for i, value in enumerate(call.args)))

        return Guess(self.kind, self.message, compute)

    def beside(self, other: "Slip") -> "Slip":
        return Slip(
            f"{self.kind}+{other.kind}",
            f"{self.message} Also: {other.message}",
            lambda call: self.changes(call) | other.changes(call),
        )


def plain_slips(evidence: Evidence) -> Iterator[Slip]:
    """Those that point straight at their cause."""
    for index, name in evidence.counts:
        yield from _table(misreadings.OF_COUNTS, [index], name)
    for index, name, _ in _of_type(int | float | np.number, evidence):
        for usual in _USUAL_VALUES:
            message = f"It ignores {name}, and always acts as if that were {usual}."
            message += "" if usual else " Is a term missing, or a result never stored?"
            yield Slip(f"ignored:{name}", message, partial(_replace, {index: usual}))
    sizes = list(size_factors(evidence))
    pairs = [product(size, each) for size in sizes[:2] for each in _USUAL_FACTORS + _RARE_FACTORS]
    yield from _scaled(float, [*_USUAL_FACTORS, *sizes, *pairs, *_RARE_FACTORS], evidence)
    yield from _swapped(evidence)
    for positions, names, noun in row_groups(evidence):
        yield from _of_rows(positions, names, noun)
        if len(positions) == 2:
            message = (
                f"It pairs every {noun} of {names.replace(' and ', ' with every entry of ')}, not "
                "just with its own. That happens when a column of shape (n, 1) meets an array of "
                "shape (n,): they broadcast to (n, n)."
            )
            yield Slip(f"broadcast:{names}", message, partial(_all_pairs, positions))
    for index, name, value in sorted(_of_type(np.ndarray, evidence), key=lambda a: a[2].ndim):
        nouns = ("column", "columns") if value.ndim > 1 else ("entry", "entries")
        yield from _table(misreadings.OF_ARRAYS, [index], name, *nouns)


def remote_slips(evidence: Evidence) -> Iterator[Slip]:
    """Those that are more often the effect of another slip than the cause."""
    for index, name, _ in _of_type(np.ndarray | list, evidence):
        yield from _table(misreadings.OF_POSITIONS, [index], name)
    for index, name, _ in _of_type(float | np.ndarray, evidence):
        yield from _table(misreadings.OF_NUMBERS, [index], name)
    yield from _scaled(np.ndarray, _USUAL_FACTORS, evidence)


def common_slips(evidence: Evidence, solve: Solve) -> list[Slip]:
    """Those that are worth trying beside another fault, and that leave a problem with an answer."""

    def has_an_answer(slip: Slip) -> bool:
        return _is_finite(numbers(slip.made_in(solve).compute(evidence.probe)))

    sizes = list(size_factors(evidence))[:2]
    pairs = [product(size, each) for size in sizes for each in _USUAL_FACTORS[1:]]
    others = ("one_less:", "one_more:", "zeros:")
    slips = [
        *_scaled(float, [*_USUAL_FACTORS, *sizes, *pairs], evidence),
        *(slip for slip in plain_slips(evidence) if slip.kind.startswith(others)),
    ]
    return [slip for slip in slips if holds(has_an_answer, slip)]


def rows_missing_from_a_mean(evidence: Evidence, solve: Solve) -> Iterator[Guess]:
    """A loop that skips rows usually still divides by the number of them all."""

    def compute(slip: Slip, first: int, call: Call) -> Any:
        share = len(slip.changes(call)[first]) / len(call.args[first])
        return share * (slip.made_in(solve).compute(call) if share else call.want)

    for positions, names, noun in row_groups(evidence):
        for slip in _of_rows(positions, names, noun):
            yield Guess(slip.kind, slip.message, partial(compute, slip, positions[0]))


def row_groups(evidence: Evidence) -> Iterator[tuple[list[int], str, str]]:
    """Arguments that always have the same length: their positions, names, and word for a row."""
    groups: dict[tuple[int, ...], list[tuple[int, str, Any]]] = {}
    for index, name, value in _of_type(np.ndarray | list, evidence):
        lengths = tuple(_length(call.args[index : index + 1]) for call in evidence.calls)
        groups.setdefault(lengths, []).append((index, name, value))
    for group in groups.values():
        positions, names, values = zip(*group, strict=True)
        noun = "row" if getattr(values[0], "ndim", 1) > 1 else "entry"
        yield list(positions), " and ".join(names), noun


def _of_rows(positions: list[int], names: str, noun: str) -> Iterator[Slip]:
    def kept(choose: Callable[[Any], Any], call: Call) -> dict[int, Any]:
        rows = choose(zip(*(call.args[index] for index in positions[:2]), strict=True))
        return {index: call.args[index][rows] for index in positions}

    yield from _table(misreadings.OF_ROWS, positions, names, noun)
    if noun == "entry" and len(positions) > 1:
        pair = " and ".join(names.split(" and ")[:2])
        for kind, (message, choose) in misreadings.OF_PAIRS.items():
            yield Slip(f"{kind}:{pair}", message.format(pair), partial(kept, choose))


def _is_finite(value: Any) -> bool:
    return not isinstance(value, np.ndarray | float) or bool(np.isfinite(value).all())


def _length(values: tuple[Any, ...]) -> int:
    return len(values[0]) if values and isinstance(values[0], np.ndarray | list) else -1


def _of_type(kind: Any, evidence: Evidence) -> list[tuple[int, str, Any]]:
    return [each for each in evidence.parameters if isinstance(each[2], kind)]


def _table(
    changes: misreadings.Changes, positions: list[int], name: str, *nouns: str
) -> Iterator[Slip]:
    for kind, (message, change) in changes.items():
        yield Slip(
            f"{kind}:{name}", message.format(name, *nouns), partial(_apply, positions, change)
        )


def _scaled(kind: Any, factors: list[Factor], evidence: Evidence) -> Iterator[Slip]:
    for index, name, _ in reversed(_of_type(kind, evidence)):
        for factor in factors:
            message = (
                f"It acts as if {name} were {factor.words}. The slip may be in any term that works "
                f"with it. {factor.advice}"
            )
            yield Slip(f"scaled:{name} {factor.words}", message, partial(_scale, index, factor))


def _swapped(evidence: Evidence) -> Iterator[Slip]:
    for (i, name, value), (j, other_name, other) in combinations(evidence.parameters, 2):
        if type(value) is type(other) and getattr(value, "shape", 0) == getattr(other, "shape", 0):
            message = f"It gives {name} the role of {other_name}, and the other way round."
            yield Slip(f"swapped:{name} {other_name}", message, partial(_copy, {i: j, j: i}))
            for used, unused, sources in ((name, other_name, {j: i}), (other_name, name, {i: j})):
                message = f"It ignores {unused}, and acts as if that were the same as {used}."
                yield Slip(f"in_place:{used} {unused}", message, partial(_copy, sources))


def _apply(positions: list[int], change: Callable[[Any], Any], call: Call) -> dict[int, Any]:
    return {index: change(call.args[index]) for index in positions if index < len(call.args)}


def _replace(values: dict[int, Any], _: Call) -> dict[int, Any]:
    return values


def _scale(index: int, factor: Factor, call: Call) -> dict[int, Any]:
    return _apply([index], lambda value: value * factor.of(call), call)


def _copy(sources: dict[int, int], call: Call) -> dict[int, Any]:
    return {target: call.args[source] for target, source in sources.items()}


def _all_pairs(positions: list[int], call: Call) -> dict[int, Any]:
    first, second = positions
    rows, others = call.args[first], call.args[second]
    return {first: np.repeat(rows, len(rows), axis=0), second: np.tile(others, len(rows))}
