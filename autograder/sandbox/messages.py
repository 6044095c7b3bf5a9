"""What the grader and a sandboxed process say to each other."""

import socket
import struct
from collections.abc import Callable
from typing import Any, Literal

from msgspec import Raw, Struct, msgpack

from autograder.boundary.errors import Garbled
from autograder.boundary.peer import Peer, Reply, Request

Frame = bytes
"""One of the kinds below, and then a body."""

Exchange = Callable[[Frame], Frame]

LOAD = b"L"  # a Program; answered with a Raised for each statement that failed
BEGIN = b"B"  # an exercise starts; not answered
SEED = b"S"  # a check starts; not answered
BATCH = b"M"  # whole cases, each a list of requests; answered with the replies of the first so many
CASE = b"C"  # the first request of a case
REQUEST, REPLY = b"Q", b"R"
LOAN_REQUEST, LOAN_REPLY = b"q", b"r"  # between a submission and its stand-ins
LASTING_REPLY = b"p"  # a stand-in's, which would be the same for anyone at any time

CHUNK = 2**16
_LENGTH = struct.Struct("<I")


class Loan(Struct, frozen=True):
    """A function or a method of the reference, which stands in for the student's."""

    name: str
    style: Literal["function", "method", "property"]
    arity: int
    changes_arguments: bool
    wants_arrays: bool
    many_answers: bool
    gives_list: bool
    runs_own: bool
    """Whether the student's method is run too, for the attributes that it names otherwise."""


class Begin(Struct, frozen=True):
    exercise: str
    room: int
    """The bytes that one answer may take."""
    loans: tuple[Loan, ...] = ()
    replayed: tuple[str, ...] = ()
    """The methods whose calls a stand-in may repeat, to reach the state of the student's object."""
    is_lender: bool = False


encode = msgpack.Encoder().encode
decode = msgpack.Decoder().decode
decode_list = msgpack.Decoder(list[Raw]).decode


def body_of(frame: Frame) -> Any:
    try:
        return decode(memoryview(frame)[1:])
    except Exception as error:
        raise Garbled from error


def connect(
    peer: Peer, exchange: Exchange, asking: bytes, answering: bytes, first: bytes = b""
) -> None:
    """A peer sends a request, and serves the other side's own until its reply comes.

    The others are the kinds of its frames: of requests, of replies, and of the very first.
    """

    def send(request: Request) -> Reply:
        nonlocal first
        kind, first = first or asking, b""
        frame = exchange(kind + encode(request))
        while frame[:1] == asking:
            frame = exchange(answering + encode(peer.serve(body_of(frame))))
        return body_of(frame)  # type: ignore[no-any-return]

    peer.send = send


class Line:
    """Frames over a socket."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.longest = 2**32
        self._unsent = b""
        self._received = bytearray()

    def queue(self, frame: Frame) -> None:
        """It goes with the next one that is sent."""
        self._unsent += _LENGTH.pack(len(frame)) + frame

    def send(self, frame: Frame) -> None:
        unsent, self._unsent = self._unsent + _LENGTH.pack(len(frame)) + frame, b""
        if (sent := self.write(unsent)) < len(unsent):
            rest = memoryview(unsent)[sent:]
            while rest:
                rest = rest[self.write(rest) :]

    def receive(self) -> Frame:
        received = self._received
        if not received:
            data = self.read()
            if _LENGTH.pack(max(len(data) - _LENGTH.size, 0)) == data[: _LENGTH.size]:
                return data[_LENGTH.size :]  # most frames come whole and alone
            received += data
        while len(received) < _LENGTH.size:
            received += self.read()
        end = _LENGTH.size + _LENGTH.unpack_from(received)[0]
        if end > self.longest:
            raise Garbled
        while len(received) < end:
            received += self.read()
        frame = bytes(received[_LENGTH.size : end])
        del received[:end]
        return frame

    def write(self, data: bytes | memoryview) -> int:
        return self.connection.send(data)

    def read(self) -> bytes:
        if data := self.connection.recv(CHUNK):
            return data
        raise EOFError
