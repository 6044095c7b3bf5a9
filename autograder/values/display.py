"""Values as text: briefly for a person to read, or whole for Python to run."""

from typing import Any

import numpy as np

from autograder.values.codecs import codec_for
from autograder.values.placeholders import Opaque

LONGEST_SHOWN = 600
VANISHING = 1e-100
"""Smaller numbers are shown as 0: they are what is left of an underflow."""


def show(value: Any) -> str:
    """A value as a student would type it, cut short if it is long."""
    text = _Brief().spell(value)
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " …"


def literal(value: Any) -> str:
    """An expression for the value, given `np`, `pd`, `scipy`, `torch` and the types it names.

    What has no codec is shown in angle brackets, which Python refuses.
    """
    if type(value) is float:
        return repr(value) if np.isfinite(value) else f"float('{value}')"
    if type(value) in (bool, type(None)):
        return repr(value)
    if issubclass(type(value), Opaque):
        return str(vars(value)["_expression"] or f"<{vars(value)['_description']}>")
    if codec := codec_for(type(value)):
        return codec.literal(value, literal)
    return _described(value)


class _Brief:
    """Gives up on the entries that wouldn't be shown anyway."""

    def __init__(self) -> None:
        self._room = LONGEST_SHOWN

    def spell(self, value: Any) -> str:
        self._room -= 1
        kind = type(value)
        if self._room < 0:
            return ""
        if issubclass(kind, np.ndarray | np.generic):
            return self.spell(_entries(np.asarray(value)))
        if kind is float:
            return "0" if abs(value) < VANISHING else f"{value:.8g}"
        if kind is int and value.bit_length() > 2 * LONGEST_SHOWN:
            return f"<a number of {value.bit_length()} bits>"
        if kind in (bool, type(None)):
            return repr(value)
        if issubclass(kind, Opaque):
            return f"<{vars(value)['_description']}>"
        if codec := codec_for(kind):
            return codec.literal(value[:LONGEST_SHOWN] if kind is list else value, self.spell)
        return _described(value)


def _entries(array: np.ndarray[Any, Any]) -> Any:
    if array.dtype.kind in "mM":
        return array.astype(str).tolist()
    if array.dtype.kind == "c":
        return array.astype(complex).tolist()
    if array.dtype.kind != "f":
        return array.tolist()
    # By way of text, a float32's 0.1 stays 0.1.
    is_narrow = array.dtype.itemsize < 8 and array.size <= LONGEST_SHOWN
    array = (array.astype(str) if is_narrow else array).astype(float)
    if np.isfinite(array).all():
        array = np.where(np.abs(array) < 1e-14 * np.abs(array).max(initial=0), 0.0, array)
    return array.tolist()


def _described(value: Any) -> str:
    """Without an address, so that results repeat."""
    if isinstance(value, type | np.ufunc):
        name = value.__name__
        return f"np.{name}" if vars(np).get(name) is value else name
    if callable(value) and hasattr(value, "__name__"):
        return f"<{(value.__doc__ or 'a function').strip().splitlines()[0]}>"
    text = repr(value)
    return f"<an object of type {type(value).__name__}>" if " at 0x" in text else text
