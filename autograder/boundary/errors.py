"""An exception as data, and that data as an exception again."""

import os
import sys
import traceback
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

LONGEST_TEXT = 500


class Stop(BaseException):
    """Ends a case from outside. It isn't an `Exception`, so that no check can swallow it."""


class Garbled(Stop):
    """The other side broke the protocol."""


class Unsendable(Stop):
    """A check passed a value that can't reach the student's code. The message says what to do."""


@dataclass(frozen=True)
class Raised:
    error: str
    message: str
    file: str = ""
    line: int = 0
    values: dict[str, str] = field(default_factory=dict, compare=False)
    """What the names on that line held."""
    ancestry: tuple[str, ...] = ()
    """The exception's classes, as `module:name`."""

    @classmethod
    def of(cls, error: BaseException) -> "Raised":
        """At the last line that it passed through."""
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        return cls(type(error).__name__, str(error), frame.f_code.co_filename, line)

    @classmethod
    def parse(cls, fields: Any) -> "Raised":
        """From a side that may send anything."""
        error, message, file, line, values, ancestry = fields
        values = {_text(name): _text(values[name]) for name in list(values)[:20]}
        texts = tuple(map(_text, (error, message, file)))
        return cls(
            texts[0], texts[1], texts[2], int(line), values, tuple(map(_text, ancestry[:20]))
        )

    def fields(self, error: BaseException | None = None) -> list[Any]:
        texts = (_text(self.error), _text(self.message), _text(self.file))
        return [
            *texts,
            self.line,
            self.values,
            ancestry_of(type(error)) if error is not None else [],
        ]

    def exception(self) -> Exception:
        """It can be caught by the nearest of its classes that is known here."""
        kind = _exception_class(self.error, known_class(self.ancestry, Exception) or Exception)
        error: Any = kind.__new__(kind)
        error.args, error.raised = (self.message,), self
        return error  # type: ignore[no-any-return]


def _text(text: str) -> str:
    return str.encode(text[:LONGEST_TEXT], errors="replace").decode()


@lru_cache(maxsize=100)
def _exception_class(name: str, base: type) -> type[Exception]:
    methods = {"__str__": lambda error: error.raised.message}
    name = name if name.isidentifier() else base.__name__
    return type(name, (Exception if issubclass(base, BaseExceptionGroup) else base,), methods)


def ancestry_of(kind: type) -> list[str]:
    return [f"{base.__module__}:{base.__name__}" for base in kind.__mro__[:-1][:20]]


def known_class(ancestry: tuple[str, ...], base: type = object) -> type | None:
    """The first of some classes that Python or an imported library has. Nothing is imported."""
    for entry in ancestry:
        module, _, name = entry.partition(":")
        found = vars(sys.modules[module]).get(name) if is_library(module) else None
        if isinstance(found, type) and issubclass(found, base):
            return found
    return None


def is_library(module: str) -> bool:
    """False for the course's own modules, and for a student's."""
    if sys.modules.get(module) is None:
        return False
    top = module.partition(".")[0]
    file = str(getattr(sys.modules.get(top), "__file__", ""))
    # An installed course lies among the libraries too, but not under its modules' own names.
    return top in sys.stdlib_module_names or f"-packages{os.sep}{top}" in file
