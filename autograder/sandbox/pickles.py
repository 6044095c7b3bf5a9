"""The solution's values, on their way into a submission's process. Nothing ever comes back so.

A pickle holds no code. Where a value is of one of the solution's own classes, it gets the
student's class of that name.
"""

import io
import pickle
from collections.abc import Collection, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any


def pickled(
    values: Mapping[str, Any], names: Collection[str], own_modules: Collection[str]
) -> dict[str, bytes]:
    """Those that can be."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, thing: Any) -> str | None:
            is_code = isinstance(thing, type | FunctionType) and thing.__module__ in own_modules
            return str(thing.__qualname__) if is_code else None

    found = {}
    for name in names:
        with suppress(Exception), io.BytesIO() as stream:
            Pickler(stream).dump(values[name])
            found[name] = stream.getvalue()
    return found


def unpickled(values: Mapping[str, bytes], names: Mapping[str, Any]) -> dict[str, Any]:
    """Those whose classes the student has."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            return names[name]

    found = {}
    for name, data in values.items():
        with suppress(Exception):
            found[name] = Unpickler(io.BytesIO(data)).load()
    return found
