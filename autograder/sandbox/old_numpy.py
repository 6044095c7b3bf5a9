"""In the sandbox: let code run that the NumPy on a student's machine still accepts."""

import ctypes
import math
from collections.abc import Callable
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
_IMMUTABLE_TYPE = 1 << 8


def restore_old_numpy() -> None:
    removed = {old: getattr(np, new) for new in _RENAMED for old in _RENAMED[new].split()}
    removed |= {kind.__name__: kind for kind in (int, float, complex, str, object)}
    removed |= {"asfarray": _asfarray, "in1d": _in1d, "NINF": -np.inf, "math": math}
    for name in removed.keys() - vars(np).keys():
        setattr(np, name, removed[name])
        np.__all__.append(name)
    _extend_arrays(
        __float__=_of_one_element(np.ndarray.__float__),
        __int__=_of_one_element(np.ndarray.__int__),
        ptp=lambda array, *args, **kwargs: np.ptp(array, *args, **kwargs),
    )


def _asfarray(a: Any, dtype: Any = float) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def _in1d(*args: Any, **kwargs: Any) -> Any:
    return np.isin(*args, **kwargs).ravel()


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
