"""How near one answer is to another."""

import pickle
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from autograder.values import is_close
from autograder.values.placeholders import is_opaque

FLOOR = 1e-6
"""Gaps are relative to no less than this, so that rounding noise around 0 is no gap."""


def numbers(value: Any) -> Any:
    """A value as an array of floats, or None if it isn't one."""
    if type(value) is np.ndarray and value.dtype.char == "d":
        return value
    if is_opaque(value):
        return None
    try:
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
    except (ValueError, TypeError):
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def frozen(value: Any) -> bytes:
    """Equal only for equal values, and quick to make. Objects are known by their type alone."""
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return b"%a%a%s" % (value.shape, value.dtype.char, value.tobytes())
    if type(value) is tuple:
        return b"(%s)" % b",".join(map(frozen, value))
    with suppress(pickle.PicklingError, TypeError, AttributeError):
        if not is_opaque(value):
            return pickle.dumps(value)
    return type(value).__name__.encode()


def gap(actual: Any, expected: Any) -> float:
    """The largest difference, relative to the expected values. Axes of length 1 don't count."""
    if isinstance(expected, tuple) or (want := numbers(expected)) is None:
        if not isinstance(expected, list | tuple):
            return 0.0 if is_close(actual, expected) else np.inf
        if not isinstance(actual, list | tuple | np.ndarray) or _length(actual) != len(expected):
            return np.inf
        return max(map(gap, actual, expected), default=0.0)
    if (got := numbers(actual)) is None or got.squeeze().shape != want.squeeze().shape:
        return np.inf
    got, want = got.ravel(), want.ravel()
    if not (finite := np.isfinite(want)).all():
        if np.isfinite(got[~finite]).any():
            return np.inf
        got, want = got[finite], want[finite]
    largest = np.abs(got - want).max(initial=0) / (np.abs(want).max(initial=0) + FLOOR)
    return float(largest) if largest < np.inf else np.inf


def likeness(actual: Any, expected: Any, tolerance: float) -> float:
    """1 for a right answer, and at least 0.1 for any."""
    if type(actual) is type(expected) in (int, bool, str) and actual == expected:
        return 1.0
    if actual is None and expected is not None:
        return 0.1
    if type(actual) in (list, tuple, str) and len(actual) > 10 * (abs(_length(expected)) + 2):
        return 0.15
    if type(expected) is list and type(actual) in (list, tuple) and _is_exact(expected):
        return _of_items(list(map(repr, actual)), list(map(repr, expected)))
    if type(expected) is int and type(actual) is int:
        return 0.3 + 0.4 / (1 + min(abs(actual - expected), 100))
    if type(expected) is tuple and _length(actual) == len(expected) > 0:
        parts = [likeness(*pair, tolerance) for pair in zip(actual, expected, strict=True)]
        return 1.0 if min(parts) == 1 else 0.9 * sum(parts) / len(parts)
    got, want = numbers(actual), numbers(expected)
    if gap(actual, expected) <= tolerance:
        is_misshapen = got is not None and want is not None and got.ndim != want.ndim
        return 0.9 if is_misshapen and got.size > 1 else 1.0
    if got is None or want is None:
        return 0.3 if type(actual) is type(expected) else 0.15
    if got.size != want.size or not np.isfinite(got).all():
        return 0.25 if got.ndim == want.ndim else 0.2
    return _of_numbers(got.ravel(), want.ravel())


def _length(value: Any) -> int:
    has_axes = getattr(value, "ndim", 0) > 0
    return len(value) if has_axes or isinstance(value, list | tuple | str) else -1


def _is_exact(items: Any) -> bool:
    plain = (int, str, bool)
    return all(type(e) in plain or (type(e) in (tuple, list) and _is_exact(e)) for e in items)


def _of_items(got: list[str], want: list[str]) -> float:
    def overlap(ours: Any, theirs: Any) -> float:
        first, second = Counter(ours), Counter(theirs)
        return 2 * (first & second).total() / (first.total() + second.total() or 1)

    if got == want:
        return 1.0
    order = max(overlap(pairwise(each), pairwise(want)) for each in (got, got[::-1]))
    return 0.2 + 0.25 * overlap(got, want) + 0.25 * order + 0.05 * (len(got) == len(want))


def _of_numbers(got: Any, want: Any) -> float:
    """An answer that is right but for a factor is nearer than its values suggest."""
    length, wanted = np.sqrt(got @ got) + FLOOR, np.sqrt(want @ want) + FLOOR
    direction = (got @ want / length / wanted) ** 16 if got.size > 1 else 0.5
    nearness = 1 / (1 + 3 * np.sqrt((got - want) @ (got - want)) / (length + wanted))
    return float(np.nan_to_num(0.3 + 0.25 * direction + 0.3 * nearness, nan=0.2))
