"""The process that runs a submission. It holds no secret, so nothing in it needs to be trusted."""

import mmap
import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from types import ModuleType

from msgspec import Raw, msgpack

from autograder.boundary.host import Host
from autograder.boundary.peer import Reply, Request
from autograder.sandbox import limits, messages
from autograder.sandbox.importer import Importer
from autograder.sandbox.interpreter import seed_generators
from autograder.sandbox.lender import Lender
from autograder.sandbox.loops import watch_loops
from autograder.sandbox.messages import Begin, Frame, Line, connect, decode, decode_list, encode
from autograder.sandbox.other_versions import accept_old_keywords
from autograder.sandbox.program import Program, Statement
from autograder.sandbox.stand_ins import Borrower, borrow, remembering
from autograder.values.codecs import codecs_of, libraries_with_codecs

_decode_program = msgpack.Decoder(Program).decode
_decode_begin = msgpack.Decoder(Begin).decode
_listed: list[str] = []


def prepare_child(listed_libraries: Sequence[str]) -> None:
    """Import what a child needs, while this package can still be read."""
    _listed[:] = listed_libraries
    for library in libraries_with_codecs(listed_libraries):
        codecs_of(library)


def map_progress(path: Path) -> memoryview:
    """Shared memory, whose first number tells the grader which call or statement is running."""
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


class Child(Line):
    def __init__(
        self, connection: socket.socket, libraries: Sequence[str], progress: memoryview
    ) -> None:
        super().__init__(connection)
        self.progress = progress
        self.out_of_memory: Reply | None = None
        self.borrowed = ExitStack()
        self.borrower: ModuleType | None = None
        self.lender: Lender | None = None
        seed_generators(0)
        loading, program = _decode_begin(self.receive()[1:]), _decode_program(self.receive()[1:])
        texts = {module.file: module.text for module in program.modules if module.text}
        watch_loops(texts)
        accept_old_keywords(texts.values())
        self.importer = Importer(program, libraries, progress)
        if loading.loans:
            self.importer.before = partial(self._keep_borrowing, loading)
        self.host = Host(self.importer.load(), _listed, self.importer.describe)
        connect(self.host, self.exchange, messages.REQUEST, messages.REPLY)
        self.send(messages.REPLY + encode([each.fields() for each in self.importer.failures]))

    def serve_forever(self) -> None:
        while True:
            frame = self.receive()
            kind, body = frame[:1], memoryview(frame)[1:]
            if kind == messages.BEGIN:
                self._begin(_decode_begin(body))
            elif kind == messages.SEED:
                seed_generators(decode(body))
            elif kind == messages.BATCH:
                self.send(messages.REPLY + encode(self._batch(decode_list(body))))
            elif kind == messages.LOAN_REQUEST and self.lender:
                reply, is_lasting = self.lender.lend(decode(body))
                self.send(
                    (messages.LASTING_REPLY if is_lasting else messages.LOAN_REPLY) + encode(reply)
                )
            else:
                if kind == messages.CASE:
                    self.host.start_case()
                self.send(messages.REPLY + encode(self._serve(decode(body))))

    def exchange(self, frame: Frame) -> Frame:
        self.send(frame)
        return self.receive()

    def _batch(self, cases: list[Raw]) -> list[Raw]:
        host, progress, answered, size = self.host, self.progress, [], 0
        for number, case in enumerate(cases):
            host.start_case()
            replies = []
            for step, request in enumerate(decode(case)):
                progress[0] = number * limits.STEPS_IN_A_BATCHED_CASE + step
                replies.append(reply := self._serve(request))
                if "raised" in reply[1] and request[1] != "next":
                    break
            answered.append(Raw(encoded := encode(replies)))
            if (size := size + len(encoded)) > limits.BATCH_SIZE:
                break
        return answered

    def _serve(self, request: Request) -> Reply:
        if self.out_of_memory:
            return self.out_of_memory  # filling the memory again for every case would take minutes
        reply = self.host.serve(request)
        if "raised" in reply[1] and reply[1]["raised"][0] == "MemoryError":
            self.out_of_memory = reply
        return reply

    def _begin(self, begin: Begin) -> None:
        self.host.start_case()
        self.host.room_for_answer, self.out_of_memory = begin.room, None
        self.borrowed.close()
        self.importer.enter(begin.exercise)
        if begin.is_lender:
            self.lender = Lender(self.host.module, begin, _listed, self.importer.program.exercises)
            connect(self.lender, self.exchange, messages.LOAN_REQUEST, messages.LOAN_REPLY)
        elif begin.loans:
            self._borrow(begin, self.importer.loaded)

    def _borrow(self, begin: Begin, modules: list[ModuleType]) -> None:
        peer = Borrower(modules[0], _listed)
        connect(peer, remembering(self.exchange), messages.LOAN_REQUEST, messages.LOAN_REPLY)
        borrow(begin, modules, self.importer.program.exercises, peer, self.borrowed)

    def _keep_borrowing(self, begin: Begin, module: ModuleType, statement: Statement) -> None:
        """While a program loads, stand-ins give way only to statements that define their names."""
        if any(loan.name.partition(".")[0] in statement.binds for loan in begin.loans):
            self.borrowed.close()
            self.borrower = None
        elif self.borrower is not module:
            self.borrowed.close()
            self._borrow(begin, [module, *self.importer.loaded])
            self.borrower = module


def run_child(connection: socket.socket, libraries: Sequence[str], progress: memoryview) -> None:
    """Serve the grader until it hangs up. Never returns."""
    try:
        Child(connection, libraries, progress).serve_forever()
    finally:
        os._exit(1)
