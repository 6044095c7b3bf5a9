"""Run a check against a student's process: foreseen cases in one batch, and the others live.

A check is a function of its case and of all that the other side says. So the conversations of each
case are kept as a tree, and the check's body runs only where a student leaves its known branches.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Any, NoReturn

from cachetools import FIFOCache

from autograder.boundary.conversation import Conversation
from autograder.boundary.errors import Garbled, Stop
from autograder.boundary.transcript import Flaw, Transcript
from autograder.grading.rehearsal import Rehearsal, RehearsedCase
from autograder.grading.verdict import Verdict
from autograder.sandbox import limits, messages
from autograder.sandbox.messages import Exchange, Frame
from autograder.sandbox.process import Process, connect_case, garbled, parts_of
from autograder.sandbox.watch import Halt

REMEMBERED_BYTES = 128 * 2**20
_OVERHEAD = 300
"""Of one entry, in bytes."""

Tape = list[tuple[Frame, Frame]]
"""What was sent, and what came back."""


@dataclass(frozen=True, eq=False, slots=True)
class _Turn:
    frame: Frame
    size: int


@dataclass(frozen=True, eq=False, slots=True)
class _End:
    transcript: Transcript
    digest: bytes
    size: int
    halt: Halt | None = None


@dataclass(frozen=True, eq=False, slots=True)
class _Batch:
    ends: dict[RehearsedCase, _End]
    verdict: Verdict | None
    """If no other case needs to run."""
    size: int

    @property
    def has_flaw(self) -> bool:
        if self.verdict:
            return bool(self.verdict.flaw)
        return any(end.transcript.flaw for end in self.ends.values())


class _Diverged(Stop):
    """The check asks for something that the tape doesn't hold."""


class Judge:
    def __init__(self) -> None:
        self._known: FIFOCache[tuple[Any, bytes], Any] = FIFOCache(
            REMEMBERED_BYTES, getsizeof=lambda entry: entry.size
        )

    def verdict(self, rehearsal: Rehearsal, process: Process, *, is_hasty: bool = False) -> Verdict:
        """Every case counts, since a diagnosis must hold on them all.

        A hasty verdict ends with the first that fails, and so tells only whether any does.
        """
        process.seed(rehearsal.seed)
        ends: dict[RehearsedCase, _End] = {}
        for batch in self._batches(rehearsal, process, is_hasty):
            if batch.verdict:
                return batch.verdict
            ends |= batch.ends
        for case in rehearsal.cases:
            if case not in ends:
                ends[case] = self._converse(rehearsal, case, process)
                if ends[case].halt or (is_hasty and ends[case].transcript.flaw):
                    break
        return _verdict(rehearsal, ends)

    def _batches(self, rehearsal: Rehearsal, process: Process, is_hasty: bool) -> Iterator[_Batch]:
        waiting = [case for case in rehearsal.cases if case.batched]
        is_first = True
        while waiting:
            try:
                frame = process.batch([case.batched for case in waiting])  # type: ignore[misc]
                known = self._known.get((rehearsal, frame)) if is_first else None
                if known and not (is_hasty and known.has_flaw):
                    yield known
                    return
                replies = parts_of(memoryview(frame)[1:])
                if not 0 < len(replies) <= len(waiting):
                    raise garbled()
                ends = {}
                for case, reply in zip(waiting, replies, strict=False):
                    if end := self._replay(rehearsal, case, reply):
                        ends[case] = end
                        if is_hasty and end.transcript.flaw:
                            yield _Batch(ends, _verdict(rehearsal, ends), 0)
                            return
            except Halt as halt:
                yield _Batch({}, _halted_batch(rehearsal, waiting, halt), 0)
                return
            is_whole = len(ends) == len(rehearsal.cases) or any(e.halt for e in ends.values())
            verdict = _verdict(rehearsal, ends) if is_whole else None
            batch = _Batch(ends, verdict, len(frame) + _OVERHEAD * len(ends))
            waiting = waiting[len(replies) :]
            if is_first and not waiting and not (verdict and verdict.halt):
                self._keep(rehearsal, frame, batch)
            is_first = False
            yield batch

    def _replay(self, rehearsal: Rehearsal, case: RehearsedCase, replies: bytes) -> _End | None:
        """None if the check wants more than was foreseen."""
        if known := self._known.get((case, replies)):
            return known  # type: ignore[no-any-return]
        answers = (messages.REPLY + reply for reply in parts_of(replies))
        try:
            end = _play(rehearsal, case, list(zip(_frames(case), answers, strict=False)), _diverge)
        except _Diverged:
            return None
        if not end.halt:
            self._keep(case, replies, end)
        return end

    def _converse(self, rehearsal: Rehearsal, case: RehearsedCase, process: Process) -> _End:
        tape: Tape = []
        known, exchange = self._known, process.exchange
        node = known.get((case, b""))
        try:
            while type(node) is _Turn:
                tape.append((node.frame, received := exchange(node.frame)))
                node = known.get((node, received))
        except Halt as halt:
            node, exchange = None, partial(_halt, halt)
        if node:
            return node  # type: ignore[no-any-return]
        try:
            end = _play(rehearsal, case, tape, exchange)
        except _Diverged:  # the check doesn't repeat itself, which the audit tells its author
            return _play(rehearsal, case, [], exchange)
        if case.is_repeatable and not end.halt and end.size < REMEMBERED_BYTES / 100:
            self._grow(case, tape, end)
        return end

    def _grow(self, case: RehearsedCase, tape: Tape, end: _End) -> None:
        parent: Any = case
        heard = b""
        for sent, received in tape:
            node = self._known.get((parent, heard))
            if type(node) is not _Turn or node.frame != sent:
                self._keep(parent, heard, node := _Turn(sent, len(sent) + len(heard) + _OVERHEAD))
            parent, heard = node, received
        self._keep(parent, heard, end)

    def _keep(self, parent: Any, heard: bytes, entry: _Turn | _End | _Batch) -> None:
        if entry.size < REMEMBERED_BYTES / 10:
            self._known[parent, heard] = entry


