"""The process that runs a submission. It holds no secret, so nothing in it needs to be trusted."""

import builtins
import mmap
import os
import random
import site
import socket
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import msgpack

from autograder.sandbox import limits
from autograder.sandbox.importing import Importer
from autograder.sandbox.messages import (
    Call,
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
from autograder.sandbox.peer import Peer
from autograder.sandbox.placeholders import NotLoaded
from autograder.sandbox.values import has_changed

_decode_program = msgpack.Decoder(Program).decode
_entropy = random.Random(0)


class CallFailed(Exception):
    """A function that the grader supplied couldn't use the arguments that it was given."""


def map_progress(path: Path) -> memoryview:
    """Shared memory, whose first number tells the grader which call or statement is running."""
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def prepare_interpreter(libraries: Sequence[str]) -> None:
    """Make this interpreter quiet and repeatable."""
    for library in libraries:
        import_module(library)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    warnings.simplefilter("ignore")
    site.setquit()
    sys.setrecursionlimit(limits.RECURSION)
    _skip_printing()
    _replace_entropy()
    _run_threads_in_turn()
    os.environ.clear()


def _skip_printing() -> None:
    """Formatting arrays is slow, and printing is meant to cost nothing."""
    real_print = print

    def quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
        if file not in (None, sys.stdout, sys.stderr):
            real_print(*values, file=file, **options)

    builtins.print = quiet_print


def _replace_entropy() -> None:
    """Unseeded generators still differ from call to call, but the same way on every run."""
    real_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, _entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = partial(seed, vars(random)["_inst"])
    vars(np.random.bit_generator)["randbits"] = _entropy.getrandbits


def _run_threads_in_turn() -> None:
    """There are no threads here, so their work is done at once, and in the same order each time."""

    def submit(pool: Any, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future

    thread: Any = threading.Thread
    thread.start, thread.join = lambda self: self.run(), lambda self, timeout=None: None
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign, assignment]


def _seed(seed: int) -> None:
    _entropy.seed(seed)
    random.seed()
    np.random.seed(seed)


class Child(Peer):
    def __init__(
        self, connection: socket.socket, libraries: Sequence[str], progress: memoryview
    ) -> None:
        super().__init__(connection)
        self.progress = progress
        self.out_of_memory: Raised | None = None
        self.replaced: list[tuple[dict[str, Any], str, Any]] = []
        _, number, body = self.receive()
        _seed(0)
        self.importer = Importer(_decode_program(body), libraries, progress)
        self.names = vars(self.importer.load())
        self.send(Kind.REPLIES, number, encode(self.importer.failures))

    def serve_forever(self) -> None:
        while True:
            kind, number, body = self.receive()
            if kind == Kind.BEGIN:
                self._begin(msgpack.decode(body))
            else:
                self.send(Kind.REPLIES, number, self.serve(body))

    def serve(self, calls: bytes) -> bytes:
        request = decode_calls(calls)
        if request.seed is not None:
            _seed(request.seed)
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

    def _begin(self, stand_ins: list[str]) -> None:
        """Put back what was replaced, then replace these functions under all their names."""
        self.codec.exported.clear()
        self.out_of_memory = None
        while self.replaced:
            names, name, original = self.replaced.pop()
            names[name] = original
        for target in stand_ins:
            original = self.names.setdefault(target, object())
            for names in map(vars, self.importer.loaded):
                for name in [name for name in names if names[name] is original]:
                    if name == target or name not in self.importer.program.exercises:
                        self.replaced.append((names, name, original))
                        names[name] = self._stand_in(target)

    def _stand_in(self, target: str) -> Callable[..., Any]:
        return lambda *args, **kwargs: self.call_remote(target, args, kwargs)


def run_child(connection: socket.socket, libraries: Sequence[str], progress: memoryview) -> None:
    """Serve the grader until it hangs up. Never returns."""
    try:
        Child(connection, libraries, progress).serve_forever()
    finally:
        os._exit(1)
