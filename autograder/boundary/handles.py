"""An object that stays on its own side, and is used from the other."""

import copy
import inspect
import operator
from collections.abc import Callable, Mapping, Set
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol

from autograder.values.placeholders import Opaque

MOST_ITEMS = 200_000
"""Taken from an iterator that was returned in place of a list."""

Target = str | int | None
"""A name in the student's module, the number of an object, or the module itself."""

_BINARY = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor"]
_OTHERS = [
    "eq",
    "lt",
    "le",
    "gt",
    "ge",
    "neg",
    "pos",
    "abs",
    "invert",
    "index",
    "getitem",
    "setitem",
    "delitem",
    "contains",
]


_SPECIAL_ATTRIBUTES = ("__name__", "__code__", "__defaults__")
_PROTOCOL_PREFIX = "__sklearn_"  # how its tools ask an estimator about itself


def _reflected(name: str) -> Callable[[Any, Any], Any]:
    return lambda target, other: getattr(operator, f"__{name}__")(other, target)


def _items(target: Any) -> Any:
    if isinstance(target, Mapping):
        return dict(target)
    if isinstance(target, Set):
        return set(target)
    items = list(islice(target, MOST_ITEMS + 1))
    return items if len(items) <= MOST_ITEMS else target


def _parameters(function: Any) -> list[tuple[Any, ...]]:
    listed = inspect.signature(function).parameters.values()
    return [(p.name, int(p.kind), *([] if p.default is p.empty else [p.default])) for p in listed]


SPECIAL_METHODS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "instancecheck": lambda target, value: isinstance(value, target),
    "subclasscheck": lambda target, value: issubclass(value, target),
    **{each.__name__: each for each in (iter, next, len, bool, str, repr, float, int, reversed)},
    **{name: getattr(operator, f"__{name}__") for name in _BINARY + _OTHERS},
    **{f"r{name}": _reflected(name) for name in _BINARY},
    **{f"i{name}": getattr(operator, f"__i{name}__") for name in _BINARY},
}

OPERATIONS: dict[str, Callable[..., Any]] = {
    **SPECIAL_METHODS,
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "items": _items,
    "parameters": _parameters,
}


class Side(Protocol):
    def use(self, handle: "Handle", operation: str, args: Any, kwargs: dict[str, Any]) -> Any: ...


@lru_cache(maxsize=500)
def abilities_of(kind: type) -> str:
    """Which special methods a type has, beyond those of every object."""

    def is_own(name: str) -> bool:
        return any(vars(base).get(f"__{name}__") for base in kind.__mro__[:-1])

    abilities = set(filter(is_own, SPECIAL_METHODS))
    if not issubclass(kind, Exception) and kind.__module__ == "builtins":
        abilities -= {"repr", "str"}  # those hold an address, which differs on every run
        abilities -= {"eq"}
    return " ".join(sorted(abilities | ({"iter"} if "getitem" in abilities else set())))


class Handle(Opaque):
    __array_ufunc__ = None  # so that NumPy leaves `number * handle` to the handle

    def __init__(self, side: Side, target: Target, description: str, kind: type | None) -> None:
        super().__init__(description)
        vars(self).update(_side=side, _target=target, _name="", _kind=kind)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance` knows an object of a library's class."""
        return vars(self)["_kind"] or type(self)

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.Signature(
            [
                inspect.Parameter(name, kind, default=(*default, inspect.Parameter.empty)[0])
                for name, kind, *default in _use(self, "parameters")
            ]
        )

    def __getattr__(self, name: str) -> Any:
        is_passed_on = name in _SPECIAL_ATTRIBUTES or name.startswith(_PROTOCOL_PREFIX)
        if name.startswith("__") and not is_passed_on:
            raise AttributeError(name)  # libraries look for many of these
        return _use(self, "getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        _use(self, "setattr", name, value)

    def __delattr__(self, name: str) -> None:
        _use(self, "delattr", name)

    def __copy__(self) -> Any:
        return _use(self, "copy")

    def __deepcopy__(self, memo: Any) -> Any:
        return self if type(self) is handle_class("call") else _use(self, "deepcopy")


def _use(handle: Handle, operation: str, /, *args: Any, **kwargs: Any) -> Any:
    return vars(handle)["_side"].use(handle, operation, args, kwargs)


def _forwarder(operation: str) -> Callable[..., Any]:
    return lambda handle, /, *args, **kwargs: _use(handle, operation, *args, **kwargs)


def _equals(handle: Handle, other: Any) -> Any:
    """Only the objects of one side are compared: one could claim to equal whatever is expected."""
    is_beside = issubclass(type(other), Handle) and vars(other)["_side"] is vars(handle)["_side"]
    return _use(handle, "eq", other) if is_beside else NotImplemented


@lru_cache(maxsize=100)
def handle_class(abilities: str) -> type[Handle]:
    """Python looks for special methods on the class, so each set of them has its own."""
    methods: dict[str, Any] = {
        f"__{name}__": _forwarder(name) for name in SPECIAL_METHODS.keys() & abilities.split()
    }
    if "__eq__" in methods:
        methods.update(__eq__=_equals, __hash__=object.__hash__)
    methods["__doc__"] = property(lambda handle: _use(handle, "getattr", "__doc__"))
    # The name is what a TypeError calls it.
    return type("function" if abilities == "call" else "object", (Handle,), methods)


def become(thing: Any, handle: Handle) -> Callable[[], None]:
    """Turn an object into a handle of its copy on the other side. Returns the way back."""
    set_class = vars(object)["__class__"].__set__
    kind, state = type(thing), dict(vars(thing))

    def turn(into: type, attributes: dict[str, Any]) -> None:
        set_class(thing, into)
        vars(thing).clear()
        vars(thing).update(attributes)

    turn(type(handle), vars(handle))
    return lambda: turn(kind, state)
