"""The grader's end of the line to one child. It trusts nothing that the child sends."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from msgspec import MsgspecError, Raw

from autograder.boundary.errors import Garbled, Raised
from autograder.boundary.peer import Peer
from autograder.sandbox import limits, messages
from autograder.sandbox.budget import Budget
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.messages import (
    Begin,
    Exchange,
    Frame,
    Line,
    body_of,
    connect,
    decode_list,
    encode,
)
from autograder.sandbox.program import Program
from autograder.sandbox.watch import Halt, Watch

T = TypeVar("T")

_LOAN_KINDS = (messages.LOAN_REQUEST, messages.LOAN_REPLY)
_ANSWERS = (messages.REPLY, messages.LOAN_REPLY)


def garbled() -> Halt:
    return Halt("garbled", "It sent the grader a reply that is malformed or far too large.")


def connect_case(peer: Peer, exchange: Exchange) -> None:
    """Let a peer start a case with its first request."""
    connect(peer, exchange, messages.REQUEST, messages.REPLY, messages.CASE)


class Process(Line):
    """After a `Halt`, it can only be stopped."""

    def __init__(
        self, launcher: Launcher, libraries: Iterable[str] = (), budget: Budget | None = None
    ) -> None:
        pid, connection = launcher.start()
        super().__init__(connection)
        self.longest = limits.MESSAGE_SIZE
        self._launcher = launcher
        self._libraries = libraries
        self._watch = Watch(pid, connection, launcher, budget)
        self._relay: Exchange | None = None
        self._traffic_left = limits.EXERCISE_TRAFFIC
        self._exit_code: int | None = None

    def load(self, program: Program) -> list[Raised]:
        """Run a program. Returns the errors of its statements."""
        frame = self.exchange(messages.LOAD + encode(program))
        try:
            return list(map(Raised.parse, body_of(frame)))
        except (Exception, Garbled):
            raise garbled() from None

    def begin(
        self,
        begin: Begin,
        time_limit: float,
        memory_limit: int | None = None,
        *,
        traffic: int = 0,
        relay: Exchange | None = None,
    ) -> None:
        """Start an exercise, with fresh budgets. `relay` carries its calls to the stand-ins.

        `traffic` is what the solution's conversations take, so that the limits grow with the task.
        """
        self._watch.allow(time_limit, memory_limit)
        self.longest = limits.MESSAGE_SIZE + 2 * begin.room
        self._relay, self._traffic_left = relay, limits.EXERCISE_TRAFFIC + 4 * traffic
        self.queue(messages.BEGIN + encode(begin))

    def seed(self, seed: int) -> None:
        self.queue(messages.SEED + encode(seed))

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call one function, outside any check. What it raises has the attribute `raised`."""
        peer = Peer(self._libraries, is_trusted=True)
        connect_case(peer, self.exchange)
        try:
            return peer.ask(name, "call", args, kwargs)
        except Garbled:
            raise garbled() from None

    def batch(self, cases: Sequence[Raw]) -> Frame:
        """The replies stay encoded, since equal bytes need no second look."""
        return self.exchange(messages.BATCH + encode(cases))

    def exchange(self, frame: Frame) -> Frame:
        """Send a frame, and wait for the next that isn't for a stand-in."""
        try:
            if frame[:1] not in _ANSWERS:
                self._watch.start_request()
            self.send(frame)
            received = self.receive()
            while self._relay and received[:1] in _LOAN_KINDS:
                self.send(self._relay(received))
                received = self.receive()
            if frame[:1] not in _LOAN_KINDS:
                self._admit(received)
            return received
        except (Halt, Garbled, EOFError) as error:
            halt = error if isinstance(error, Halt) else garbled()
            halt = self._watch.death(self.stop()) if isinstance(error, EOFError) else halt
            halt.position = self._launcher.progress[0]
            raise halt from None

    def stop(self) -> int:
        if self._exit_code is None:
            self._exit_code = self._launcher.stop()
            self.connection.close()
        return self._exit_code

    def read(self) -> bytes:
        if data := self._patiently(self.connection.recv, messages.CHUNK):
            return data
        raise EOFError

    def write(self, data: bytes | memoryview) -> int:
        return self._patiently(self.connection.send, data)

    def _admit(self, frame: Frame) -> None:
        if frame[:1] not in (messages.REPLY, messages.REQUEST):
            raise Garbled
        self._traffic_left -= len(frame)
        if self._traffic_left < 0:
            raise Halt("garbled", "It was stopped because it sent the grader far too much data.")

    def _patiently(self, transfer: Callable[[Any], T], argument: Any) -> T:
        while True:
            self.connection.settimeout(self._watch.patience())
            try:
                return transfer(argument)
            except TimeoutError:
                self._watch.look(waiting=True)
            except ConnectionError:
                raise EOFError from None


def parts_of(body: bytes | memoryview) -> list[bytes]:
    """The items of an encoded list, still encoded."""
    try:
        return list(map(bytes, decode_list(body)))
    except (MsgspecError, RecursionError):
        raise garbled() from None
