"""The student's side: do what a check asks, on the names of their module."""

import copy
import inspect
import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from autograder.boundary.errors import Raised, is_library
from autograder.boundary.handles import OPERATIONS
from autograder.boundary.peer import Notes, Peer, Request
from autograder.boundary.randomness import global_states, set_global_states
from autograder.values.codecs import Codec
from autograder.values.packer import ARRAY, ATOMS, REFERENCE, Observer, Packed, Packer, TooLarge

LONGEST_PRINTED = 100_000
_ABSENT = object()


class Host(Peer):
    """`module` is anything whose attributes are the student's names."""

    def __init__(
        self,
        module: Any,
        libraries: Iterable[str],
        describe: Callable[[BaseException], Raised] = Raised.of,
    ) -> None:
        super().__init__(libraries, is_trusted=False)
        self.module = module
        self._describe = describe
        self._answers: list[Any] = []
        """One for each request of the case, since the check may hand any part of one back."""
        self._displaced: dict[str, Any] = {}
        """What names held before the check set or deleted them. It may still know that by name."""
        self._copies: dict[int, Any] = {}
        self._observer = Observer(self.libraries)
        self._references_met = 0
        self._classes: list[str] = []

    def start_case(self) -> None:
        self._answers = []
        if self.references or self._undo:
            self.forget()

    def describe(self, error: BaseException) -> Raised:
        return self._describe(error)

    def codec_of(self, value: Any) -> Codec | None:
        """An exercise's class may build on a dict or a tuple, and a copy would lack its methods."""
        if self._classes and type(value).__name__ in self._classes and _has_methods(type(value)):
            return None
        return super().codec_of(value)

    def find(self, target: Any) -> Any:
        if type(target) is int:
            return self.exported[target]
        if target is None:
            return self.module
        return (
            self._displaced[target] if target in self._displaced else getattr(self.module, target)
        )

    def unpack_reference(self, packed: Packed, depth: int) -> Any:
        self._references_met += packed[1] != "mine"
        if packed[1] == "name":
            return self.find(packed[2])
        if packed[1] != "part":
            return super().unpack_reference(packed, depth)
        part = self._answers[packed[2]]
        for key in packed[3]:
            part = part[self.unpack(key)]
        return part

    def perform(self, request: Request, notes: Notes) -> Any:
        target, operation, packed, packed_kwargs, asked = request
        if "classes" in asked:
            self._classes = asked["classes"]
        step = len(self._answers)
        self._answers.append(None)
        subject = self.find(target)
        if packed_kwargs:
            packed = [*packed, *packed_kwargs.values()]
        references = self._references_met
        values = list(map(self.unpack, packed))
        # Copies can be compared with what they came as. The student's own objects can't.
        before = (
            None
            if self._references_met == references
            else list(map(self._observer.state_of, values))
        )
        if operation == "call" and not (asked or packed_kwargs):
            answer = subject(*values)  # nearly every request, so the quickest way
        else:
            answer = self._perform_in_full(subject, request, values, notes)
        self._answers[step] = answer
        for position, each in enumerate(packed):
            if type(each) is not list:
                continue
            if self._has_changed(values[position], each, before[position] if before else None):
                notes.setdefault("changed", []).append(position)
            elif values[position] is answer:
                notes["is"] = position
        return answer

    def _has_changed(self, value: Any, packed: Packed, before: bytes | None) -> bool:
        if packed[0] == ARRAY:
            is_array = type(value) is np.ndarray
            return is_array and (value.tobytes() != packed[3] or [*value.shape] != packed[2])
        if packed[0] == REFERENCE and packed[1] != "part":
            return False  # it is kept in step, or isn't data
        if before is not None:
            return self._observer.state_of(value) != before
        with suppress(TooLarge):
            if self._observer.pack(value) == packed:
                return False
        return self._observer.state_of(value) != self._observer.state_of(self.unpack(packed))

    def _perform_in_full(
        self, subject: Any, request: Request, values: list[Any], notes: Notes
    ) -> Any:
        target, operation, packed, packed_kwargs, asked = request
        args = values[: len(packed)]
        names = _own_names(subject, list(packed_kwargs), asked.get("positions", []))
        kwargs = dict(zip(names, values[len(packed) :], strict=True))
        run = partial(OPERATIONS[operation], subject, *args, **kwargs)
        if target is None and operation != "getattr":
            self._displace(args[0])
        elif target is None and args[0] not in self._displaced:
            self._lend_a_copy(args[0])
        if "random" in asked:
            set_global_states(Packer().unpack(asked["random"]))
        printed = io.StringIO()
        try:
            if "print" not in asked:
                return run()
            with redirect_stdout(printed):
                return run()
        finally:
            if "random" in asked:
                notes["random"] = Packer().pack(global_states())
            if printed.tell():
                notes["printed"] = printed.getvalue()[:LONGEST_PRINTED].encode(errors="replace")

    def _displace(self, name: str) -> None:
        if name not in self._displaced:
            self._displaced[name] = getattr(self.module, name, _ABSENT)
            self._undo.append(partial(self._restore, name))

    def _lend_a_copy(self, name: str) -> None:
        """A check may fit the object in a variable, and the next must find it unspoilt."""
        value = getattr(self.module, name)
        codec = self.codec_of(value)
        is_code = isinstance(value, type | ModuleType) or inspect.isroutine(value)
        has_objects = type(value) is np.ndarray and value.dtype == object  # as `plt.subplots` gives
        may_be_shared = codec is None or codec.holds_items or has_objects
        if type(value) not in ATOMS and not is_code and may_be_shared:
            if not self._copies:
                self._undo.append(self._copies.clear)
            with suppress(Exception):  # not everything can be copied
                duplicate = copy.deepcopy(value, self._copies)
                self._displace(name)
                setattr(self.module, name, duplicate)

    def _restore(self, name: str) -> None:
        if (value := self._displaced.pop(name)) is not _ABSENT:
            setattr(self.module, name, value)
        elif hasattr(self.module, name):
            delattr(self.module, name)


def _has_methods(kind: type) -> bool:
    """Beyond those that a library gave it."""
    return any(
        isinstance(each, property | classmethod) or inspect.isfunction(each)
        for base in kind.__mro__
        if not is_library(base.__module__)
        for each in vars(base).values()
        if not is_library(getattr(each, "__module__", None) or "")
    )


def _own_names(function: Any, names: list[str], positions: list[int]) -> list[str]:
    """Students may rename parameters, so a keyword that they lack goes by its position."""
    try:
        parameters = inspect.signature(function).parameters if positions else {}
    except (TypeError, ValueError):
        return names
    if not parameters or any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        return names
    own = dict(enumerate(parameters))
    return [
        name if name in parameters or own.get(position) in (None, *names) else own[position]
        for name, position in zip(names, positions, strict=True)
    ]
