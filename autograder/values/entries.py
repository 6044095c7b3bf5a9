"""See any container of numbers as an array."""

from collections import deque
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.values.arrays import Array
from autograder.values.codecs import codec_for
from autograder.values.natives import Record

NUMBERS = frozenset({float, int, bool, complex})
SEQUENCES = frozenset({list, tuple, Record, range, deque})
SETS = frozenset({set, frozenset})


def array_of(value: Any) -> Array | None:
    """The entries of any container of them, or None if it is no regular one."""
    kind = type(value)
    try:
        if kind is np.ndarray or kind in NUMBERS or kind is str:
            array = np.asarray(value)
        elif kind in SEQUENCES:
            array = _stacked(value)
        elif kind is Fraction or kind is Decimal:
            array = np.asarray(float(value))
        elif (codec := codec_for(kind)) and codec.array:
            array = np.asarray(codec.array(value))
        else:
            return None
    except (TypeError, ValueError, OverflowError):
        return None
    return array


def numbers_of(value: Any) -> Array | None:
    array = array_of(value)
    if array is not None and array.dtype == object:
        items = array.ravel().tolist()
        if all(map(_is_number, items)):
            return np.array([float(item) for item in items]).reshape(array.shape)
    return array if array is not None and array.dtype.kind in "biufc" else None


def _is_number(value: Any) -> bool:
    if type(value) is int:
        return value.bit_length() < 1000
    return issubclass(type(value), float | bool | np.integer | np.floating | Fraction | Decimal)


def _stacked(items: Any) -> Array:
    kinds = set(map(type, items))
    if kinds <= NUMBERS or kinds == {np.float64} or kinds == {str}:
        return np.asarray(items)
    parts = [array_of(item) for item in items]
    if any(part is None or part.dtype.kind not in "biufc" for part in parts):
        if all(part is not None and part.ndim for part in parts):
            return np.stack([part.astype(object) for part in parts if part is not None])
        return np.fromiter(items, object, len(items))
    arrays = [part for part in parts if part is not None]
    if len({part.shape for part in arrays}) > 1 and all(part.size == 1 for part in arrays):
        return np.array([part.item() for part in arrays])  # numbers among one-element arrays
    return np.array(arrays)


def is_array(like: Any) -> bool:
    """Whether it is a number, or a library's container of them without labels."""
    codec = codec_for(type(like))
    return type(like) in NUMBERS or bool(codec and codec.from_array)


def is_table(like: Any) -> bool:
    """Whether a list holds only numbers, or rows of them, and so is as good as an array."""
    if type(like) is not list:
        return False
    kinds = set(map(type, like))
    if kinds == {list}:
        return (
            len(set(map(len, like))) == 1
            and all(map(is_table, like))
            and (numbers_of(like) is not None)
        )
    if int in kinds and not all(type(n) is not int or abs(n) < 2**63 for n in like):
        return False
    return all(kind in NUMBERS or issubclass(kind, np.number | np.bool_) for kind in kinds)
