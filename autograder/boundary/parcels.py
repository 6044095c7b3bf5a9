"""Objects of libraries, such as an unfitted model, on their way *to* a submission.

They are pickled. Only the sandbox ever opens a parcel, and nothing of the course's is in one.
"""

import io
import pickle
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.boundary.errors import Unsendable
from autograder.values.packer import Packed


class Wrapper(pickle.Pickler):
    """One serves a whole message, so that an optimiser still holds its model's own weights."""

    def __init__(self, refer: Callable[[Any], Packed]) -> None:
        self._stream = io.BytesIO()
        super().__init__(self._stream, 5)
        self._refer = refer
        self._references: list[Packed] = []

    def persistent_id(self, part: Any) -> int | None:
        if part is self._whole or (reference := self._refer(part)) is None:
            return None
        self._references.append(reference)
        return len(self._references) - 1

    def wrap(self, value: Any) -> tuple[bytes, list[Packed]]:
        self._whole, self._references = value, []
        _refill(self._stream, b"")
        try:
            self.dump(value)
        except Exception as error:
            kind = "module" if isinstance(value, ModuleType) else type(value).__name__
            raise Unsendable(
                f"a `{kind}` can't be sent to a student's code ({error}). Pass its data instead."
            ) from None
        return self._stream.getvalue(), self._references


class Opener(pickle.Unpickler):
    def __init__(self) -> None:
        self._stream = io.BytesIO()
        super().__init__(self._stream)
        self._parts: list[Any] = []

    def persistent_load(self, number: Any) -> Any:
        return self._parts[number]

    def open(self, data: bytes, parts: list[Any]) -> Any:
        self._parts = parts
        _refill(self._stream, data)
        return self.load()


def _refill(stream: io.BytesIO, data: bytes) -> None:
    stream.seek(0)
    stream.truncate()
    stream.write(data)
    stream.seek(0)
