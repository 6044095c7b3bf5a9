"""In the sandbox: let code run that an older NumPy or a newer Python accepts, as Colab's do."""

import ctypes
import itertools
import math
import typing
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import wraps
from inspect import signature
from types import GeneratorType
from typing import Any

import numpy as np

_RENAMED = {
    "all": "alltrue",
    "any": "sometrue",
    "asmatrix": "mat",
    "bytes_": "string_",
    "complex128": "cfloat complex_",
    "cumprod": "cumproduct",
    "float64": "float_",
    "inf": "Inf Infinity PINF infty",
    "longdouble": "longfloat",
    "nan": "NAN NaN",
    "prod": "product",
    "round": "round_",
    "str_": "unicode_",
    "trapezoid": "trapz",
    "vstack": "row_stack",
}
_RENAMED_KEYWORDS = {
    "reshape": ("newshape", "shape"),
    **dict.fromkeys(
        ("percentile", "quantile", "nanpercentile", "nanquantile"), ("interpolation", "method")
    ),
}
_IMMUTABLE_TYPE = 1 << 8

restored_names: dict[str, Any] = {}
"""NumPy's. A star import brings them too, but never in place of something else."""


def accept_other_versions() -> None:
    _restore_numpy()
    for module, name, function in (
        (itertools, "batched", _batched),
        (math, "sumprod", lambda p, q: sum(a * b for a, b in zip(p, q, strict=True))),
        (math, "fma", lambda x, y, z: x * y + z),
        (typing, "override", lambda method: method),
    ):
        vars(module).setdefault(name, function)


def accept_old_keywords(texts: Collection[str]) -> None:
    """Only those that a submission spells, since each slows down every call of its function."""
    for name, (old, new) in _RENAMED_KEYWORDS.items():
        function = getattr(np, name)
        if any(old in text for text in texts) and new in signature(function).parameters:
            setattr(np, name, _with_old_keyword(function, old, new))


def _restore_numpy() -> None:
    removed = {old: getattr(np, new) for new in _RENAMED for old in _RENAMED[new].split()}
    removed |= {kind.__name__: kind for kind in (int, float, complex, str, object)}
    removed |= {"asfarray": _asfarray, "in1d": _in1d, "NINF": -np.inf, "math": math}
    restored_names.update({name: removed[name] for name in removed.keys() - vars(np).keys()})
    vars(np).update(restored_names)
    vars(np)["sum"] = _with_generators(np.sum)
    is_true = np.ndarray.__bool__
    _extend_arrays(
        __bool__=lambda array: array.size > 0 and is_true(array),
        __complex__=_of_one_element(np.ndarray.__complex__),
        __float__=_of_one_element(np.ndarray.__float__),
        __int__=_of_one_element(np.ndarray.__int__),
        ptp=lambda array, *args, **kwargs: np.ptp(array, *args, **kwargs),
    )


def _batched(items: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    iterator = iter(items)
    while batch := tuple(itertools.islice(iterator, n)):
        yield batch


def _asfarray(a: Any, dtype: Any = float) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def _in1d(*args: Any, **kwargs: Any) -> Any:
    return np.isin(*args, **kwargs).ravel()


def _with_old_keyword(function: Callable[..., Any], old: str, new: str) -> Callable[..., Any]:
    @wraps(function)
    def lenient(*args: Any, **kwargs: Any) -> Any:
        if old in kwargs:
            kwargs[new] = kwargs.pop(old)
        return function(*args, **kwargs)

    return lenient


def _with_generators(add: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(add)
    def lenient(a: Any, *args: Any, **kwargs: Any) -> Any:
        return sum(a) if type(a) is GeneratorType else add(a, *args, **kwargs)

    return lenient


def _of_one_element(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Until NumPy 2.4, `float`, `int` and `math` took a 1×1 array for its number."""
    return lambda array: convert(np.asarray(array).reshape(()) if array.size == 1 else array)


def _extend_arrays(**methods: Any) -> None:
    """Python lets no one set methods on a type written in C, unless a flag of the type is off."""
    words = range(0, type.__basicsize__, ctypes.sizeof(ctypes.c_void_p))
    fields = (ctypes.c_ulong.from_address(id(np.ndarray) + offset) for offset in words)
    flags = next(field for field in fields if field.value == np.ndarray.__flags__)
    flags.value &= ~_IMMUTABLE_TYPE
    for name, method in methods.items():
        setattr(np.ndarray, name, method)
    flags.value |= _IMMUTABLE_TYPE
