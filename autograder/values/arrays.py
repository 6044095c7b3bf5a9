"""Codecs for NumPy: arrays and scalars of any dtype, and random generators."""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.values.codecs import LONGEST_AXIS, Codec, Spell

Array = np.ndarray[Any, Any]

RAW_KINDS = "biufcmMSU"
"""The dtypes whose bytes are all there is to them."""

DEFAULT_DTYPES = (np.dtype(float), np.dtype(np.int64), np.dtype(bool))

_RAW_DTYPE = re.compile(r"[<>|]?[biufcmMSUd?]\d{0,7}(\[\w{1,8}\])?")
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


@lru_cache(maxsize=100)
def _raw_dtype(name: str) -> np.dtype[Any]:
    if not _RAW_DTYPE.fullmatch(name):
        raise ValueError("not a plain dtype")
    return np.dtype(name)


def from_bytes(dtype: str, shape: list[int], data: bytes) -> Any:
    """A fresh array or, with no dimensions, a scalar."""
    array: Array = np.ndarray(shape, dtype if dtype == "d" else _raw_dtype(dtype), data)
    if array.nbytes != len(data):
        raise ValueError("the bytes don't fill the array")
    if not data:
        _refuse_vast(shape)
    return array.copy() if shape else array[()]


def _refuse_vast(shape: Any) -> None:
    if math.prod(length or 1 for length in shape) > LONGEST_AXIS:
        raise ValueError("an empty array of a vast shape")


def _split(value: Any) -> tuple[Any, ...]:
    """For the arrays that aren't sent as bytes."""
    array = np.asarray(value)
    if names := array.dtype.names:
        fields = {name: array[name] for name in names}
        return "fields", array.ndim, fields, isinstance(value, np.void)
    if array.dtype.kind in RAW_KINDS:
        return "alone", array.reshape(1)
    return {"O": "objects", "T": "texts"}[array.dtype.kind], array.shape, array.ravel().tolist()


def _join(parts: list[Any]) -> Any:
    match parts:
        case "alone", np.ndarray() as array:
            return array.reshape(())
        case "fields", ndim, fields, is_scalar:
            columns = {name: np.asarray(column) for name, column in fields.items()}
            [shape] = {column.shape[:ndim] for column in columns.values()}
            array = np.empty(shape, [(k, c.dtype, c.shape[ndim:]) for k, c in columns.items()])
            for name, column in columns.items():
                array[name] = column
            return array[()] if is_scalar else array
        case "objects" | "texts" as kind, shape, list(items):
            _refuse_vast(shape if not items else ())
            array = np.fromiter(items, object, len(items)).reshape(shape)
            return array if kind == "objects" else array.astype("T")
    raise ValueError("no array")


def _overwrite(old: Array, new: Array) -> None:
    old.shape = new.shape
    old[...] = new


def _literal(value: Any, spell: Spell) -> str:
    spelt_as = {"M": str, "m": np.int64}.get(value.dtype.kind)  # dates and durations
    entries = value.astype(spelt_as) if spelt_as else value
    if isinstance(value, np.void | np.timedelta64):
        return f"{_literal(np.asarray(value), spell)}[()]"
    if isinstance(value, np.generic):
        is_usual = value.dtype in DEFAULT_DTYPES or value.dtype.kind in "SU"
        return spell(entries.item()) if is_usual else f"np.{type(value).__name__}({str(value)!r})"
    if value.dtype.char in "gG":  # their `tolist` keeps NumPy's scalars
        entries = value.astype(complex if value.dtype.kind == "c" else float)
    is_inferred = value.size and (value.dtype in DEFAULT_DTYPES or value.dtype.kind in "SU")
    name = value.dtype.descr if value.dtype.names else str(value.dtype)
    dtype = "" if is_inferred else f", dtype={name!r}"
    if not value.size:
        return f"np.zeros({value.shape}{dtype})"
    return f"np.array({spell(entries.tolist())}{dtype})"


def _generator(parts: list[Any]) -> np.random.Generator:
    [state] = parts
    generator = np.random.Generator(_bit_generator(state))
    generator.bit_generator.state = state
    return generator


def _random_state(parts: list[Any]) -> np.random.RandomState:
    [state] = parts
    generator = np.random.RandomState(_bit_generator(state))
    generator.set_state(state)
    return generator


def _bit_generator(state: dict[str, Any]) -> Any:
    """NumPy takes the position in a generator's buffer on trust."""
    position = state["state"].get("pos", 0), state.get("buffer_pos", 0)
    if not (
        state["bit_generator"] in _BIT_GENERATORS and 0 <= min(position) <= max(position) <= 624
    ):
        raise ValueError("no generator")
    return getattr(np.random, state["bit_generator"])(0)


CODECS = [
    Codec(
        "numpy.array",
        (np.ndarray,),
        _split,
        _join,
        _literal,
        _overwrite,
        array=np.asarray,
        from_array=lambda array, like: array,
    ),
    Codec(
        "numpy.scalar",
        (np.generic, np.floating, np.character),
        _split,
        _join,
        _literal,
        array=np.asarray,
        from_array=lambda array, like: array[()],
    ),
    Codec(
        "numpy.Generator",
        (np.random.Generator,),
        lambda value: [value.bit_generator.state],
        _generator,
        lambda value, spell: "np.random.default_rng(0)",
        lambda old, new: setattr(old.bit_generator, "state", new.bit_generator.state),
        is_consumed=lambda value: True,
    ),
    Codec(
        "numpy.RandomState",
        (np.random.RandomState,),
        lambda value: [value.get_state(legacy=False)],
        _random_state,
        lambda value, spell: "np.random.RandomState(0)",
        lambda old, new: old.set_state(new.get_state(legacy=False)),
        is_consumed=lambda value: True,
    ),
]
