"""The grader's end of the connection to one child. It trusts nothing that the child sends."""

import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.messages import (
    Call,
    Calls,
    Form,
    Kind,
    Program,
    Raised,
    Reply,
    Returned,
    decode_calls,
    decode_replies,
    encode,
)
from autograder.sandbox.peer import Garbled, Peer
from autograder.sandbox.values import Packed, is_plain
from autograder.sandbox.watch import Halt, Watch

T = TypeVar("T")

_NONSENSE = (msgspec.MsgspecError, ValueError, TypeError, LookupError, RecursionError)
_GARBLED = "It sent the grader a reply that is malformed or far too large."


@dataclass(frozen=True)
class StandIn:
    function: Callable[..., Any]
    form: Form


class Remembered(dict[bytes, tuple[str, bytes]]):
    """Stand-ins' names and replies, by request. Classmates ask them much the same."""

    size = 0

    def __setitem__(self, request: bytes, answer: tuple[str, bytes]) -> None:
        self.size += len(request) + len(answer[1]) + 200
        if self.size > 64 * limits.MEGABYTE:
            self.clear()
            self.size = 0
        super().__setitem__(request, answer)


class RemoteError(Exception):
    """A function in the child raised an exception."""

    def __init__(self, raised: Raised) -> None:
        super().__init__(f"{raised.error}: {raised.message}")
        self.raised = raised


class Process(Peer):
    """After a `Halt`, it can only be stopped."""

    def __init__(self, launcher: Launcher, remembered: Remembered) -> None:
        pid, connection = launcher.start()
        super().__init__(connection)
        self._launcher = launcher
        self._watch = Watch(pid, connection, launcher)
        self._stand_ins: Mapping[str, StandIn] = {}
        self._remembered = remembered
        self.stand_ins_called: set[str] = set()
        self._traffic = 0
        self._depth = 0
        self._exit_code: int | None = None

    def load(self, program: Program) -> list[Raised]:
        """Run a program. Returns the errors of its statements."""
        replies = self.replies(self.ask(Kind.LOAD, program))
        return [reply for reply in replies if isinstance(reply, Raised)]

    def begin(self, time_limit: float, stand_ins: Mapping[str, StandIn]) -> None:
        """Start an exercise, with fresh budgets, and these functions in place of the child's."""
        self._watch.allow(time_limit)
        self._stand_ins, self._traffic = stand_ins, 0
        self.stand_ins_called = set()
        self.codec.exported.clear()
        self.send(Kind.BEGIN, 0, encode({name: each.form for name, each in stand_ins.items()}))

    def run(self, calls: Calls | bytes) -> bytes:
        """Make calls. Their replies stay encoded, since equal bytes need no second look."""
        body = self.ask(Kind.CALLS, calls)
        self._count(len(body))
        return body

    def replies(self, body: bytes, count: int | None = None) -> list[Reply]:
        replies = self._understand(decode_replies, body)
        if count is not None and len(replies) != count:
            raise Halt("garbled", _GARBLED)
        return replies

    def value(self, packed: Packed) -> Any:
        return self._understand(self.codec.unpack, packed)

    def call_remote(self, target: str | int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        [reply] = self.replies(self.run(Calls([self.pack_call(target, args, kwargs)])), 1)
        if isinstance(reply, Raised):
            raise RemoteError(reply)
        value = self.value(reply.value)
        # A handle's answer goes on to the course's own code, just as a callback's arguments do.
        return _list_as_array(value) if isinstance(target, int) else value

    def stop(self) -> int:
        if self._exit_code is None:
            self._exit_code = self._launcher.stop()
            self.connection.close()
        return self._exit_code

    def ask(self, kind: Kind, message: Any) -> bytes:
        if not self._depth:
            self._watch.start_request()
        self._depth += 1
        try:
            if self._depth > limits.CALLBACK_DEPTH:
                raise Halt("garbled", "Its functions call each other without end.")
            try:
                return super().ask(kind, message)
            except Garbled:
                raise Halt("garbled", _GARBLED) from None
            except EOFError:
                raise self._death() from None
        except Halt as halt:
            halt.position = self._launcher.progress[0]
            raise
        finally:
            self._depth -= 1

    def serve(self, calls: bytes) -> bytes:
        """Run a check's callback or a stand-in. Of an error, the child learns only the type."""
        if (known := self._remembered.get(calls)) and known[0] in self._stand_ins:
            self.stand_ins_called.add(known[0])
            return known[1]
        call, function, args, kwargs = self._understand(self._unpack_request, calls)
        if isinstance(call.target, str):
            self.stand_ins_called.add(call.target)
        else:
            self._count(len(calls))
        try:
            value = self.codec.pack(function(*map(_list_as_array, args), **kwargs))
        except Exception as error:
            return encode([_call_failed(call, error)])
        reply = encode([Returned(value)])
        if isinstance(call.target, str) and all(
            map(is_plain, (value, *call.args, *call.kwargs.values()))
        ):
            self._remembered[calls] = call.target, reply
        return reply

    def read(self) -> bytes:
        return self._patiently(super().read)

    def write(self, data: memoryview) -> int:
        return self._patiently(lambda: self.connection.send(data))

    def _unpack_request(self, body: bytes) -> tuple[Call, Any, list[Any], dict[str, Any]]:
        [call] = decode_calls(body).calls
        if isinstance(call.target, str):
            return call, self._stand_ins[call.target].function, *self.unpack_call(call)
        return call, self.codec.exported[call.target], *self.unpack_call(call)

    def _patiently(self, transfer: Callable[[], T]) -> T:
        while True:
            self.connection.settimeout(self._watch.patience())
            try:
                return transfer()
            except TimeoutError:
                self._watch.look(waiting=True)
            except ConnectionError:
                raise self._death() from None

    def _understand(self, decode: Callable[[Any], T], data: Any) -> T:
        try:
            return decode(data)
        except _NONSENSE:
            raise Halt("garbled", _GARBLED) from None

    def _count(self, size: int) -> None:
        self._traffic += size
        if self._traffic > limits.EXERCISE_TRAFFIC:
            raise Halt("garbled", "It was stopped because it sent the grader far too much data.")

    def _death(self) -> Halt:
        code = self.stop()
        if code >= 0 or code == -9:
            return Halt("exit", "It made Python exit before there was an answer.")
        return Halt("crash", f"It crashed Python ({signal.strsignal(-code)}).")


def _call_failed(call: Call, error: Exception) -> Raised:
    is_stand_in = isinstance(call.target, str)
    who = f"The reference `{call.target}`" if is_stand_in else "A function that yours was given"
    kind = error.raised.error if isinstance(error, RemoteError) else type(error).__name__
    return Raised(
        "CallFailed", f"{who} can't work with the arguments that you passed ({kind[:99]})"
    )


def _list_as_array(value: Any) -> Any:
    """Students may use lists where the course's own functions expect arrays."""
    if type(value) is list:
        with suppress(ValueError):
            if (array := np.array(value)).dtype.kind in "biuf":
                return array
    return value
