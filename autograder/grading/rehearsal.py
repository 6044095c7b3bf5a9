"""A check, rehearsed on the solution: what it will ask, and what the answers are."""

import io
import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from msgspec import Raw

from autograder.boundary.checks import body_of, names_in
from autograder.boundary.conversation import Conversation
from autograder.boundary.errors import Unsendable
from autograder.boundary.expectations import Expectations, Steps
from autograder.boundary.host import Host
from autograder.boundary.interface import Interface
from autograder.boundary.peer import Reply, Request
from autograder.boundary.play import host_locally, play
from autograder.boundary.randomness import is_seeded, seed_globally
from autograder.boundary.transcript import Transcript
from autograder.course.assignment import Assignment, Check
from autograder.course.interface import interface_of
from autograder.course.places import afresh
from autograder.course.workspace import locate_error
from autograder.errors import Refusal
from autograder.grading.cases import Case, Cases, decode_cases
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
    is_repeatable: bool
    """Whether the same replies always bring the same requests. A pickle may differ each time."""
    requests: list[bytes] = field(default_factory=list)
    """Encoded, if they can all go in a batch; otherwise none."""
    replies: list[bytes] = field(default_factory=list)
    """The solution's to those, as frames."""
    batched: Raw | None = None


class _Recorder:
    """Sits between a check and the solution."""

    def __init__(self, talk: Conversation, host: Host) -> None:
        self.exchanges: list[tuple[Request, Reply]] = []
        self.sizes: list[int] = []
        self._talk, self._host = talk, host
        talk.send, host.send = self._ask, self._call_back

    def _ask(self, request: Request) -> Reply:
        self.exchanges.append((request, reply := self._host.serve(request)))
        self.sizes += len(encode(request)), len(encode(reply))
        return reply

    def _call_back(self, request: Request) -> Reply:
        self.sizes.append(len(encode(request)))
        return self._talk.serve(request)


