"""A submission as the sandbox runs it."""

from msgspec import Struct

from autograder.sandbox import limits


class Statement(Struct, frozen=True):
    number: int
    """Unique in its program."""
    line: int
    code: bytes = b""
    """Compiled and marshalled by the grader."""
    binds: tuple[str, ...] = ()
    keeps: dict[str, tuple[str, ...]] = {}
    """By exercise, the names that its checks must find as they are at this point."""
    values: dict[str, bytes] = {}
    """Names that take the solution's values at this point, pickled by the grader."""


class Module(Struct, frozen=True):
    name: str
    file: str
    statements: tuple[Statement, ...]
    text: str = ""
    """What the statements' lines refer to."""
    is_provided: bool = False
    same_as: str = ""
    """If this is only another name for a module, since it may be imported by several paths."""


class Program(Struct, frozen=True):
    modules: tuple[Module, ...]
    """The first holds the exercises; it may import the others."""
    exercises: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    """Names that are called, so that no stray assignment may turn them into data."""
    seconds: float = limits.LOADING_SECONDS
    """For loading one statement."""
    imports_anything: bool = False
    """Whether a library that isn't allowed fails only where it is used, and not on import."""
