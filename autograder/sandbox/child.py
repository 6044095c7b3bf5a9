"""The process that runs a submission. It holds no secret, so nothing in it needs to be trusted."""

import mmap
import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec import msgpack

from autograder.sandbox.importer import Importer
from autograder.sandbox.interpreter import seed_generators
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
from autograder.sandbox.peer import Peer
from autograder.sandbox.placeholders import NotLoaded
from autograder.sandbox.stand_ins import replace_function
from autograder.sandbox.values import has_changed

_decode_program = msgpack.Decoder(Program).decode
_decode_forms = msgpack.Decoder(dict[str, Form]).decode


class CallFailed(Exception):
    """A function that the grader supplied couldn't use the arguments that it was given."""


def map_progress(path: Path) -> memoryview:
    """Shared memory, whose first number tells the grader which call or statement is running."""
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


class Child(Peer):
    def __init__(
        self, connection: socket.socket, libraries: Sequence[str], progress: memoryview
    ) -> None:
        super().__init__(connection)
        self.progress = progress
        self.out_of_memory: Raised | None = None
        self.replaced = ExitStack()
        _, number, body = self.receive()
        seed_generators(0)
        self.importer = Importer(_decode_program(body), libraries, progress)
        self.names = vars(self.importer.load())
        self.send(Kind.REPLIES, number, encode(self.importer.failures))

    def serve_forever(self) -> None:
        while True:
            kind, number, body = self.receive()
            if kind == Kind.BEGIN:
                self._begin(_decode_forms(body))
            else:
                self.send(Kind.REPLIES, number, self.serve(body))

    def serve(self, calls: bytes) -> bytes:
        request = decode_calls(calls)
        if request.seed is not None:
            seed_generators(request.seed)
        replies = []
        for position, call in enumerate(request.calls):
            self.progress[0] = position
            replies.append(self._run(call))
        return encode(replies)

    def call_remote(self, target: str | int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        [reply] = decode_replies(
            self.ask(Kind.CALLS, Calls([self.pack_call(target, args, kwargs)]))
        )
        if isinstance(reply, Raised):
            raise CallFailed(reply.message)
        return self.codec.unpack(reply.value)

    def _run(self, call: Call) -> Reply:
        if self.out_of_memory:
            return self.out_of_memory  # filling the memory again for every case would take minutes
        args, kwargs = self.unpack_call(call)
        try:
            value = self.codec.pack(self._function(call.target)(*args, **kwargs))
            changed = list(map(has_changed, args, call.args))
        except MemoryError as error:
            self.out_of_memory = self.importer.describe(error)
            return self.out_of_memory
        except BaseException as error:
            return self.importer.describe(error)
        if True in changed:
            return Returned(value, tuple(i for i, is_changed in enumerate(changed) if is_changed))
        return Returned(value)

    def _function(self, target: str | int) -> Any:
        if isinstance(target, int):
            return self.codec.exported[target]
        if target not in self.names:
            raise NotLoaded(f"There is no function `{target}`")
        return self.names[target]

    def _begin(self, stand_ins: dict[str, Form]) -> None:
        self.codec.exported.clear()
        self.out_of_memory = None
        self.replaced.close()
        modules, exercises = self.importer.loaded, self.importer.program.exercises
        for name, form in stand_ins.items():
            replace_function(name, form, modules, exercises, self.call_remote, self.replaced)


def run_child(connection: socket.socket, libraries: Sequence[str], progress: memoryview) -> None:
    """Serve the grader until it hangs up. Never returns."""
    try:
        Child(connection, libraries, progress).serve_forever()
    finally:
        os._exit(1)