class Rehearsal:
    def __init__(self, assignment: Assignment, check: Check, interface: Interface) -> None:
        self.assignment = assignment
        self.check = check
        self.interface = interface
        self.seed = zlib.crc32(check.name.encode()) // 2
        self.cases: list[RehearsedCase] = []
        self.exercises: set[str] = set()
        """Those that the check calls."""
        self.wants_arrays = False
        self.longest_message = self.traffic = 0
        self._body = body_of(check.test)
        self._mentions = names_in(self._body)
        exercise = assignment.exercise(check.exercise)
        self._module = afresh(exercise.solution, exercise.reads)  # the check may change them
        self._solution = Solution(self._module, interface, is_seeded=is_seeded(self._mentions))

    def play(self, case: RehearsedCase, connect: Connect) -> Transcript:
        """Run the check on one case, with whatever `connect` puts on the other side."""
        expectations = Expectations(case.steps, partial(solve, self._solution))
        try:
            transcript, _ = self._play(case.arguments, expectations, connect)
        except Unsendable as error:
            raise CheckFault(f"{self.check.place}: {error}") from None
        if transcript.error and not transcript.flaw:
            raise CheckFault(self._locate(transcript.error))
        if not transcript.error:
            return transcript
        transcript.error.__traceback__ = None  # it would keep the whole case alive
        return Transcript(
            transcript.calls, transcript.flaw, transcript.misshapen, transcript.changed
        )

    def verdict_on(self, module: Any, cases: Iterable[RehearsedCase] | None = None) -> Verdict:
        """For a trusted version of the solution, which runs in this process and has no limits."""
        chosen = self.cases if cases is None else cases
        with self.assignment.inside():
            transcripts = [self.play(case, partial(host_locally, module)) for case in chosen]
        return Verdict(self.check.exercise, transcripts)

    def learn(self, cases: Iterable[Case]) -> None:
        for case in cases:
            self._learn(case)
        self._solution._is_learning = False

    def _learn(self, arguments: Case) -> None:
        recorders = list[_Recorder]()

        def connect(talk: Conversation) -> None:
            recorders.append(_Recorder(talk, host_locally(self._module, talk)))

        try:
            transcript, talk = self._play(arguments, None, connect)
        except Unsendable as error:
            raise Refusal(f"{self.check.place}: {error}") from None
        if transcript.error:
            return self._require_assumption(transcript.error, talk)
        exchanges, sizes = recorders[0].exchanges, recorders[0].sizes
        self.exercises |= {call.exercise for call in talk.calls}
        self.wants_arrays |= talk.wants_arrays
        self.longest_message = max([self.longest_message, *sizes])
        self.traffic += sum(sizes)
        case = partial(RehearsedCase, arguments, Steps(talk.steps), not talk.has_sent_parcel)
        is_small = (
            len(exchanges) < limits.STEPS_IN_A_BATCHED_CASE
            and sum(sizes) < limits.BATCHED_CASE_SIZE
        )
        is_plain = not (talk.has_lent or talk.has_sent_parcel or talk.is_seeded)
        if not (exchanges and is_small and is_plain and self._is_foreseen(arguments, exchanges)):
            return self.cases.append(case())
        requests = [encode(request) for request, _ in exchanges]
        replies = [REPLY + encode(reply) for _, reply in exchanges]
        return self.cases.append(case(requests, replies, Raw(encode(list(map(Raw, requests))))))

    def _play(
        self, case: Case, expectations: Expectations | None, connect: Connect
    ) -> tuple[Transcript, Conversation]:
        with redirect_stdout(io.StringIO()):  # nobody reads what a check prints
            talk = Conversation(self.interface, self.check.exercise, expectations, self._mentions)
            connect(talk)
            return play(self._body, self._arguments(case), talk), talk

    def _is_foreseen(self, case: Case, exchanges: list[tuple[Request, Reply]]) -> bool:
        def run(student: Any) -> None:
            self._body(student=student, **self._arguments(case))

        with redirect_stdout(io.StringIO()):
            return is_foreseen(run, self.interface, self.check.exercise, exchanges)

    def _arguments(self, case: Case) -> dict[str, Any]:
        arguments = {name: Packer().unpack(value) for name, value in case.items()}
        if "solution" in self.check.fixtures:
            arguments["solution"] = self._solution
        return arguments

    def _require_assumption(self, error: BaseException, talk: Conversation) -> None:
        """The solution may fail a case only because the check assumes it away."""
        if type(error).__name__ != "UnsatisfiedAssumption":
            advice = f"The solution fails {self.check.name}. Run pytest on it."
            raise Refusal(f"{self._locate(error)}\n{advice}")
        if talk.steps:
            raise Refusal(
                f"{self.check.place}: `assume` after a call to `student` can't be replayed, since "
                "all students must meet the same cases. Assume before the call, or in the strategy."
            )

    def _locate(self, error: BaseException) -> str:
        raised, folder = getattr(error, "raised", None), self.assignment.folder
        if raised and raised.file.startswith(str(folder)):
            return f"{raised.file}:{raised.line}: {raised.error}: {raised.message}"
        return locate_error(error, folder, self.check.place)


def rehearse(
    assignment: Assignment, check: Check, cases: bytes, interface: Interface | None = None
) -> Rehearsal:
    rehearsal = Rehearsal(assignment, check, interface or interface_of(assignment))
    with warnings.catch_warnings(action="ignore"), assignment.inside():
        rehearsal.learn(decode_cases(cases))
    if not assignment.outline.checks_only:
        _require_own_calls(rehearsal)
    return rehearsal


def rehearse_all(assignment: Assignment, cases: Cases) -> Mapping[Check, Rehearsal]:
    """The latest are kept, for the workers that a run forks and for its search for repairs."""
    return _rehearse_all(assignment, tuple(cases[check.name] for check in assignment.checks))


@lru_cache(maxsize=1)
def _rehearse_all(assignment: Assignment, cases: tuple[bytes, ...]) -> Mapping[Check, Rehearsal]:
    seed_globally(0)  # a solution may draw at random, and results must repeat
    pairs, interface = zip(assignment.checks, cases, strict=True), interface_of(assignment)
    return {check: rehearse(assignment, check, each, interface) for check, each in pairs}


def _require_own_calls(rehearsal: Rehearsal) -> None:
    """A method may be reached through another, so only functions are held to their names."""
    check, names = rehearsal.check, rehearsal.assignment.names
    called = {step.function for case in rehearsal.cases for step in case.steps.in_order}
    functions = rehearsal.interface.functions
    if not called or check.exercise in functions - called:
        raise Refusal(f"{check.place}: this check never calls `student.{check.exercise}`.")
    if later := called & functions & set(names[names.index(check.exercise) + 1 :]):
        raise Refusal(
            f"{check.place}: a check of `{check.exercise}` may call only that and earlier "
            f"exercises, but it calls `student.{min(later)}`. Give it to the later exercise."
        )
