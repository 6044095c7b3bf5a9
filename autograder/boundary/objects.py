"""Keep track of the objects that two sides both know: by a handle, or as a copy kept in step."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from inspect import isroutine
from types import GeneratorType
from typing import Any

import numpy as np

from autograder.boundary.errors import Unsendable, ancestry_of, known_class
from autograder.boundary.guard import stays_here
from autograder.boundary.handles import Handle, abilities_of, become, handle_class
from autograder.boundary.parcels import Opener, Wrapper
from autograder.values.codecs import Codec, libraries_with_codecs
from autograder.values.packer import REFERENCE, Observer, Packed, Packer
from autograder.values.placeholders import Pending

_NEVER_CONSUMED = frozenset({np.ndarray, list, tuple})


@dataclass
class _Link:
    value: Any
    state: bytes


class Objects(Packer):
    """The trusted side, the course's, sends parcels and never opens one."""

    def __init__(self, libraries: Iterable[str], *, is_trusted: bool) -> None:
        self.listed = ("numpy", *libraries)
        super().__init__(libraries_with_codecs(self.listed))
        self.is_trusted = is_trusted
        self.is_sharing = False
        """Whether the arrays and containers now being packed are to be kept in step."""
        self.exported: list[Any] = []
        self.handles: dict[int, Handle] = {}
        self.links: list[_Link] = []
        self.references: dict[int, Packed] = {}
        """How the other side knows an object, by its `id`. Something else here keeps each alive."""
        self.handles_met = 0
        self.has_sent_parcel = False
        self._parcels: Any = None
        self._undo: list[Callable[[], None]] = []

    def forget(self) -> None:
        while self._undo:
            self._undo.pop()()
        self.exported, self.handles, self.links, self.references = [], {}, [], {}

    def start_message(self) -> None:
        self._parcels, self.is_copying = None, not (self.links or self.is_trusted)

    def start_sharing(self) -> None:
        self.is_sharing, self.is_copying = True, False

    def reference_to(self, value: Any) -> Packed:
        return self.references.get(id(value))

    def pack_object(self, value: Any, depth: int) -> Packed:
        if self.references and (reference := self.reference_to(value)):
            return reference
        if type(value) in _NEVER_CONSUMED and not self.is_sharing:
            return super().pack_object(value, depth)
        packed = super().pack_object(value, depth)
        if packed[0] == REFERENCE:
            is_shared = self.is_sharing and packed[1] == "parcel" and hasattr(value, "__dict__")
            is_shared = is_shared and not isinstance(value, type)
        else:
            codec: Any = self.codec_of(value)
            is_shared = codec.overwrite and (self.is_sharing or codec.is_consumed(value))
        if not is_shared:
            return packed
        self._link(value)
        return [REFERENCE, "share", packed]

    def pack_parts(self, codec: Codec, parts: list[Any], depth: int) -> list[Packed]:
        if codec.holds_items or not self.is_sharing:
            return super().pack_parts(codec, parts, depth)
        self.is_sharing = False
        try:
            return super().pack_parts(codec, parts, depth)
        finally:
            self.is_sharing = True

    def pack_other(self, value: Any) -> Packed:
        if type(value) is Pending:
            bool(value)  # it isn't known yet, and neither is this call
        if not self.is_trusted or stays_here(value):
            return self.export(value)
        is_named = isinstance(value, type | np.ufunc) or isroutine(value)
        library = str(getattr(value if is_named else type(value), "__module__", "")).partition(".")[
            0
        ]
        if not (library in self.listed or library in sys.stdlib_module_names):
            if callable(value):
                return self.export(value)
            raise Unsendable(
                f"a `{type(value).__name__}` can't be sent to a student's code, since it belongs "
                f"to `{library}`. Add that to `libraries`, or pass its data instead."
            )
        self._parcels, self.has_sent_parcel = self._parcels or Wrapper(self._outside_parcel), True
        return [REFERENCE, "parcel", *self._parcels.wrap(value)]

    def _outside_parcel(self, part: Any) -> Packed:
        return self.reference_to(part) or (self.export(part) if stays_here(part) else None)

    def export(self, value: Any) -> Packed:
        kind, number = type(value), len(self.exported)
        self.exported.append(value)
        ancestry = ancestry_of(kind) if kind.__module__ != "builtins" else []
        packed = [REFERENCE, "mine", number, kind.__name__, abilities_of(kind), ancestry]  # type: ignore[arg-type]
        if id(value) not in self.references:
            self.references[id(value)] = packed
        return packed

    def unpack_reference(self, packed: Packed, depth: int) -> Any:
        match packed[1:]:
            case "mine", int(number), str(name), str(abilities), ancestry:
                self.handles_met += 1
                if number not in self.handles:
                    self.handles[number] = self._handle(number, name[:100], abilities, ancestry)
                return self.handles[number]
            case "yours", int(number):
                return self.exported[number]
            case "shared", int(number):
                return self.links[number].value
            case "share", inner if not (self.is_trusted and inner[0] == REFERENCE):
                value = self.unpack(inner, depth + 1)
                # Of a parcel's changes there is only one to tell: that it is a handle from now on.
                self._link(value, is_stale=inner[:2] == [REFERENCE, "parcel"])
                return value
            case "parcel", data, parts if not self.is_trusted:
                self._parcels = self._parcels or Opener()
                return self._parcels.open(data, [self.unpack(part, depth + 1) for part in parts])
        raise ValueError("no reference")

    def _handle(self, number: int, name: str, abilities: str, ancestry: list[str]) -> Handle:
        is_function = name in ("function", "method", "builtin_function_or_method")
        description = "a function" if is_function else f"an object of type {name}"
        kind = GeneratorType if name == "generator" else known_class(tuple(ancestry))
        handle = handle_class(abilities)(self, number, description, kind)  # type: ignore[arg-type]
        vars(handle)["_type"] = name
        self.references[id(handle)] = [REFERENCE, "yours", number]
        return handle

    def _link(self, value: Any, *, is_stale: bool = False) -> None:
        self.references[id(value)] = [REFERENCE, "shared", len(self.links)]
        self.is_copying = False
        self.links.append(_Link(value, b"" if is_stale else self._state_of(value)))

    def unlink(self, count: int) -> None:
        """Keep only the first links."""
        while len(self.links) > count:
            self.references.pop(id(self.links.pop().value), None)

    def changes(self) -> list[Packed]:
        """What this side did to the shared values since the other last heard."""
        changed = []
        for number, link in enumerate(list(self.links)):
            if (state := self._state_of(link.value)) != link.state:
                link.state = state
                changed.append([number, Packer.pack_object(self, link.value, 0)])
        return changed

    def apply(self, changes: list[Packed]) -> None:
        for number, packed in changes:
            old, new = self.links[number].value, self.unpack(packed)
            codec = self.codec_of(old)
            if codec and codec.overwrite and codec is self.codec_of(new):
                codec.overwrite(old, new)
            elif codec is None and issubclass(type(new), Handle):
                with suppress(TypeError):  # not every class allows it
                    self._undo.append(become(old, new))
        for link in self.links:
            link.state = self._state_of(link.value)

    def _state_of(self, value: Any) -> bytes:
        return Observer(self.libraries, is_whole=True).state_of(value)
