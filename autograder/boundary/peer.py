"""One side of a conversation. While either waits for a reply, it serves the other's requests."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.boundary.errors import Garbled, Raised, Stop
from autograder.boundary.guard import require_access
from autograder.boundary.handles import OPERATIONS, Handle, Target
from autograder.boundary.objects import Objects
from autograder.values.packer import Packed, TooLarge

Notes = dict[str, Any]
"""What only a few messages need to say."""

Request = list[Any]
"""The target, the operation, the arguments, the keyword arguments, and notes."""

Reply = list[Any]
"""The answer, and notes."""

Send = Callable[[Request], Reply]


class Peer(Objects):
    def __init__(self, libraries: Iterable[str], *, is_trusted: bool) -> None:
        super().__init__(libraries, is_trusted=is_trusted)
        self.send: Send = _hang_up
        self.wants_arrays = False
        """Whether lists of numbers become arrays, for course code that is written for those."""
        self.room_for_answer = math.inf

    def hang_up(self) -> None:
        self.send = _hang_up

    def use(self, handle: Handle, operation: str, args: Any, kwargs: dict[str, Any]) -> Any:
        return self.as_wanted(self.ask(vars(handle)["_target"], operation, args, kwargs))

    def ask(
        self,
        target: Target,
        operation: str,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        *,
        shares: bool = False,
    ) -> Any:
        """With `shares`, what the other side does to the arguments is done to them here too."""
        answer, _ = self.read(self.send(self.request(target, operation, args, kwargs, shares)))
        if type(answer) is Raised:
            raise answer.exception()
        return answer

    def request(
        self,
        target: Target,
        operation: str,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        shares: bool = False,
    ) -> Request:
        self.start_message()
        notes = {"changes": changes} if self.links and (changes := self.changes()) else {}
        if shares:
            self.start_sharing()
        try:
            packed = list(map(self.pack, args))
            named = {name: self.pack(kwargs[name]) for name in kwargs} if kwargs else {}
            return [target, operation, packed, named, notes]
        finally:
            self.is_sharing = False

    def read(self, reply: Reply) -> tuple[Any, Notes]:
        """The answer or a `Raised`, and the notes."""
        self.start_message()
        try:
            packed, notes = reply
            if not notes:
                return self.unpack(packed), {}
            if "changes" in notes:
                self.apply(notes["changes"])
            return Raised.parse(notes["raised"]) if "raised" in notes else self.unpack(
                packed
            ), notes
        except Exception as error:
            if not self.is_trusted:
                raise
            raise Garbled from error

    def serve(self, request: Request) -> Reply:
        notes: Notes = {}
        try:
            self.start_message()
            if (asked := request[4]) and "changes" in asked:
                self.apply(asked["changes"])
            answer = self.perform(request, notes)
            self.start_message()
            if self.links and (changes := self.changes()):
                notes["changes"] = changes
            if asked and "share" in asked:
                self.start_sharing()
            self.room = self.room_for_answer
            return [self._pack_what_fits(answer), notes]
        except (Stop, KeyboardInterrupt):
            raise
        except BaseException as error:
            return [None, notes | {"raised": self.describe(error).fields(error)}]
        finally:
            self.is_sharing, self.room = False, math.inf

    def perform(self, request: Request, notes: Notes) -> Any:
        target, operation, packed, packed_kwargs, _ = request
        subject = self.find(target)
        args = [self.as_wanted(self.unpack(each)) for each in packed]
        kwargs = {name: self.as_wanted(self.unpack(each)) for name, each in packed_kwargs.items()}
        if self.is_trusted:
            require_access(subject, operation, args)
        return OPERATIONS[operation](subject, *args, **kwargs)

    def find(self, target: Any) -> Any:
        return self.exported[target]

    def describe(self, error: BaseException) -> Raised:
        """Of an error in the course's code, a submission learns only the type."""
        if not self.is_trusted:
            return Raised.of(error)
        return call_failed("A function that yours was given", error)

    def _pack_what_fits(self, answer: Any, *, by_parts: bool = True) -> Packed:
        """What is too large stays here, as a handle: a cache may be, and needn't be looked at."""
        room, links = self.room, len(self.links)
        try:
            return self.pack(answer)
        except TooLarge:
            self.room = room
        self.unlink(links)
        if self.is_trusted:
            raise ValueError("the answer is too large")
        if by_parts and type(answer) is tuple and len(answer) <= 10:
            parts = [self._pack_what_fits(part, by_parts=False) for part in answer]
            return [*self.pack(())[:2], parts]
        packed = self.export(answer)
        return [*packed[:3], f"{packed[3]}, which is far too large", "", []]

    def as_wanted(self, value: Any) -> Any:
        if self.wants_arrays and type(value) is list and id(value) not in self.references:
            with suppress(ValueError, TypeError):
                if (array := np.array(value)).dtype.kind in "biuf":
                    return array
        return value


def call_failed(who: str, error: BaseException) -> Raised:
    kind = type(error).__name__[:99]
    return Raised("CallFailed", f"{who} can't work with the arguments that you passed ({kind})")


def _hang_up(request: Request) -> Reply:
    raise ReferenceError("this object was kept beyond the end of its check")
