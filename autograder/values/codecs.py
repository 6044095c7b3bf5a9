"""The table of the types that cross as values: how each is sent, compared and shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any

Spell = Callable[[Any], str]

LONGEST_AXIS = 10**7
"""Of a value that claims a size without holding it: a range, or an empty or a sparse array."""


@dataclass(frozen=True)
class Codec:
    tag: str
    kinds: tuple[type, ...]
    split: Callable[[Any], Iterable[Any]]
    """A value's parts, which are sent in turn."""
    join: Callable[[list[Any]], Any]
    """The value again. A submission chooses the parts, so this evaluates and opens nothing."""
    literal: Callable[[Any, Spell], str] = lambda value, spell: repr(value)
    overwrite: Callable[[Any, Any], None] | None = None
    """Make the first value like the second, in place. Only for types that can change."""
    holds_items: bool = False
    """Whether the parts are objects in their own right, and not made for the journey."""
    is_consumed: Callable[[Any], bool] = lambda value: False
    """Whether any use may change it, as drawing does a random generator."""
    content: Callable[[Any], Iterable[Any]] | None = None
    """The parts that a function must leave alone, if not all."""
    array: Callable[[Any], Any] | None = None
    """Its entries as a NumPy array, for a type that is a container of numbers."""
    from_array: Callable[[Any, Any], Any] | None = None
    """An array's entries in a container like the second argument."""
    compared: Callable[[Any], dict[str, Any]] | None = None
    """For a type with labels: what must be alike, under the name that a student is told."""


_MODULES = {
    "builtins": "natives",
    "numpy": "arrays",
    "pandas": "frames",
    "scipy": "sparse",
    "torch": "tensors",
}
_ALWAYS = frozenset({"builtins", "numpy"})
_BROUGHT_ALONG = {"sklearn": "scipy"}  # its transformers answer with sparse arrays


def libraries_with_codecs(listed: Iterable[str]) -> frozenset[str]:
    return _with_codecs(tuple(listed))


@lru_cache(maxsize=100)
def _with_codecs(listed: tuple[str, ...]) -> frozenset[str]:
    return _ALWAYS | ({_BROUGHT_ALONG.get(name, name) for name in listed} & _MODULES.keys())


ALL_LIBRARIES = frozenset(_MODULES)


@lru_cache(maxsize=len(_MODULES))
def codecs_of(library: str) -> Sequence[Codec]:
    """Loading them imports the library."""
    codecs: Sequence[Codec] = import_module(f".{_MODULES[library]}", __package__).CODECS
    return codecs


def _codec_for(kind: type, libraries: frozenset[str] = ALL_LIBRARIES) -> Codec | None:
    """A subclass travels as the nearest of its bases that has a codec."""
    for base in kind.__mro__:
        library = str(base.__module__).partition(".")[0]
        for name in (library, "builtins") if library in libraries else ("builtins",):
            for codec in codecs_of(name):
                if base in codec.kinds:
                    return codec
    return None


codec_for: Callable[..., Codec | None] = lru_cache(maxsize=1000)(_codec_for)


@lru_cache(maxsize=200)
def codec_tagged(tag: str, libraries: frozenset[str]) -> Codec:
    """A library's tags start with its name, and a dot."""
    library = tag.rpartition(".")[0] or "builtins"
    if library not in libraries:
        raise LookupError(f"{library} isn't listed")
    return {each.tag: each for each in codecs_of(library)}[tag]
