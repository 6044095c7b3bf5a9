"""What the grader and a sandboxed process say to each other."""

import struct
from enum import IntEnum

from msgspec import Struct, msgpack

from autograder.sandbox.values import Packed, Text

HEADER = struct.Struct("<BII")
"""The kind of a message, the number of the request that it is or answers, and its length."""


class Kind(IntEnum):
    LOAD = 1  # a Program; answered with a Raised for each statement that failed
    BEGIN = 2  # an exercise starts, with a Form for each stand-in; not answered
    CALLS = 3
    REPLIES = 4


class Statement(Struct, frozen=True):
    number: int
    """Unique in its program."""
    line: int
    code: bytes
    """Compiled and marshalled by the grader."""
    binds: tuple[str, ...]


class Module(Struct, frozen=True):
    name: str
    file: str
    statements: tuple[Statement, ...]


class Program(Struct, frozen=True):
    modules: tuple[Module, ...]
    """The first holds the functions to call; it may import the others."""
    exercises: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    """Names that are called, so that no stray assignment may turn them into data."""


class Form(Struct, frozen=True, array_like=True):
    """What makes a stand-in fit among the student's other functions."""

    arity: int
    gives_list: bool


class Call(Struct, array_like=True, gc=False):
    target: str | int
    """A function's name, or the number of a handle."""
    args: list[Packed]
    kwargs: dict[str, Packed] = {}


class Calls(Struct, array_like=True):
    calls: list[Call]
    seed: int | None = None


class Returned(Struct, array_like=True, tag=0, gc=False):
    value: Packed
    changed: tuple[int, ...] = ()
    """The positions of the arguments that the function changed."""


class Raised(Struct, array_like=True, tag=1, frozen=True):
    error: Text
    message: Text
    file: Text = ""
    line: int = 0


Reply = Returned | Raised

encode = msgpack.Encoder().encode
decode_calls = msgpack.Decoder(Calls).decode
decode_replies = msgpack.Decoder(list[Reply]).decode
