"""Turn values into nested lists of numbers, text and bytes, and back. Nothing is evaluated."""

import marshal
import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from autograder.values.arrays import DEFAULT_DTYPES, RAW_KINDS, from_bytes
from autograder.values.codecs import ALL_LIBRARIES, Codec, codec_for, codec_tagged
from autograder.values.natives import RECORD

Packed = Any
"""An atom, or a list that starts with one of the three numbers below. Gradebooks store these."""

ARRAY, CODED, REFERENCE = range(3)

MOST_DEPTH = 80
ATOMS = frozenset({float, bool, type(None), int, str, bytes})

_USUAL_CODES = {each: each.str for each in DEFAULT_DTYPES} | {np.dtype(float): "d"}
_USUAL_SCALARS = frozenset(each.type for each in DEFAULT_DTYPES)
_ITEM_SIZE = 8
_SURROGATE = re.compile("[\ud800-\udfff]")


class TooLarge(Exception):
    """A value exceeds its room, or is nested too deeply."""


class NoCodec(Exception):
    def __init__(self, value: Any) -> None:
        super().__init__(f"an object of type `{type(value).__name__}`")


class Packer:
    """For plain values. Subclasses say what becomes of the others."""

    is_copying = True
    """False where an array may have to go by reference."""

    def __init__(self, libraries: frozenset[str] = ALL_LIBRARIES) -> None:
        self.libraries = libraries
        self.room = math.inf
        """The bytes that may still be packed."""

    def pack(self, value: Any, depth: int = 0) -> Packed:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if kind is int and -(2**63) <= value < 2**63:
            return value
        if kind is bytes or (kind is str and value.isascii()):
            self._spend(len(value))
            return value
        is_copied = kind in _USUAL_SCALARS or (
            kind is np.ndarray and self.is_copying and value.ndim
        )
        if is_copied and (code := _USUAL_CODES.get(value.dtype)):
            self.room -= value.nbytes  # most values, so the quickest way
            if self.room >= 0:
                return [ARRAY, code, [*value.shape], value.tobytes()]
        return self.pack_object(value, depth)

    def pack_object(self, value: Any, depth: int) -> Packed:
        kind = type(value)
        is_scalar = issubclass(kind, np.generic)
        if (is_scalar or (issubclass(kind, np.ndarray) and value.ndim)) and (
            value.dtype.kind in RAW_KINDS
        ):
            array = np.asarray(value)
            self._spend(array.nbytes)
            code = _USUAL_CODES.get(array.dtype) or array.dtype.str
            return [ARRAY, code, [*array.shape], array.tobytes()]
        if codec := self.codec_of(value):
            try:
                parts = self.split(codec, value)
            except (TypeError, ValueError, LookupError):  # a rare variety of its type
                return self.pack_other(value)
            if (
                len(parts) > 1
                and type(parts[0]) in _USUAL_SCALARS
                and len({*map(type, parts)}) == 1
            ):
                # As plain loops over arrays make them. One array is quicker than its entries.
                return [CODED, codec.tag, [], Packer.pack_object(self, np.array(parts), depth)]
            return [CODED, codec.tag, self.pack_parts(codec, parts, depth)]
        return self.pack_other(value)

    def codec_of(self, value: Any) -> Codec | None:
        kind = type(value)
        if kind is not tuple and issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return RECORD
        return codec_for(kind, self.libraries)

    def split(self, codec: Codec, value: Any) -> list[Any]:
        return list(codec.split(value))

    def pack_parts(self, codec: Codec, parts: list[Any], depth: int) -> list[Packed]:
        if depth >= MOST_DEPTH:
            raise TooLarge
        self._spend(_ITEM_SIZE * len(parts))
        if len(parts) > 4 and self._are_atoms(parts):
            return parts  # long lists and columns of text need no look one by one
        return [self.pack(part, depth + 1) for part in parts]

    def pack_other(self, value: Any) -> Packed:
        raise NoCodec(value)

    def unpack(self, packed: Packed, depth: int = 0) -> Any:
        """A fresh value. Nonsense raises some `Exception`."""
        if type(packed) in ATOMS:
            return packed
        if packed[0] == ARRAY:
            return from_bytes(packed[1], packed[2], packed[3])
        if depth > MOST_DEPTH:
            raise TooLarge
        if packed[0] != CODED:
            return self.unpack_reference(packed, depth)
        _, tag, parts, *scalars = packed
        if scalars:
            [(_, code, shape, data)] = scalars
            if code not in _USUAL_CODES.values():  # smaller ones would unpack to far more
                raise ValueError("not the usual scalars")
            parts = [*from_bytes(code, shape, data).ravel()]
        elif not ATOMS.issuperset(map(type, parts)):
            parts = [self.unpack(part, depth + 1) for part in parts]
        return codec_tagged(tag, self.libraries).join(parts)

    def unpack_reference(self, packed: Packed, depth: int) -> Any:
        raise ValueError("not a plain value")

    def _are_atoms(self, items: list[Any]) -> bool:
        kinds = set(map(type, items))
        if kinds == {int}:
            return bool(-(2**63) <= min(items) <= max(items) < 2**63)
        if not kinds <= {float, bool, str, type(None)}:
            return False
        text = "".join([item for item in items if type(item) is str]) if str in kinds else ""
        self._spend(len(text))
        return text.isascii() or not _SURROGATE.search(text)

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise TooLarge


class _Copier(Packer):
    def __init__(self, substitute: Callable[[Any], Any]) -> None:
        super().__init__()
        self._substitute = substitute

    def pack_other(self, value: Any) -> Packed:
        return [REFERENCE, self._substitute(value)]

    def unpack_reference(self, packed: Packed, depth: int) -> Any:
        return packed[1]


def copy_of(value: Any, substitute: Callable[[Any], Any] = lambda other: other) -> Any:
    """A copy that shares no array or container. What has no codec goes through `substitute`."""
    if type(value) in ATOMS:
        return value
    if type(value) is np.ndarray and value.dtype != object:
        return value.copy()
    if (codec := codec_for(type(value))) and codec.compared:
        return value.copy()  # a table's cells are seldom containers, and there may be millions
    copier = _Copier(substitute)
    return copier.unpack(copier.pack(value))


def key_of(packed: Packed) -> bytes:
    """Equal for equal packed values only; unlike `==`, it tells 1 from True and holds for NaN."""
    return marshal.dumps(packed, 2)


class Observer(Packer):
    """Notices when a value changes. Unless `is_whole`, only in what a function must leave alone."""

    def __init__(
        self, libraries: frozenset[str] = ALL_LIBRARIES, *, is_whole: bool = False
    ) -> None:
        super().__init__(libraries)
        self._is_whole = is_whole

    def state_of(self, value: Any) -> bytes:
        with suppress(TooLarge):
            return key_of(self.pack(value))
        return b""

    def split(self, codec: Codec, value: Any) -> list[Any]:
        return list((codec.split if self._is_whole else codec.content or codec.split)(value))

    def pack_other(self, value: Any) -> Packed:
        return [REFERENCE, 0 if type(value) is partial else id(value)]  # codecs make partials anew


def same(one: Any, other: Any) -> bool:
    """Whether two values are exactly alike, in their types too."""
    return Observer().state_of(one) == Observer().state_of(other)