def _play(rehearsal: Rehearsal, case: RehearsedCase, tape: Tape, live: Exchange) -> _End:
    """Run the check's body on what the tape holds, and then `live`, which is added to the tape."""
    position, talks = 0, list[Conversation]()

    def exchange(frame: Frame) -> Frame:
        nonlocal position
        if position == len(tape):
            tape.append((frame, live(frame)))
        sent, received = tape[position]
        if sent != frame:
            raise _Diverged
        position += 1
        return received

    def connect(talk: Conversation) -> None:
        talks.append(talk)
        connect_case(talk, exchange)

    try:
        transcript = rehearsal.play(case, connect)
    except (Halt, Garbled) as error:
        halt = error if isinstance(error, Halt) else garbled()
        calls = talks[0].calls
        if calls:
            calls[-1].actual = halt
        return _End(
            Transcript(calls, Flaw(halt.message, calls[-1] if calls else None)), b"", 0, halt
        )
    heard = b"".join(received for _, received in tape)
    # The replies are kept as a key and as values, and the arguments as values.
    size = 2 * len(heard) + sum(len(sent) for sent, _ in tape) + 3 * _OVERHEAD * len(tape)
    return _End(transcript, blake2b(heard, digest_size=8).digest(), size + _OVERHEAD)


def _frames(case: RehearsedCase) -> list[Frame]:
    first, *others = case.requests
    return [messages.CASE + first, *(messages.REQUEST + request for request in others)]


def _diverge(frame: Frame) -> NoReturn:
    raise _Diverged


def _halt(halt: Halt, frame: Frame) -> NoReturn:
    raise halt


def _halted_batch(rehearsal: Rehearsal, cases: list[RehearsedCase], halt: Halt) -> Verdict:
    """The replies are lost, so the solution's lead up to the call that was stopped."""
    number, step = divmod(halt.position, limits.STEPS_IN_A_BATCHED_CASE)
    case = cases[min(max(number, 0), len(cases) - 1)]
    tape = list(zip(_frames(case), case.replies, strict=True))[: min(step, len(case.requests) - 1)]
    try:
        end = _play(rehearsal, case, tape, partial(_halt, halt))
    except _Diverged:
        end = _End(Transcript((), Flaw(halt.message, None)), b"", 0, halt)
    return Verdict(rehearsal.check.exercise, [end.transcript], halt)


def _verdict(rehearsal: Rehearsal, ends: dict[RehearsedCase, _End]) -> Verdict:
    in_order = [ends[case] for case in rehearsal.cases if case in ends]
    halted = [end for end in in_order if end.halt][:1]
    transcripts = [end.transcript for end in (*(e for e in in_order if not e.halt), *halted)]
    if halted:
        return Verdict(rehearsal.check.exercise, transcripts, halted[0].halt)
    digest = blake2b(b"".join([end.digest for end in in_order]), digest_size=16).digest()
    return Verdict(rehearsal.check.exercise, transcripts, None, digest)
