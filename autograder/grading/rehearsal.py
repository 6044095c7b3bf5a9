"""Rehearse a check on the solution, to learn what it will ask and what the answers are."""

import warnings
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from msgspec import Raw

from autograder.boundary.checks import body_of, names_in
from autograder.boundary.conversation import Conversation
from autograder.boundary.errors import Raised, Unsendable
from autograder.boundary.expectations import Expectations, Steps
from autograder.boundary.host import Host
from autograder.boundary.interface import Interface
from autograder.boundary.peer import Reply, Request, connect
from autograder.boundary.play import play
from autograder.boundary.randomness import is_seeded
from autograder.boundary.transcript import Transcript
from autograder.course.assignment import Assignment, Check
from autograder.course.interface import interface_of
from autograder.course.workspace import locate_error
from autograder.errors import Refusal
from autograder.grading.cases import Case, decode_cases
from autograder.grading.foresight import is_foreseen
from autograder.grading.solution import Solution, solve
from autograder.grading.verdict import CheckFault, Verdict
from autograder.sandbox import limits
from autograder.sandbox.messages import REPLY, encode
from autograder.values.packer import Packer

Connect = Callable[[Conversation], object]


@dataclass(frozen=True, eq=False)
class RehearsedCase:
    arguments: Case
    steps: Steps
    requests: list[bytes]
    """Encoded, if they can all go in a batch; otherwise none."""
    replies: list[bytes]
    """The solution's to those, as frames."""
    batched: Raw | None
    is_repeatable: bool
    """Whether the same replies always bring the same requests. A pickle may differ each time."""


