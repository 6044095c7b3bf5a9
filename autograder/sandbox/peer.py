"""One end of a connection. While either end waits for replies, it serves the other's calls."""

import socket
from abc import ABC, abstractmethod
from typing import Any

from autograder.sandbox import limits
from autograder.sandbox.messages import HEADER, Call, Kind, encode
from autograder.sandbox.values import Codec

_KINDS = frozenset(Kind)


class Garbled(Exception):
    """The other end broke the protocol."""


class Peer(ABC):
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.codec = Codec(self.call_remote)
        self._asked = 0
        self._received = bytearray()

    @abstractmethod
    def call_remote(self, target: str | int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a function at the other end."""

    @abstractmethod
    def serve(self, calls: bytes) -> bytes:
        """Answer encoded `Calls` with encoded replies."""

    def pack_call(self, target: str | int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        pack = self.codec.pack
        return Call(target, list(map(pack, args)), {key: pack(kwargs[key]) for key in kwargs})

    def unpack_call(self, call: Call) -> tuple[list[Any], dict[str, Any]]:
        unpack, kwargs = self.codec.unpack, call.kwargs
        return list(map(unpack, call.args)), kwargs and {key: unpack(kwargs[key]) for key in kwargs}

    def ask(self, kind: Kind, message: Any) -> bytes:
        self._asked += 1
        asked = self._asked
        self.send(kind, asked, message if isinstance(message, bytes) else encode(message))
        while True:
            answer, number, body = self.receive()
            if answer == Kind.REPLIES and number == asked:
                return body
            if answer != Kind.CALLS:
                raise Garbled
            self.send(Kind.REPLIES, number, self.serve(body))

    def send(self, kind: Kind, number: int, body: bytes) -> None:
        unsent = memoryview(HEADER.pack(kind, number, len(body)) + body)
        while unsent:
            unsent = unsent[self.write(unsent) :]

    def receive(self) -> tuple[int, int, bytes]:
        received = self._received
        while len(received) < HEADER.size:
            received += self.read()
        kind, number, size = HEADER.unpack_from(received)
        if kind not in _KINDS or size > limits.MESSAGE_SIZE:
            raise Garbled
        while len(received) < (end := HEADER.size + size):
            received += self.read()
        body = bytes(received[HEADER.size : end])
        del received[:end]
        return kind, number, body

    def write(self, data: memoryview) -> int:
        return self.connection.send(data)

    def read(self) -> bytes:
        if data := self.connection.recv(2**16):
            return data
        raise EOFError
