"""Put an answer in the containers of the solution's, where it fits them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.values.arrays import DEFAULT_DTYPES, Array
from autograder.values.codecs import codec_for
from autograder.values.display import show
from autograder.values.entries import (
    NUMBERS,
    SEQUENCES,
    SETS,
    array_of,
    is_array,
    is_table,
    numbers_of,
)
from autograder.values.natives import Record, record
from autograder.values.placeholders import UNKNOWN, Untouchable, is_opaque


@dataclass
class Fit:
    """One answer's fitting. What doesn't fit is given to `unfit`, with the reason."""

    unfit: Callable[[Any, Any, str], Any]
    is_free: bool = False
    """Whether lengths may differ from the solution's."""
    mentions: Collection[str] = ()
    """The names in the check's code. What it asks about isn't put right for it."""
    arguments: Collection[Any] = ()
    """A list of just as many arrays as one of these says, k folds for one, has no free length."""
    remarks: list[str] = field(default_factory=list)
    """About right values in a row or column matrix."""

    def __call__(self, value: Any, like: Any, what: str = "the answer") -> Any:
        kind, wanted = type(value), type(like)
        if kind is wanted and (
            kind in NUMBERS
            or kind is np.float64
            or (kind is range and len(value) == len(like))
            or (kind is np.ndarray and value.shape == like.shape and value.dtype == like.dtype)
        ):
            return value
        if kind is Untouchable:
            bool(value)  # raises why it didn't fit when it came
        if like is UNKNOWN or (is_opaque(like) and (is_opaque(value) or kind is Record)):
            return value
        if like is None:  # where the solution's tree ends, another right one may go on
            return value
        if value is None and like is not None:
            return self._unfit(value, like, f"{what} is None. Is a `return` missing?")
        if is_opaque(like):
            return self._unfit(value, like, f"{what} should be {show(like).strip('<>')}.")
        if issubclass(wanted, dict):
            return self._mapping(value, like, what)
        if wanted in SETS and kind in SETS:
            return value if kind is wanted else wanted(value)
        if is_array(like) or is_table(like):
            return self._array(value, like, what)
        if wanted in SEQUENCES:
            return self._parts(value, like, what)
        codec = codec_for(wanted)
        if is_opaque(value) or (codec and codec.compared and codec is not codec_for(kind)):
            return self._unfit(value, like, f"{what} should be of type `{wanted.__name__}`.")
        return str(value) if wanted is str and kind is np.str_ else value

    def _unfit(self, value: Any, like: Any, reason: str) -> Any:
        return self.unfit(value, like, reason[0].upper() + reason[1:])

    def _mapping(self, value: Any, like: Any, what: str) -> Any:
        reason = f"{what} should be a dict with the keys {show(list(like))}."
        if not issubclass(type(value), dict):
            return self._unfit(value, like, reason)
        other = next(iter(like.values()), None) if self.is_free else None
        fitted = {
            key: self(item, like.get(key, other), f"`{str(key)[:50]}` in {what}")
            for key, item in value.items()
        }
        if type(value) is not type(like) or any(fitted[key] is not value[key] for key in value):
            value = type(like)(fitted)
        return value if value.keys() == like.keys() else self._unfit(value, like, reason)

    def _parts(self, value: Any, like: Any, what: str) -> Any:
        reason = f"{what} should have {len(like)} parts."
        if type(value) in SEQUENCES:
            items = list(value)
        elif type(value) in SETS and self.is_free:
            items = _in_order(value)
        elif (array := array_of(value)) is not None and array.ndim:
            if array.ndim == 1 and array.dtype != object and _holds_long_arrays(like):
                return self._unfit(value, like, f"{reason[:-1]}, but is a single array.")
            items = list(array)
        else:
            return self._unfit(value, like, reason)
        is_list, is_whole = type(like) is list, len(items) == len(like)
        if not (is_whole or is_list):
            return self._unfit(value, like, reason)
        models = like if is_whole else [*like[:1]] * len(items)
        if is_whole or (self.is_free and like):
            items = [
                self(*pair, f"part {n} of {what}")
                for n, pair in enumerate(zip(items, models, strict=True), 1)
            ]
        if type(value) is not type(like) or any(
            a is not b for a, b in zip(items, value, strict=True)
        ):
            value = _sequence_like(like, items)
        counts = (each for each in self.arguments if type(each) is int)
        is_asked_for = len(like) in counts and any(map(_holds_arrays, [*like][:1]))
        if is_whole or (self.is_free and not is_asked_for):
            return value
        return self._unfit(value, like, reason)

    def _array(self, value: Any, like: Any, what: str) -> Any:
        model = array_of(like)
        if model is None:  # a sparse array that is too large to look at
            return value
        asks_if_sparse = any(name in self.mentions for name in ("issparse", "isspmatrix"))
        if (
            asks_if_sparse
            and not is_opaque(value)
            and hasattr(value, "nnz") != hasattr(like, "nnz")
        ):
            return value
        is_numeric = model.dtype.kind in "biufc"
        if type(value) in SETS and model.ndim == 1 and (self.is_free or type(like) is not list):
            value = _in_order(value)
        array = numbers_of(value) if is_numeric else array_of(value)
        if array is None:
            wanted = "a number or a regular array of numbers" if is_numeric else "a regular array"
            if type(like) is list:
                wanted = "a list of numbers" if like else "a list"
            return self._unfit(value, like, f"{what} should be {wanted}.")
        shaped = self._shaped(array, model)
        typed = self._typed(array if shaped is None else shaped, model, value, like)
        if typed is not array or not _is_same_kind(value, like):
            value = _container_like(like, typed)
        if shaped is not None:
            return value
        wanted = f"have shape {model.shape}" if model.ndim else "be one number"
        return self._unfit(value, like, f"{what} should {wanted}, but has shape {array.shape}.")

    def _shaped(self, array: Array, model: Array) -> Array | None:
        if array.shape == model.shape:
            return array
        if self.is_free and model.ndim == 1 and array.squeeze().ndim <= 1:
            shaped = array if array.ndim == 1 else array.reshape(-1)
        elif array.squeeze().shape == model.squeeze().shape:
            shaped = array.reshape(model.shape)
        elif array.size == model.size == 0:
            return array.reshape(model.shape)
        else:
            return None
        if array.size > 1 and array.ndim != model.ndim:
            remark = f"The answer has shape {array.shape}, but should have shape {model.shape}."
            self.remarks.append(remark)
        return shaped

    def _typed(self, array: Array, model: Array, value: Any, like: Any) -> Array:
        """The solution's dtype if nothing is lost by it, unless a dtype may be the task."""
        has_dtypes = hasattr(value, "dtype") and hasattr(like, "dtype")
        if (
            array.dtype == model.dtype
            or model.dtype.kind not in "biufc"
            or (has_dtypes and ("dtype" in self.mentions or model.dtype not in DEFAULT_DTYPES))
            or (type(like) is list and not like)
        ):
            return array
        with np.errstate(all="ignore"):
            converted = (array if model.dtype.kind == "c" else array.real).astype(model.dtype)
        return (
            converted
            if ((converted == array) | (array != array)).all()
            and (model.dtype.kind in "fc" or not (array != array).any())
            else array
        )


