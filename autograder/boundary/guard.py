"""What a submission may do with an object of the course's. It must never reach its code."""

import sys
from collections.abc import Iterator
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from autograder.boundary.errors import is_library

_WITHOUT_ATTRIBUTES = ("call", "iter", "next", "items", "copy", "deepcopy")


def stays_here(value: Any) -> bool:
    """Whether it is the course's own, or tied to where it is. All else can be copied."""
    if isinstance(value, type | FunctionType):
        owner = sys.modules.get(value.__module__) if is_library(value.__module__) else None
        return owner is None or "<" in value.__qualname__
    if isinstance(value, MethodType | BuiltinFunctionType):
        return not isinstance(value.__self__, ModuleType | type(None) | type) or (
            isinstance(value.__self__, type) and stays_here(value.__self__)
        )
    is_wrapper = isinstance(value, partial) or (callable(value) and hasattr(value, "__wrapped__"))
    return is_wrapper or isinstance(value, Iterator) or not is_library(type(value).__module__)


def require_access(target: Any, operation: str, args: list[Any]) -> None:
    """Functions may be called, and iterators run. Objects show what their authors made public."""
    if operation in _WITHOUT_ATTRIBUTES:
        return
    kind = target if isinstance(target, type) else type(target)
    authored = [base for base in kind.__mro__ if not is_library(base.__module__)]
    if not operation.endswith("attr"):
        if not authored or operation == "parameters":  # a default may be a secret
            raise TypeError(operation)
        return
    name = args[0]
    if name == "__name__" and operation == "getattr":
        return
    if not authored or type(name) is not str or name.startswith("_"):
        raise AttributeError(name)
    is_authored = any(name in vars(base) for base in authored)
    is_inherited = hasattr(kind, name) and not is_authored
    if is_inherited or (operation != "getattr" and isinstance(target, type)):
        raise AttributeError(name)
