"""Calls that give no values: exceptions, None and nan."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from autograder.boundary.errors import Raised
from autograder.diagnosis.conditions import only_when
from autograder.diagnosis.evidence import Call, Evidence
from autograder.diagnosis.examples import Finding, easiest
from autograder.grading.explanations import explain_error
from autograder.grading.result import Diagnosis

_CAUSES = {
    "inner_sizes": (
        r"matmul: Input operand \d has a mismatch|not aligned",
        "The sizes in a matrix product don't fit: the left side needs as many columns as the "
        "right has rows. Check the order, the transposes, and that no column is added or "
        "dropped.",
    ),
    "number_in_product": (
        r"matmul: Input operand \d does not have enough",
        "One side of `@` is a single number. Multiply by a number with `*`.",
    ),
    "broadcast": (
        r"broadcast",
        "Two arrays of different shapes meet element by element. Check their shapes, and whether "
        "you mean a matrix product, `@`, in place of `*`.",
    ),
    "joining": (
        r"must have same number of dimensions|except for the concatenation axis",
        "The arrays that you join don't fit together. Check their shapes, and the axis that you "
        "join them along.",
    ),
    "array_as_condition": (
        r"truth value of an",
        "An `if`, `and`, `or`, `max` or `min` is given a whole array, but can decide only one "
        "value. Work element by element, as `np.where` and `np.maximum` do.",
    ),
    "array_as_number": (
        r"arrays can be converted to Python scalars|setting an array element with a seq",
        "An array is used where only one number fits. `float`, `int` and the `math` module take "
        "single numbers; NumPy's functions take arrays.",
    ),
    "number_as_array": (
        r"'(numpy\.)?(float|int|bool)\d*' object (is not (iterable|subscr)|has no"
        r"|does not support item)|has no len|0-d|unsized object|invalid index to scalar",
        "A single number is treated as an array.",
    ),
    "list_as_array": (
        r"'list' object has no attribute|multiply sequence by|operand type.*'list'"
        r"|only concatenate list",
        "A list is treated as an array. Turn it into one with `np.array` first.",
    ),
    "none": (
        r"NoneType",
        "A value is None. Does a function that you call lack a `return`, or work in place?",
    ),
    "integer_array": (
        r"Cannot cast ufunc",
        "An array of whole numbers can't take fractions in place. Make it an array of floats.",
    ),
    "float_as_index": (
        r"cannot be interpreted as an integer|indices must be integers|only integers, slices"
        r"|must be of integer",
        "A count or an index isn't a whole number. Mind that `/` always gives a float.",
    ),
    "axes": (
        r"too many indices|tuple index out of range|AxisError",
        "An array has fewer axes than your code takes it to have. An array of shape (n,) has "
        "only one.",
    ),
    "index": (
        r"IndexError",
        "An index runs past the end. Check your loop's bounds, and that you don't mix up rows "
        "with columns, or values with positions.",
    ),
    "unpacking": (
        r"values to unpack|cannot unpack",
        "A value has another number of parts than the names that you unpack it into.",
    ),
    "unbound": (
        r"UnboundLocalError",
        "A variable is read before it has a value. Is it set only in a loop or a branch that "
        "didn't run?",
    ),
    "name": (
        r"NameError",
        "Check the spelling, and that the name is a parameter, or is defined or imported in the "
        "file that you handed in.",
    ),
    "signature": (
        r"positional argument|unexpected keyword",
        "A function is called with other arguments than it takes. Keep the parameters of the "
        "task, and check what you pass on.",
    ),
    "not_a_function": (
        r"not callable",
        "Something is called that isn't a function. Do you pass a function's result where the "
        "function itself belongs, leave out a `*` before a bracket, or reuse a function's name?",
    ),
    "function_as_value": (
        r"operand type.*'(function|method|builtin_function|Remote)|'(function|Remote)' object",
        "A function is used as if it were its result. Call it, with its arguments.",
    ),
    "xor": (r"bitwise_xor|for \^", "In Python `^` isn't a power. Write `**`."),
    "booleans": (
        r"numpy boolean",
        "True and False can't be subtracted or negated in NumPy. Turn them into numbers first.",
    ),
    "singular": (
        r"Singular matrix",
        "The matrix that you invert or solve with has no inverse. Check how you build it.",
    ),
    "not_square": (
        r"must be square|at least two-dimensional",
        "Only a square matrix can be inverted or solved with. Check how you build it.",
    ),
    "overflow": (r"OverflowError", "A number grows too large for a float."),
    "domain": (
        r"math domain error",
        "A logarithm or a root is taken of a number that has none, such as the logarithm of 0.",
    ),
    "zero_division": (r"ZeroDivisionError", "Something that you divide by is 0."),
    "recursion": (r"RecursionError", "A function calls itself without end, or too many times."),
    "reshape": (r"cannot reshape", "The new shape must hold as many values as the old one."),
    "uneven_split": (r"equal division", "`np.split` can only cut parts of equal size."),
    "empty": (
        r"zero-size array|empty (sequence|iterable)|is empty",
        "An array or a list is empty.",
    ),
    "assertion": (
        r"^AssertionError",
        "Your own `assert` rejects an input that the task allows: its test is too strict.",
    ),
    "rejected": (
        r"^(ValueError|Exception|RuntimeError)",
        "The task allows this input. If that `raise` is your own, your validation is too strict: "
        "it rejects what it should accept.",
    ),
}


def symptom(broken: list[Call], evidence: Evidence) -> Finding:
    """The commonest way in which these calls gave no values."""
    kinds = {call: _symptom(call).kind for call in broken}
    [(kind, _)] = Counter(kinds.values()).most_common(1)
    calls = [call for call in broken if kinds[call] == kind]
    shown = easiest(calls)  # an exception's message has the sizes of its own call in it
    message = _missing_default(shown, evidence) or _symptom(shown).message + only_when(
        calls, evidence
    )
    return Finding(Diagnosis(kind, message), [shown])


def _missing_default(call: Call, evidence: Evidence) -> str:
    for name in evidence.exercise.parameters[len(call.args) :]:
        if re.search(f"missing .* required .*'{name}'", getattr(call.actual, "message", "")):
            advice = f"Give `{name}` the default value that it has in the task."
            return f"{explain_error(call.actual)} {advice}"
    return ""


def _symptom(call: Call) -> Diagnosis:
    if isinstance(call.actual, Raised):
        return _raised(call.actual)
    if call.actual is None:
        advice = "Changing an argument" if call.seen.changed else "Printing"
        question = "Does every path through it end in a `return` of a value that has been set?"
        return Diagnosis("none", f"It returns None. {question} {advice} isn't returning.")
    if np.isnan(call.got).any():
        words = (
            "nan, which comes from 0/0, ∞/∞, 0·∞, the mean of nothing, or the logarithm or root "
            "of a negative number"
        )
    else:
        words = "infinity, which comes from an overflow, a division by 0 or the logarithm of 0"
    return Diagnosis("not_finite", f"Your answer holds {words}.")


@lru_cache
def _raised(raised: Raised) -> Diagnosis:
    text, kind = f"{raised.error}: {raised.message}", f"raised:{raised.error}"
    for cause, (pattern, advice) in _CAUSES.items():
        if re.search(pattern, text) and raised.error not in ("NotLoaded", "CallFailed"):
            return Diagnosis(f"{kind}:{cause}", f"{explain_error(raised)} {advice}")
    return Diagnosis(kind, explain_error(raised))