def _is_same_kind(value: Any, like: Any) -> bool:
    """Whether it is in the solution's container. A list must also hold what that one does."""
    if type(value) is not type(like):
        return hasattr(like, "dtype") and issubclass(type(value), type(like))
    if type(like) is not list:
        return True
    if (kinds := set(map(type, value))) == {list}:
        return all(_is_same_kind(row, []) for row in value)
    return kinds <= NUMBERS or [*map(type, value)] == [*map(type, like)]


def _container_like(like: Any, array: Array) -> Any:
    codec = codec_for(type(like))
    if codec and codec.from_array:
        try:
            return codec.from_array(array, like)
        except (TypeError, ValueError):  # too many dimensions for it
            return array
    if type(like) is list and like and isinstance(like[0], np.generic) and array.ndim == 1:
        return list(array)
    return array.tolist()


def _sequence_like(like: Any, items: list[Any]) -> Any:
    if type(like) is Record:
        return record(like._fields, items)
    return items if type(like) is range else type(like)(items)


def _holds_long_arrays(parts: Any) -> bool:
    return any(type(part) is np.ndarray and part.size > 1 for part in parts)


def _holds_arrays(value: Any) -> bool:
    return type(value) is np.ndarray or (type(value) is tuple and any(map(_holds_arrays, value)))


def _in_order(items: Any) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def blank(value: Any) -> Any:
    """What fitting needs of the solution's answer: containers and shapes, and no values."""
    kind = type(value)
    codec = codec_for(kind)
    if value is None or value is UNKNOWN or is_opaque(value):
        return value
    if issubclass(kind, dict):
        return kind({key: blank(item) for key, item in value.items()})
    if kind is range:
        return range(len(value))
    if kind in SEQUENCES:
        return _sequence_like(value, [blank(item) for item in value])
    if kind in NUMBERS or kind in SETS or issubclass(kind, str):
        return kind()
    if codec and codec.compared:
        return kind(dtype=float)
    if codec and codec.from_array and (array := array_of(value)) is not None:
        return codec.from_array(np.zeros_like(array), value)
    return ""
