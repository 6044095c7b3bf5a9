"""Everything that some code's next steps can depend on, as a value to compare.

It fails for whatever might hold more than it shows: a clock, a generator, a file, a callback.
"""

import builtins
import dis
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_MOST_PARTS = 2000
_MOST_BYTES = 2**20

_PURE_BUILTINS = """abs all any bool dict divmod enumerate filter float int isinstance len list map
    max min pow print range reversed round set sorted str sum tuple zip object"""
_PURE_NUMPY = "arange array asarray eye float64 full int64 ndarray ones zeros"
_ARRAY_FUNCTION = type(np.dot)
_BOOKKEEPING = ("__dict__", "__weakref__")


class Unknowable(Exception):
    pass


class Snapshot:
    def __init__(self, attributes: Iterable[str]) -> None:
        self._attributes = set(attributes)
        self._modules: list[ModuleType] = []
        self._parts: list[object] = []
        self._met: dict[int, tuple[int, Any]] = {}

    def add_names(
        self, names: Iterable[str], scopes: Sequence[Mapping[str, Any]], *, only_grow: bool = False
    ) -> None:
        for name in names:
            if name.startswith("__"):  # in a class, it stands for another name
                raise Unknowable
            depth = next((n for n, scope in enumerate(scopes) if name in scope), None)
            self._parts.append(depth)
            if depth is None:
                continue
            value = scopes[depth][name]
            if only_grow and type(value) in (int, float, np.float64, str, list):
                self._parts.append(type(value))
            else:
                self._add(value)

    def finish(self) -> Hashable:
        """A module counts for those of its members that any of the code may ask for."""
        asked: set[tuple[ModuleType, str]] = set()
        while new := {(m, name) for m in self._modules for name in self._attributes} - asked:
            asked |= new
            for module, name in sorted(new, key=lambda pair: (pair[0].__name__, pair[1])):
                if name in vars(module) or name in vars(module).get("__all__", ()):
                    self._add(vars(module).get(name, Unknowable()))
        if any(name.startswith("__") or name == "ctypes" for name in self._attributes):
            raise Unknowable
        return tuple(self._parts)

    def _add(self, value: Any) -> None:
        if id(value) in self._met:
            self._parts.append(("again", self._met[id(value)][0]))
            return
        self._met[id(value)] = len(self._met), value
        label, contents = self._open(value)
        self._parts.append((type(value), label, len(contents)))
        if len(self._parts) + len(contents) > _MOST_PARTS:
            raise Unknowable
        for each in contents:
            self._add(each)

    def _open(self, value: Any) -> tuple[Hashable, Sequence[Any]]:
        """What tells a value from others of its type, and the values within it."""
        kind = type(value)
        if value is None or kind in (bool, int, str, bytes):
            return value, ()
        if kind in (float, complex, range):
            return repr(value), ()
        if kind in (list, tuple):
            return None, value
        if kind is dict and len(value) < _MOST_PARTS:
            return None, [*value, *value.values()]
        if kind is np.ndarray or issubclass(kind, np.number | np.bool_):
            return _open_array(value)
        if _is_pure(value):
            return id(value), ()
        if kind is ModuleType and value in (math, np, np.linalg):
            self._modules.append(value)
            return value.__name__, ()
        if kind is FunctionType:
            return value.__code__, self._open_function(value)
        if kind is type:
            members = {name: each for name, each in vars(value).items() if name not in _BOOKKEEPING}
            return None, [value.__bases__, members]
        if type(kind) is type and kind.__base__ is object and "__dict__" in vars(kind):
            return None, [kind, object.__getattribute__(value, "__dict__")]
        raise Unknowable

    def _open_function(self, function: FunctionType) -> list[Any]:
        names = sorted(_names_in(function.__code__))
        self._attributes.update(names)
        self.add_names(names, (function.__globals__, vars(builtins)))
        try:
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:
            raise Unknowable from None
        return [function.__defaults__, function.__kwdefaults__, vars(function), *cells]


def _open_array(array: Any) -> tuple[Hashable, Sequence[Any]]:
    if array.dtype.kind not in "biufc" or array.nbytes > _MOST_BYTES:
        raise Unknowable
    label = array.dtype.str, array.shape, array.strides, array.tobytes()
    if array.base is None:
        return label, ()
    return (label, array.ctypes.data), [array.base]  # a view changes with its base


def _is_pure(value: Any) -> bool:
    """Whether it is a function whose answer follows from its arguments."""
    kind = type(value)
    return (
        (kind is np.ufunc and vars(np).get(value.__name__) is value)
        or (kind is _ARRAY_FUNCTION and value is not np.empty_like)
        or (kind is BuiltinFunctionType and value.__self__ is math)
        or (kind is type and issubclass(value, Exception) and value.__module__ == "builtins")
        or any(value is getattr(builtins, name) for name in _PURE_BUILTINS.split())
        or any(value is getattr(np, name) for name in _PURE_NUMPY.split())
    )


def _names_in(code: CodeType) -> set[str]:
    if dis.opmap["IMPORT_NAME"] in code.co_code[::2]:
        raise Unknowable
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
