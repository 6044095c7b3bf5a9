"""What counts as the same answer."""

import math
from typing import Any, NoReturn

import numpy as np

from autograder.values.arrays import Array
from autograder.values.codecs import codec_for
from autograder.values.entries import SEQUENCES, SETS, array_of, is_table, numbers_of
from autograder.values.forms import Fit
from autograder.values.placeholders import Mismatch, Pending, is_opaque

RELATIVE_TOLERANCE = 1e-7
ABSOLUTE_TOLERANCE = 1e-9
ROUNDINGS = 100
"""In a narrower float than the usual one, the tolerance is this many of its roundings."""

VALUES_DIFFER = "The values differ."

_FLOAT, _largest = np.dtype(float), np.maximum.reduce


def assert_close(
    actual: Any,
    expected: Any,
    message: str = VALUES_DIFFER,
    *,
    rtol: float | None = None,
    atol: float = ABSOLUTE_TOLERANCE,
) -> None:
    """Fail unless `actual` holds the values of `expected`, in whatever container.

    Values may differ by `atol` plus `rtol` times the largest expected value in their array. By
    default `rtol` suits the expected precision. A table's or a series' labels must be the same.
    """
    __tracebackhide__ = True
    if Pending in (type(actual), type(expected)):
        return
    try:
        difference = _difference(_conform(actual, expected), expected, rtol, atol)
    except Mismatch as mismatch:
        raise Mismatch(str(mismatch), actual, expected) from None
    if difference:
        words = f"The {difference} differ." if message == VALUES_DIFFER else message
        raise Mismatch(words, actual, expected)


def is_close(
    actual: Any, expected: Any, rtol: float | None = None, atol: float = ABSOLUTE_TOLERANCE
) -> bool:
    """Whether `assert_close` would pass."""
    try:
        return not _difference(_conform(actual, expected), expected, rtol, atol)
    except Mismatch:
        return False


def _conform(value: Any, like: Any) -> Any:
    """An answer in the containers and shape of `like`, or a `Mismatch` that says why it isn't."""
    return Fit(_refuse)(value, like)


def _refuse(value: Any, like: Any, reason: str) -> NoReturn:
    raise Mismatch(reason, value, like)


def _difference(actual: Any, expected: Any, rtol: float | None, atol: float) -> str:
    """What differs between two values of one form, as a plural noun. Empty if nothing does."""
    kind = type(expected)
    if kind is np.ndarray and expected.dtype.kind in "biufc":
        return "" if _are_near(actual, expected, rtol, atol) else "values"
    if is_opaque(actual) or is_opaque(expected):
        return "values"
    codec = codec_for(kind)
    if codec and codec.compared:
        ours, theirs = codec.compared(actual), codec.compared(expected)
        return next((k for k in theirs if not is_close(ours[k], theirs[k], rtol, atol)), "")
    if issubclass(kind, dict):
        pairs = [(actual[key], expected[key]) for key in expected]
    elif kind in SEQUENCES and not is_table(expected):
        pairs = list(zip(actual, expected, strict=True))
    elif kind in SETS or kind is str or (array := array_of(expected)) is None:
        return "" if _are_equal(actual, expected) else "values"
    elif kind is int and expected.bit_length() >= 63:
        return "" if rtol is None and actual == expected else _near(actual, expected, rtol, atol)
    elif array.dtype == object and array.ndim:
        items = zip(np.ravel(array_of(actual)), array.ravel(), strict=True)  # type: ignore[arg-type]
        return "" if all(_is_item_close(*pair, rtol, atol) for pair in items) else "values"
    elif array.dtype.kind in "biufc":
        return _near(actual, array, rtol, atol)
    else:
        return "" if _are_identical(array_of(actual), array) else "values"
    return next(filter(None, (_difference(*pair, rtol, atol) for pair in pairs)), "")


def _near(actual: Any, expected: Any, rtol: float | None, atol: float) -> str:
    ours, theirs = numbers_of(actual), numbers_of(expected)
    if ours is None or theirs is None or (rtol is None and type(expected) is int):
        return "values"
    return "" if _are_near(ours, theirs, rtol, atol) else "values"


def _is_item_close(actual: Any, expected: Any, rtol: float | None, atol: float) -> bool:
    """Most items of a column are text, or missing on both sides, and need no closer look."""
    if type(expected) is str:
        return isinstance(actual, str) and actual == expected
    is_missing = (
        type(actual) is type(expected) is float and actual != actual and expected != expected
    )
    return is_missing or actual is expected or is_close(actual, expected, rtol, atol)


def _are_equal(actual: Any, expected: Any) -> bool:
    codec = codec_for(type(expected))
    if codec and codec.array and codec is codec_for(type(actual)):  # too sparse to spread out
        return actual.shape == expected.shape and not (actual != expected).nnz
    if actual is expected:
        return True
    try:
        equal = actual == expected
    except (TypeError, ValueError):
        return False
    return isinstance(equal, bool | np.bool_) and bool(equal)


def _are_identical(actual: Any, expected: Array) -> bool:
    try:
        return bool(((actual == expected) | ((actual != actual) & (expected != expected))).all())
    except (TypeError, ValueError, AttributeError):
        return False


def _are_near(actual: Array, expected: Array, rtol: float | None, atol: float) -> bool:
    is_usual = actual.dtype is expected.dtype is _FLOAT and expected.size  # so the quickest way
    if is_usual and (size := _largest(np.abs(expected), None)) < math.inf:
        room = atol + (RELATIVE_TOLERANCE if rtol is None else rtol) * size
        return bool(_largest(np.abs(actual - expected), None) <= room)
    if (actual == expected).all():
        return True
    if rtol is None:
        if expected.dtype.kind in "biu" and actual.dtype.kind in "biu":
            rtol = 0.0
        else:
            precision = np.finfo(expected.dtype).eps if expected.dtype.kind in "fc" else 0.0
            rtol = max(RELATIVE_TOLERANCE, ROUNDINGS * float(precision))
    if expected.dtype.kind in "biu" and actual.dtype.kind in "biu":
        gap = np.abs(actual.astype(object) - expected.astype(object))  # floats would round
        return bool(np.max(gap) <= atol + rtol * np.abs(expected.astype(float)).max())
    expected = expected.astype(complex if expected.dtype.kind == "c" else float, copy=False)
    if not (finite := np.isfinite(expected)).all():
        if not np.array_equal(actual[~finite], expected[~finite], equal_nan=True):
            return False
        actual, expected = actual[finite], expected[finite]
    gap = np.abs(actual - expected).max(initial=0)
    return bool(gap <= atol + rtol * np.abs(expected).max(initial=0))
