"""Plain words for calls that give no values: exceptions, None and nan."""

import re

import numpy as np

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation
from autograder.diagnosis.likeness import numbers
from autograder.values import show

WRONG = "gives a wrong answer"

_MEANINGS = {
    r"matmul: Input operand \d has a mismatch|not aligned|shapes cannot be multiplied": (
        "In a matrix product, the left side needs as many columns as the right side has rows."
    ),
    r"be broadcast together|non-broadcastable": (
        "Arrays whose shapes don't fit meet element by element, as they do with `*`, `+` and `-`."
    ),
    r"truth value of an? (array|Series)": (
        "An `if`, `and`, `or`, `max` or `min` is given a whole array, but decides only one value."
    ),
    r"arrays can be converted to Python scalars": (
        "`float`, `int` and the `math` module take single numbers. NumPy's functions take arrays."
    ),
    r"setting an array element with a seq": (
        "An array needs parts of one shape, and an entry can hold only one number."
    ),
    r"'(numpy\.)?(float|int|bool)\d*' (object )?(is not (iterable|subscr)|has no"
    r"|does not support item)|0-d|unsized object|invalid index to scalar": (
        "A single number is used as if it were a list or an array."
    ),
    r"Cannot cast ufunc": "An array of whole numbers can't take fractions in place.",
    r"'(numpy\.)?float\d*' object cannot be interpreted|indices must be integers.*float": (
        "A count or an index is a float. Mind that `/` always gives one."
    ),
    r"too many indices|AxisError": "An array has fewer axes than your code takes it to have.",
    r"bitwise_xor|for \^": "In Python `^` isn't a power. That is `**`.",
    r"^[^:]*\bnan\b": "0/0, ∞/∞, 0·∞ and the logarithm of a negative number give nan.",
    r"^[^:]*\binf\b": "An overflow, 1/0 and the logarithm of 0 give infinity.",
}


def meaning_of(call: Observation) -> str:
    """Only what the error or the answer itself proves."""
    text = text_of(call)
    return next((words for pattern, words in _MEANINGS.items() if re.search(pattern, text)), "")


def text_of(call: Observation) -> str:
    if isinstance(call.actual, Raised):
        return f"{call.actual.error}: {call.actual.message}"
    return show(call.actual) if call.returned and call.expected is not None else ""


def symptom_of(call: Observation) -> str:
    """What a failing call does."""
    if isinstance(call.actual, Raised):
        return f"raises `{call.actual.error}`"
    if call.actual is None and call.expected is not None:
        return "returns None"
    is_wild = not _is_finite(call.actual) and _is_finite(call.expected)
    return "gives nan or infinity" if is_wild else WRONG


def _is_finite(answer: object) -> bool:
    if type(answer) is tuple:
        return all(map(_is_finite, answer))
    return (values := numbers(answer)) is None or bool(np.isfinite(values).all())
