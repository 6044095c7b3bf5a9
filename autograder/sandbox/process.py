"""The grader's end of the connection to one child. It trusts nothing that the child sends."""

import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.launching import Launcher
from autograder.sandbox.messages import (
    Calls,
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
from autograder.sandbox.values import Packed
from autograder.sandbox.watching import Halt, Watch

T = TypeVar("T")

_NONSENSE = (msgspec.MsgspecError, ValueError, TypeError, LookupError, RecursionError)
_GARBLED = "It sent the grader a reply that is malformed or far too large."


class RemoteError(Exception):
    """A function in the child raised an exception."""

    def __init__(self, raised: Raised) -> None:
        super().__init__(f"{raised.error}: {raised.message}")
        self.raised = raised


class Process(Peer):
    """After a `Halt`, it can only be stopped."""

    def __init__(self, launcher: Launcher) -> None:
        pid, connection = launcher.start()
        super().__init__(connection)
        self._launcher = launcher
        self._watch = Watch(pid, connection, launcher)
        self._stand_ins: Mapping[str, Callable[..., Any]] = {}
        self._traffic = 0
        self._depth = 0
        self._exit_code: int | None = None

    def load(self, program: Program) -> list[Raised]:
        """Run a program. Returns the errors of its statements."""
        replies = self.replies(self.ask(Kind.LOAD, program))
        return [reply for reply in replies if isinstance(reply, Raised)]

    def begin(self, time_limit: float, stand_ins: Mapping[str, Callable[..., Any]]) -> None:
        """Start an exercise, with fresh budgets, and these functions in place of the child's."""
        self._watch.allow(time_limit)
        self._stand_ins, self._traffic = stand_ins, 0
        self.codec.exported.clear()
        self.send(Kind.BEGIN, 0, encode(list(stand_ins)))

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
        return self.value(reply.value)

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
        name, function, args, kwargs = self._understand(self._unpack_request, calls)
        if not name:
            self._count(len(calls))
        try:
            with np.errstate(all="ignore"):
                value = function(*map(_list_as_array, args), **kwargs)
        except Exception as error:
            who = f"The reference `{name}`" if name else "A function that yours was given"
            kind = error.raised.error if isinstance(error, RemoteError) else type(error).__name__
            message = f"{who} can't work with the arguments that you passed ({kind[:100]})"
            return encode([Raised("CallFailed", message)])
        return encode([Returned(self.codec.pack(value))])

    def read(self) -> bytes:
        return self._patiently(super().read)

    def write(self, data: memoryview) -> int:
        return self._patiently(lambda: self.connection.send(data))

    def _unpack_request(self, body: bytes) -> tuple[str, Any, list[Any], dict[str, Any]]:
        [call] = decode_calls(body).calls
        if isinstance(call.target, str):
            return call.target, self._stand_ins[call.target], *self.unpack_call(call)
        return "", self.codec.exported[call.target], *self.unpack_call(call)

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


def _list_as_array(value: Any) -> Any:
    """Students may use lists where the course's own functions expect arrays."""
    if type(value) is list:
        with suppress(ValueError):
            if (array := np.array(value)).dtype.kind in "biuf":
                return array
    return value
