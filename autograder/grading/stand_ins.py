"""The reference, standing in for a student's wrong earlier exercises.

A variable's value is copied in. Code runs on arguments that the student chose, so it has a sandbox
of its own, with the same limits. The grader only carries frames between the two.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from cachetools import FIFOCache
from msgspec.structs import replace

from autograder.boundary.errors import Garbled
from autograder.boundary.interface import Interface
from autograder.boundary.randomness import seed_globally
from autograder.course.assignment import Assignment, Exercise
from autograder.course.interface import members_of
from autograder.course.places import run_to_places
from autograder.loading.brief import brief_of
from autograder.loading.work import read_work
from autograder.sandbox import messages
from autograder.sandbox.messages import Begin, Frame, Loan, body_of
from autograder.sandbox.pickles import pickled
from autograder.sandbox.process import Process
from autograder.sandbox.program import Program
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt

REMEMBERED_BYTES = 64 * 2**20
_NEVER_LENT = ("__new__", "__del__", "__getattr__", "__setattr__", "__init_subclass__")


@dataclass(frozen=True)
class Help:
    """Which exercises the reference stands in for."""

    replaced: Collection[str] = ()
    hopeless: Collection[str] = ()
    """Those whose own code isn't worth running even beside it."""
    as_lists: bool = False
    """For code that counts on the lists that its own functions would return."""
    program: Program | None = None
    """If not the one that is held: another reading, or one with the solution's values in it."""


NO_HELP = Help()


@dataclass
class Relay:
    """For one evaluation."""

    stand_ins: "StandIns"
    begin: Begin
    exercise: Exercise
    called: set[str] = field(default_factory=set)
    _process: Process | None = None
    _depth: int = 0

    def __call__(self, frame: Frame) -> Frame:
        stand_ins = self.stand_ins
        name, reply = stand_ins.lasting.get(frame, ("", b""))
        if name in self._names:
            self.called.add(self._names[name])
            return reply
        if frame[:1] == messages.LOAN_REQUEST:
            name = self._note(frame)
        try:
            reply = self._reference().exchange(frame)
        except Halt as halt:
            stand_ins.sandbox.discard()
            if halt.cause == "budget":
                raise
            message = f"It had to be stopped in a call of `{name}`, even with the reference's."
            raise Halt("stand_in", f"{message} {halt.message}") from None
        if reply[:1] == messages.LASTING_REPLY and len(frame) + len(reply) < 2**20:
            stand_ins.lasting[frame] = name, reply
        return reply

    @cached_property
    def _names(self) -> dict[str, str]:
        """Each loan's exercise."""
        terms_of = self.stand_ins.interface.terms_of
        return {
            loan.name: terms.name for loan in self.begin.loans if (terms := terms_of(loan.name))
        }

    def _note(self, frame: Frame) -> str:
        match body_of(frame):
            case [int(), *_]:
                return "an object of the reference's"
            case [str(name), *_] if name in self._names:
                self.called.add(self._names[name])
                return name
        raise Garbled

    def _reference(self) -> Process:
        if self._process is None:
            task, self._process = self.exercise.task, self.stand_ins.sandbox.process()
            self._process.begin(
                replace(self.begin, is_lender=True), task.time_limit, task.memory_limit
            )
            self._process.seed(0)
        return self._process


class StandIns:
    def __init__(
        self,
        assignment: Assignment,
        interface: Interface,
        wants_arrays: Mapping[str, bool],
        open_sandbox: Callable[[], Sandbox],
    ) -> None:
        self.interface = interface
        self.lasting: FIFOCache[Frame, tuple[str, Frame]] = FIFOCache(
            REMEMBERED_BYTES, getsizeof=lambda entry: 4 * len(entry[1]) + 2000
        )
        """Names and replies, by request. Classmates ask much the same."""
        self._assignment = assignment
        self._wants_arrays = wants_arrays
        self._open_sandbox = open_sandbox
        self._values = _values_of_variables(assignment)

    def values_of(self, exercises: Collection[str]) -> dict[str, dict[str, bytes]]:
        """What the solution's names hold, for those that are variables."""
        return {name: values for name, values in self._values.items() if name in exercises}

    def offer(self, exercise: Exercise, room: int, help_: Help) -> Relay:
        lent = map(self._assignment.exercise, sorted(help_.replaced))
        loans = tuple(loan for each in lent for loan in self._loans(each, help_))
        replayed = tuple(self._replayed(exercise, {loan.name.partition(".")[0] for loan in loans}))
        return Relay(self, Begin(exercise.name, room, loans, replayed), exercise)

    def close(self) -> None:
        if "sandbox" in vars(self):
            self.sandbox.close()

    @cached_property
    def sandbox(self) -> Sandbox:
        assignment, sandbox = self._assignment, self._open_sandbox()
        sandbox.hold(read_work(assignment.solution_files, assignment).program)
        return sandbox

    def _loans(self, exercise: Exercise, help_: Help) -> Iterator[Loan]:
        task = exercise.task
        for name, style in self._parts(exercise):
            yield Loan(
                name,
                style,
                arity=len(self.interface.parameters.get(name, ())),
                changes_arguments=task.changes_arguments,
                wants_arrays=self._wants_arrays[exercise.name],
                many_answers=task.many_answers,
                gives_list=help_.as_lists,
                runs_own=exercise.name not in help_.hopeless,
            )

    def _parts(
        self, exercise: Exercise
    ) -> Iterator[tuple[str, Literal["function", "method", "property"]]]:
        """A class is lent method by method, so that its subclasses and its aliases get them too."""
        if exercise.kind == "function":
            yield exercise.name, "function"
        elif exercise.kind in ("class", "method"):
            owner = exercise.name.partition(".")[0]
            for member_name, member in members_of(getattr(self._assignment.solution, owner)):
                name = f"{owner}.{member_name}"
                terms = self.interface.terms_of(name)
                is_its = terms is not None and terms.name == exercise.name
                if is_its and name in self.interface.parameters and member_name not in _NEVER_LENT:
                    is_plain = isinstance(member, staticmethod | classmethod)
                    is_property = isinstance(member, property)
                    yield name, "function" if is_plain else "property" if is_property else "method"

    def _replayed(self, exercise: Exercise, owners: set[str]) -> Iterator[str]:
        """Any method but those still to be marked, whose answers a student mustn't get."""
        names = self._assignment.names
        unmarked = names[names.index(exercise.name) :]
        for name in self.interface.parameters:
            terms = self.interface.terms_of(name)
            owner, _, method = name.partition(".")
            if method and owner in owners and not (terms and terms.name in unmarked):
                yield name


def _values_of_variables(assignment: Assignment) -> dict[str, dict[str, bytes]]:
    """From a run of their own, so that no check can have changed them."""
    targets = [each for each in brief_of(assignment).targets.values() if each.is_variable]
    if not targets:
        return {}
    watched = dict.fromkeys(assignment.names, frozenset[str]())
    watched |= {each.name: each.works_on.union(each.names) for each in targets}
    modules = [file.removesuffix(".py") for file in assignment.sources]
    workspace = assignment.workspace.rewritten(assignment.sources)
    seed_globally(0)
    with workspace.entered():
        last, states = run_to_places(workspace, assignment.main_file, watched)
        return {
            each.name: pickled(vars(states.get(each.name, last)), watched[each.name], modules)
            for each in targets
        }
