"""Factors by which an answer or an argument may be off: constants, and the sizes of the input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from autograder.diagnosis.evidence import CLEAR, Call, Evidence, numbers
from autograder.diagnosis.guessing import Guess

_OF_A_SIZE: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "multiplied by {}": ("Do you mix up a sum and a mean?", lambda n: n),
    "divided by {}": ("Do you mix up a mean and a sum?", lambda n: 1 / n),
    "multiplied by the square of {}": ("Mind that `1/2*n` is n/2.", lambda n: n**2),
    "divided by the square of {}": ("Check how often you divide.", lambda n: n**-2),
    "multiplied by n/(n − 1), where n is {}": ("Do you divide by n − 1?", lambda n: n / (n - 1)),
    "multiplied by n/(n + 1), where n is {}": ("Do you divide by n + 1?", lambda n: n / (n + 1)),
    "multiplied by the root of {}": ("Do you take the root of a sum, as a norm does?", np.sqrt),
    "divided by the root of {}": ("Do you divide a norm, which is a root?", lambda n: n**-0.5),
}
_LOGARITHMS = {
    1 / np.log(2): "That is what a logarithm to base 2 does in place of the natural one.",
    1 / np.log(10): "That is what a logarithm to base 10 does in place of the natural one.",
}


@dataclass(frozen=True)
class Factor:
    words: str
    """Such as "divided by the number of rows of `X`"."""
    advice: str
    of: Callable[[Call], Any]


def sizes_in(evidence: Evidence) -> dict[str, Callable[[Call], int]]:
    """The sizes of the first matrix among the arguments or else the first vector, and of lists."""
    arrays = [each for each in evidence.parameters if isinstance(each[2], np.ndarray)]
    lists = [each for each in evidence.parameters if isinstance(each[2], list)]
    sizes: dict[str, Callable[[Call], int]] = {}
    for index, name, value in sorted(arrays, key=lambda each: -each[2].ndim)[:1] + lists:
        if getattr(value, "ndim", 1) < 2:
            sizes[f"the length of {name}"] = partial(_size, index, 0)
        else:
            sizes[f"the number of rows of {name}"] = partial(_size, index, 0)
            sizes[f"the number of columns of {name}"] = partial(_size, index, 1)
    return sizes


def _size(index: int, axis: int, call: Call) -> int:
    value = call.args[index]
    return len(value) if isinstance(value, list) else (*np.shape(value), 1, 1)[axis]


def size_factors(evidence: Evidence) -> Iterator[Factor]:
    sizes = sizes_in(evidence)
    for name, size in sizes.items():
        for words, (advice, factor) in _OF_A_SIZE.items():
            yield Factor(words.format(name), advice, partial(_of_size, factor, size))
    for (name, size), (other_name, other) in permutations(sizes.items(), 2):
        yield _mistaken_for(name, size, other_name, other)
    if len(sizes) == 2:
        rows, columns = sizes.values()
        yield Factor(
            f"divided by both {' and '.join(sizes)}",
            "Check what you average over.",
            lambda call: 1 / (rows(call) * columns(call)),
        )


def _of_size(factor: Callable[[Any], Any], size: Callable[[Call], int], call: Call) -> Any:
    return factor(np.float64(size(call)))


def _mistaken_for(
    name: str, size: Callable[[Call], int], other_name: str, other: Callable[[Call], int]
) -> Factor:
    return Factor(
        f"multiplied by {name} and divided by {other_name}",
        "Do you use one of these sizes in place of the other?",
        lambda call: size(call) / other(call),
    )


def constant_factor(value: float) -> Factor:
    if value == -1:
        return Factor(
            "given the opposite sign",
            "Check your signs, and the order in each subtraction.",
            lambda _: -1,
        )
    advice = "Look for a factor that is missing, or one too many."
    advice = _LOGARITHMS.get(abs(value), advice) + " Check your signs too." * bool(value < 0)
    fraction = simple_fraction(value)
    spelled = f"{value:.4g}" if fraction is None else str(fraction)
    return Factor(f"multiplied by {spelled}", advice, lambda _: value)


def product(first: Factor, second: Factor) -> Factor:
    return Factor(
        f"{first.words} and also {second.words}",
        f"{first.advice} {second.advice}",
        lambda call: first.of(call) * second.of(call),
    )


def simple_fraction(value: float) -> Fraction | None:
    value = float(value)  # NumPy's numbers round slowly
    for denominator in (1, 2, 3, 4):
        numerator = round(value * denominator)
        if 0 < abs(numerator) <= 4 and abs(numerator / denominator / value - 1) < CLEAR:
            return Fraction(numerator, denominator)
    return None


def fitting_factors(base: Guess, evidence: Evidence, sizes: list[Factor]) -> Iterator[Factor]:
    """The simple factors that turn a guess's answer to the probe into what came back."""
    probe = evidence.probe
    ratio = _ratio(probe, base.answer(probe))
    if not ratio:
        return
    if (fraction := simple_fraction(ratio)) and fraction != 1:
        yield constant_factor(float(fraction))
    logarithms = (each * np.sign(ratio) for each in _LOGARITHMS)
    yield from (constant_factor(each) for each in logarithms if abs(each / ratio - 1) < CLEAR)
    for size in sizes:
        if 0 < (value := size.of(probe)) < np.inf and (fraction := simple_fraction(ratio / value)):
            yield size if fraction == 1 else product(size, constant_factor(float(fraction)))
    if not base.kind:
        yield constant_factor(ratio)
        for name, length in sizes_in(evidence).items():
            yield _fixed(name, length, length(probe) / ratio)


def _fixed(name: str, size: Callable[[Call], int], number: float) -> Factor:
    return Factor(
        f"multiplied by {name} and divided by {number:.4g}",
        "Do you divide by a fixed number in place of that size?",
        lambda call: size(call) / number,
    )


def _ratio(call: Call, answer: Any) -> float:
    """What came back over another answer, or 0 if they aren't in proportion."""
    other = numbers(answer)
    if other is None or call.got is None or other.shape != call.got.shape:
        return 0.0
    ratio = float(np.vdot(call.got, other) / np.vdot(other, other))
    return ratio if 1e-9 < abs(ratio) < 1e9 and call.gap(ratio * other) < CLEAR else 0.0


def scaled(base: Guess, factor: Factor) -> Guess:
    if base.kind:
        message = f"{base.message} On top of that, the result is {factor.words}."
    else:
        message = f"Your answer is always the right one, {factor.words}."
    return Guess(
        f"{base.kind}+factor:{factor.words}".lstrip("+"),
        f"{message} {factor.advice}",
        lambda call: factor.of(call) * numbers(base.answer(call)),
    )
