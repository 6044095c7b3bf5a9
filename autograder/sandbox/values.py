"""The plain data that crosses between processes. Nothing here is unpickled or evaluated."""

import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from autograder.sandbox import limits

Text = Annotated[str, Meta(max_length=500)]


class _Tagged(Struct, array_like=True, gc=False):
    pass


class Array(_Tagged, tag=0):
    """An array or, with no dimensions, a NumPy scalar."""

    dtype: Literal["d", "i8", "?"]
    shape: tuple[Annotated[int, Meta(ge=0, le=limits.VALUE_SIZE)], ...]
    data: bytes


class Items(_Tagged, tag=1):
    container: Literal["list", "tuple", "dict"]
    items: list["Packed"]


class Handle(_Tagged, tag=2):
    """A function that stays where it is, and is called from the other side."""

    number: Annotated[int, Meta(ge=0)]
    belongs_to_sender: bool


class Other(_Tagged, tag=3):
    description: Text


Packed = None | bool | int | float | str | Array | Items | Handle | Other

_DTYPES: dict[str, Literal["d", "i8", "?"]] = {"f": "d", "i": "i8", "u": "i8", "b": "?"}
_CONTAINERS: dict[str, Callable[[list[Any]], Any]] = {"list": list, "tuple": tuple, "dict": dict}
_FLOAT = np.dtype(float)
_FLOATS, _INTEGERS = {float, np.float64}, {int, np.int64}
_NUMPY_VALUES = (np.ndarray, np.number, np.bool_)
_ITEM_SIZE = 8


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that couldn't cross. It equals nothing."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


@dataclass(frozen=True, eq=False)
class Remote:
    """one of your functions"""

    __name__ = "function"

    codec: "Codec"
    number: int

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.codec.call_remote(self.number, args, kwargs)


Remote.__name__ = "function"  # as students' TypeErrors should name it


class _TooMuch(Exception):
    pass


def _nowhere(number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    raise TypeError("this function belongs to no process")


class Codec:
    """Packs and unpacks values for one connection, and keeps the functions that it handed out."""

    def __init__(
        self, call_remote: Callable[[int, tuple[Any, ...], dict[str, Any]], Any] = _nowhere
    ) -> None:
        self.call_remote = call_remote
        self.exported: list[Callable[..., Any]] = []
        self._room = 0

    def pack(self, value: Any) -> Packed:
        kind = type(value)
        if kind is np.float64 or (
            kind is np.ndarray and value.dtype is _FLOAT and value.size < 1000
        ):
            return Array("d", value.shape, value.tobytes())  # most values, so the quickest way
        self._room = limits.VALUE_SIZE
        try:
            return self._pack(value, 0)
        except _TooMuch as excess:
            return Other(str(excess))

    def unpack(self, packed: Packed, depth: int = 0) -> Any:
        """A fresh value. Nonsense raises ValueError, TypeError or LookupError."""
        if type(packed) is Array:
            array: Any = np.ndarray(packed.shape, packed.dtype, packed.data)
            if not packed.data and np.prod([n or 1.0 for n in packed.shape]) > limits.VALUE_SIZE:
                raise ValueError("an empty array of a vast shape")
            return array.copy() if packed.shape else array[()]
        if type(packed) is Items:
            if depth > limits.VALUE_DEPTH:
                raise ValueError("nested too deeply")
            items = packed.items
            if not set(map(type, items)) <= {int, float}:
                items = [self.unpack(item, depth + 1) for item in items]
            return _CONTAINERS[packed.container](items)
        if type(packed) is Handle:
            mine = not packed.belongs_to_sender
            return self.exported[packed.number] if mine else Remote(self, packed.number)
        return Opaque(packed.description) if type(packed) is Other else packed

    def _pack(self, value: Any, depth: int) -> Packed:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value  # type: ignore[no-any-return]
        if kind is list or kind is tuple:
            return Items("list" if kind is list else "tuple", self._pack_items(value, depth))
        if isinstance(value, _NUMPY_VALUES):
            return self._pack_array(np.asarray(value), depth)
        if isinstance(value, int) and -(2**63) <= value < 2**63:
            return int(value)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, str):
            self._spend(len(value))
            return value.encode(errors="replace").decode()
        if kind is Remote and value.codec is self:
            return Handle(value.number, belongs_to_sender=False)
        if callable(value):
            self.exported.append(value)
            return Handle(len(self.exported) - 1, belongs_to_sender=True)
        if isinstance(value, Mapping):
            return Items("dict", self._pack_all(value.items(), depth))
        if isinstance(value, Iterable):
            container: Any = "tuple" if isinstance(value, tuple) else "list"
            return Items(container, self._pack_all(value, depth))
        return Other(f"an object of type {kind.__name__[:100]}")

    def _pack_array(self, array: np.ndarray[Any, Any], depth: int) -> Packed:
        self._spend(array.nbytes)
        dtype = _DTYPES.get(array.dtype.kind)
        if dtype is None:
            return self._pack(array.tolist(), depth)
        return Array(dtype, array.shape, np.asarray(array, dtype).tobytes())

    def _pack_items(self, items: list[Any] | tuple[Any, ...], depth: int) -> list[Packed]:
        """Plain loops answer with long lists of numbers, which need no look one by one."""
        kinds = set(map(type, items))
        if kinds <= _FLOATS or (
            kinds <= _INTEGERS and -(2**63) <= min(items) <= max(items) < 2**63
        ):
            self._spend(_ITEM_SIZE * len(items))
            return list(map(float if kinds <= _FLOATS else int, items))
        return self._pack_all(items, depth)

    def _pack_all(self, items: Iterable[Any], depth: int) -> list[Packed]:
        if depth >= limits.VALUE_DEPTH:
            raise _TooMuch("a value that is nested too deeply")
        packed = []
        for item in items:
            self._spend(_ITEM_SIZE)
            packed.append(self._pack(item, depth + 1))
        return packed

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise _TooMuch("a value that is far too large")


def is_plain(packed: Packed) -> bool:
    """Whether it means the same in every process."""
    if isinstance(packed, Items):
        return all(map(is_plain, packed.items))
    return not isinstance(packed, Handle | Other)


def has_changed(value: Any, packed: Packed) -> bool:
    """Whether a value is no longer what it was unpacked from."""
    if type(packed) is Array:
        return bool(value.tobytes() != packed.data or value.shape != packed.shape)
    if type(packed) is not Items:
        return False
    items = list(value.items() if packed.container == "dict" else value)
    return len(items) != len(packed.items) or any(map(_is_replaced, items, packed.items))


def _is_replaced(item: Any, packed: Packed) -> bool:
    if type(packed) is Items:
        return type(item).__name__ != packed.container or has_changed(item, packed)
    if type(packed) is Array:
        return not isinstance(item, _NUMPY_VALUES) or has_changed(item, packed)
    return type(packed) not in (Handle, Other) and repr(Codec().pack(item)) != repr(packed)
