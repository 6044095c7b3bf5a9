"""Plain words for calls that give no values: exceptions, None and nan."""

import re

import numpy as np

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation
from autograder.diagnosis.likeness import numbers

_MEANINGS = {
    r"matmul: Input operand \d has a mismatch|not aligned|shapes cannot be multiplied": (
        "In a matrix product, the left side needs as many columns as the right side has rows."
    ),
    r"matmul: Input operand \d does not have enough": "One side of `@` is a single number.",
    r"be broadcast together|non-broadcastable": (
        "Arrays whose shapes don't fit meet element by element, as they do with `*`, `+` and `-`."
    ),
    r"must have same number of dimensions|except for the concatenation axis": (
        "The arrays that you join don't fit together along that axis."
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
    r"'list' object has no attribute '(shape|T|dot|mean|sum)'|multiply sequence by non-int": (
        "A list is used as if it were an array."
    ),
    r"can only concatenate": "`+` joins a list only with a list, and a tuple only with a tuple.",
    r"NoneType": "A value is None, as the result of a function without `return` is.",
    r"Cannot cast ufunc": "An array of whole numbers can't take fractions in place.",
    r"'(numpy\.)?float\d*' object cannot be interpreted|indices must be integers.*float": (
        "A count or an index is a float. Mind that `/` always gives one."
    ),
    r"too many indices|AxisError": "An array has fewer axes than your code takes it to have.",
    r"UnboundLocalError": "That variable is read before any line has given it a value.",
    r"bitwise_xor|for \^": "In Python `^` isn't a power. That is `**`.",
    r"math domain error": "A logarithm or a root is taken of a number that has none.",
    r"RecursionError": "A function calls itself without end, or too many times.",
}


def meaning_of(raised: Raised) -> str:
    """Only what the error itself proves."""
    text = f"{raised.error}: {raised.message}"
    return next((words for pattern, words in _MEANINGS.items() if re.search(pattern, text)), "")


def symptom_of(call: Observation) -> tuple[str, str] | None:
    """The kind of an answer that has no values, and what it does."""
    if isinstance(call.actual, Raised):
        return f"raised:{call.actual.error}", f"raises `{call.actual.error}`"
    if call.actual is None and call.expected is not None:
        return "none", "returns None"
    if (got := numbers(call.actual)) is None or np.isfinite(got).all():
        return None
    if (want := numbers(call.expected)) is not None and not np.isfinite(want).all():
        return None
    if np.isnan(got).any():
        return (
            "not_finite",
            "gives nan (as 0/0, ∞/∞, 0·∞ and the logarithm of a negative number do)",
        )
    return "not_finite", "gives infinity (as an overflow, 1/0 and the logarithm of 0 do)"
