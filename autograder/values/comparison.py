"""What checks are written with, and what counts as the same answer.

Handouts carry a copy of this file, so it imports nothing but NumPy.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

RELATIVE_TOLERANCE = 1e-7
ABSOLUTE_TOLERANCE = 1e-9
LONGEST_SHOWN = 600
VALUES_DIFFER = "The values differ."

Test = TypeVar("Test", bound=Callable[..., None])


@dataclass(frozen=True)
class Marking:
    exercise: str
    weight: float


class Mismatch(AssertionError):
    """An answer isn't what a check expected."""

    def __init__(self, message: str, actual: Any, expected: Any) -> None:
        super().__init__(message)
        self.actual = actual
        self.expected = expected


class Misshapen(UserWarning):
    """An answer has the right values, in a row or column matrix."""


def check(exercise: str, *, weight: float = 1) -> Callable[[Test], Test]:
    """Make a test count towards an exercise. Its checks share its points by weight."""
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @check("train_loss")')
    if not weight >= 0:
        raise ValueError("a check's weight can't be below 0")

    def mark(test: Test) -> Test:
        vars(test)["marking"] = Marking(exercise, weight)
        return test

    return mark


def assert_close(
    actual: Any,
    expected: Any,
    message: str = VALUES_DIFFER,
    *,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = ABSOLUTE_TOLERANCE,
) -> None:
    """Fail unless `actual` holds the values of `expected`, in whatever container.

    Values may differ by `atol` plus `rtol` times the largest expected value in their array.
    """
    __tracebackhide__ = True
    if not _close(conform(actual, expected), expected, rtol, atol):
        raise Mismatch(message, actual, expected)
    if remark := shape_remark(actual, expected):
        warnings.warn(remark, Misshapen, stacklevel=2)


def is_close(
    actual: Any, expected: Any, rtol: float = RELATIVE_TOLERANCE, atol: float = ABSOLUTE_TOLERANCE
) -> bool:
    """Whether `assert_close` would pass."""
    try:
        return _close(conform(actual, expected), expected, rtol, atol)
    except Mismatch:
        return False


def conform(value: Any, like: Any, *, any_length: bool = False) -> Any:
    """Put an answer in the containers and shape of `like`, or say why it doesn't fit."""
    if value is None and like is not None:
        raise Mismatch("The answer is None. Is a `return` missing?", value, like)
    if isinstance(like, dict):
        if not isinstance(value, dict) or value.keys() != like.keys():
            raise Mismatch(
                f"The answer should be a dict with the keys {show(list(like))}.", value, like
            )
        return {key: conform(value[key], like[key], any_length=any_length) for key in like}
    if _has_parts(like):
        if not _is_sequence(value) or len(value) != len(like):
            raise Mismatch(f"The answer should have {len(like)} parts.", value, like)
        pairs = zip(value, like, strict=True)
        parts = [conform(part, model, any_length=any_length) for part, model in pairs]
        return tuple(parts) if isinstance(like, tuple) else parts
    model = _numbers(like)
    if model is None:
        return value
    array = _numbers(value)
    if array is None:
        raise Mismatch("The answer should be a number or a regular array of numbers.", value, like)
    if array.shape != model.shape:
        if any_length and model.ndim == 1 and array.squeeze().ndim <= 1:
            array = array.reshape(-1)
        elif array.squeeze().shape == model.squeeze().shape:
            array = array.reshape(model.shape)
        else:
            wanted = f"have shape {model.shape}" if model.ndim else "be one number"
            raise Mismatch(f"The answer should {wanted}, but has shape {array.shape}.", value, like)
    if array.dtype != model.dtype:
        with np.errstate(all="ignore"):
            converted = array.astype(model.dtype)
        array = converted if (converted == array).all() else array.astype(float)
    return array if array.ndim else array[()]


def shape_remark(value: Any, like: Any) -> str | None:
    """What is wrong with the shape of an answer that `conform` accepts, if anything."""
    if isinstance(like, dict):
        return shape_remark([value[key] for key in like], tuple(like.values()))
    if _has_parts(like):
        return next(filter(None, map(shape_remark, value, like)), None)
    array, model = _numbers(value), _numbers(like)
    if array is None or model is None or array.size <= 1 or array.ndim == model.ndim:
        return None
    return f"The answer has shape {array.shape}, but should have shape {model.shape}."


def show(value: Any) -> str:
    """A value as a student would type it, cut short if it is long."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
        noise = np.abs(value) < 1e-14 * np.abs(value).max(initial=0)
        value = np.where(noise, 0.0, value)
    text = _spell(value)
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " …"


def _spell(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value + 0.0:.8g}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(_spell, value[:LONGEST_SHOWN]))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if callable(value):
        return f"<{value.__doc__ or 'a function'}>"
    return repr(value)


def _close(actual: Any, expected: Any, rtol: float, atol: float) -> bool:
    if isinstance(expected, dict):
        return all(_close(actual[key], expected[key], rtol, atol) for key in expected)
    if _has_parts(expected):
        return all(_close(*pair, rtol, atol) for pair in zip(actual, expected, strict=True))
    model = _numbers(expected)
    if model is None:
        return _spell(actual) == _spell(expected)
    if (actual == model).all():
        return True
    model = model.astype(float)
    if not (finite := np.isfinite(model)).all():
        actual = np.asarray(actual)
        is_alike = np.array_equal(actual[~finite], model[~finite], equal_nan=True)
        return is_alike and _close(actual[finite], model[finite], rtol, atol)
    return bool(np.abs(actual - model).max() <= atol + rtol * np.abs(model).max())


def _has_parts(value: Any) -> bool:
    """A tuple, or a list that is no array of numbers, is compared part by part."""
    return isinstance(value, tuple) or (
        isinstance(value, list)
        and (any(isinstance(part, tuple | np.ndarray) for part in value) or _numbers(value) is None)
    )


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _numbers(value: Any) -> np.ndarray[Any, Any] | None:
    try:
        array = np.asarray(value)
    except ValueError:
        # Ragged, unless it only mixes numbers with one-element arrays.
        parts = [_numbers(part) for part in value]
        items = [part.item() for part in parts if part is not None and part.size == 1]
        return np.array(items) if len(items) == len(parts) else None
    return array if array.dtype.kind in "biuf" else None