@dataclass(eq=False)
class Rehearsal:
    assignment: Assignment
    check: Check
    interface: Interface
    cases: list[RehearsedCase] = field(default_factory=list)
    exercises: set[str] = field(default_factory=set)
    """Those that the check calls."""
    wants_arrays: bool = False
    longest_message: int = 0
    traffic: int = 0

    def __post_init__(self) -> None:
        self.seed = zlib.crc32(self.check.name.encode()) // 2
        self._body = body_of(self.check.test)
        self._mentions = names_in(self._body)
        self._module = self.assignment.exercise(self.check.exercise).solution
        self._solution = Solution(self._module, self.interface, is_seeded=is_seeded(self._mentions))

    def play(self, case: RehearsedCase, connect_to: Connect) -> Transcript:
        """Run the check on one case, with whatever `connect_to` puts on the other side."""
        talk = self._conversation(Expectations(case.steps, partial(solve, self._solution)))
        connect_to(talk)
        try:
            transcript = play(self._body, self._arguments(case.arguments), talk)
        except Unsendable as error:
            raise CheckFault(f"{self.check.place}: {error}") from None
        if transcript.error and not transcript.flaw:
            raise CheckFault(self._locate(transcript.error))
        return Transcript(
            transcript.calls, transcript.flaw, transcript.misshapen, transcript.changed
        )

    def verdict_on(self, module: Any, cases: Iterable[RehearsedCase] | None = None) -> Verdict:
        """For a trusted version of the solution, which runs in this process and has no limits."""
        chosen = self.cases if cases is None else cases
        with self.assignment.inside():
            transcripts = [self.play(case, partial(self._connect, module)) for case in chosen]
        return Verdict(self.check.exercise, transcripts)

    def add(self, arguments: Case) -> None:
        """Rehearse one case, unless the check assumes it away."""
        talk, exchanges, sizes = (
            self._conversation(None),
            list[tuple[Request, Reply]](),
            list[int](),
        )
        host = self._connect(self._module, talk)

        def send(request: Request) -> Reply:
            exchanges.append((request, reply := host.serve(request)))
            sizes.extend((len(encode(request)), len(encode(reply))))
            return reply

        def call_back(request: Request) -> Reply:
            sizes.append(len(encode(request)))
            return talk.serve(request)

        talk.send, host.send = send, call_back
        try:
            transcript = play(self._body, self._arguments(arguments), talk)
        except Unsendable as error:
            raise Refusal(f"{self.check.place}: {error}") from None
        if self._is_assumed_away(transcript, talk):
            return
        self.exercises |= {call.exercise for call in talk.calls}
        self.wants_arrays |= talk.wants_arrays
        self.longest_message, self.traffic = (
            max([self.longest_message, *sizes]),
            self.traffic + sum(sizes),
        )
        is_batched = (
            0 < len(exchanges) < limits.STEPS_IN_A_BATCHED_CASE
            and sum(sizes) < limits.BATCHED_CASE_SIZE
            and not (talk.has_lent or talk.has_sent_parcel or talk.is_seeded)
            and is_foreseen(self._runner(arguments), self.interface, self.check.exercise, exchanges)
        )
        requests = [encode(request) for request, _ in exchanges] if is_batched else []
        replies = [REPLY + encode(reply) for _, reply in exchanges] if is_batched else []
        batched = Raw(encode(list(map(Raw, requests)))) if is_batched else None
        self.cases.append(
            RehearsedCase(
                arguments, Steps(talk.steps), requests, replies, batched, not talk.has_sent_parcel
            )
        )

    def finish(self) -> None:
        self._solution._is_learning = False

    def _conversation(self, expectations: Expectations | None) -> Conversation:
        return Conversation(self.interface, self.check.exercise, expectations, self._mentions)

    def _connect(self, module: Any, talk: Conversation) -> Host:
        connect(talk, host := Host(module, self.interface.libraries))
        talk.on_close(host.forget)
        return host

    def _arguments(self, case: Case) -> dict[str, Any]:
        arguments = {name: Packer().unpack(value) for name, value in case.items()}
        if "solution" in self.check.fixtures:
            arguments["solution"] = self._solution
        return arguments

    def _runner(self, case: Case) -> Callable[[Any], None]:
        return lambda student: self._body(student=student, **self._arguments(case))

    def _is_assumed_away(self, transcript: Transcript, talk: Conversation) -> bool:
        """Any other failure of the solution's is refused."""
        error, place = transcript.error, self.check.place
        if error is None:
            return False
        if type(error).__name__ != "UnsatisfiedAssumption":
            advice = f"The solution fails {self.check.name}. Run pytest on it."
            raise Refusal(f"{self._locate(error)}\n{advice}")
        if talk.steps:
            raise Refusal(
                f"{place}: `assume` after a call to `student` can't be replayed, since all "
                "students must meet the same cases. Assume before the call, or in the strategy."
            )
        return True

    def _locate(self, error: BaseException) -> str:
        raised: Raised | None = getattr(error, "raised", None)
        if raised and raised.file.startswith(str(self.assignment.folder)):
            return f"{raised.file}:{raised.line}: {raised.error}: {raised.message}"
        return locate_error(error, self.assignment.folder, self.check.place)


def rehearse(
    assignment: Assignment, check: Check, cases: bytes, interface: Interface | None = None
) -> Rehearsal:
    rehearsal = Rehearsal(assignment, check, interface or interface_of(assignment))
    with warnings.catch_warnings(action="ignore"), assignment.inside():
        for case in decode_cases(cases):
            rehearsal.add(case)
    rehearsal.finish()
    _require_own_calls(rehearsal)
    return rehearsal


def _require_own_calls(rehearsal: Rehearsal) -> None:
    assignment, check = rehearsal.assignment, rehearsal.check
    called = {step.function for case in rehearsal.cases for step in case.steps.in_order}
    is_function = assignment.exercise(check.exercise).kind == "function"
    if not called or (
        is_function and not assignment.outline.checks_only and check.exercise not in called
    ):
        raise Refusal(f"{check.place}: this check never calls `student.{check.exercise}`.")
    later = assignment.names[assignment.names.index(check.exercise) + 1 :]
    others = called & rehearsal.interface.functions & set(later)
    if others and not assignment.outline.checks_only:
        raise Refusal(
            f"{check.place}: a check of `{check.exercise}` may call only that and earlier "
            f"exercises, but it calls `student.{min(others)}`. Give it to the later exercise."
        )
