"""Evaluate a program's exercises in the sandbox. Marks come from here, and from nowhere else."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from autograder.course.assignment import Assignment, Exercise
from autograder.course.interface import interface_of
from autograder.grading.cases import Cases
from autograder.grading.evaluation import Evaluation
from autograder.grading.judge import Judge
from autograder.grading.rehearsal import Rehearsal, rehearse_all
from autograder.grading.stand_ins import NO_HELP, Help, Relay, StandIns
from autograder.grading.verdict import stopped
from autograder.sandbox import limits
from autograder.sandbox.budget import Budget
from autograder.sandbox.process import Process
from autograder.sandbox.program import Program
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt

_NOT_RUN = "This wasn't run, because an earlier check had to be stopped."


class Examiner(ExitStack):
    """Takes one program after another. Close it, or use it in a `with`."""

    def __init__(self, assignment: Assignment, cases: Cases, *, isolated: bool = True) -> None:
        super().__init__()
        self.assignment = assignment
        tasks = assignment.outline.tasks
        self.budget = Budget(max((task.time_limit for task in tasks), default=0))
        self.open_sandbox = partial(
            Sandbox,
            assignment.outline.libraries,
            isolated=isolated,
            data=assignment.workspace.data,
            memory=max((task.memory_limit for task in tasks if task.memory_limit), default=None),
            budget=self.budget,
        )
        with ExitStack() as parts:
            # The sandbox starts up while the checks are rehearsed.
            self.sandbox = parts.enter_context(closing(self.open_sandbox()))
            self.interface = interface_of(assignment)
            self.rehearsals = rehearse_all(assignment, cases)
            wants_arrays = {
                exercise.name: any(each.wants_arrays for each in self.rehearsals_of(exercise))
                for exercise in assignment.exercises
            }
            stand_ins = StandIns(assignment, self.interface, wants_arrays, self.open_sandbox)
            self.stand_ins = parts.enter_context(closing(stand_ins))
            self._judge = Judge()
            self.enter_context(parts.pop_all())

    def rehearsals_of(self, exercise: Exercise, *, public_only: bool = False) -> list[Rehearsal]:
        return [self.rehearsals[c] for c in exercise.checks if c.public or not public_only]

    @contextmanager
    def holding(self, program: Program) -> Iterator[None]:
        """Everything that is done with one submission happens in here."""
        self.budget.renew()
        self.sandbox.hold(program)
        try:
            with warnings.catch_warnings(action="ignore"), self.assignment.inside():
                yield
        finally:
            self.sandbox.discard()

    def evaluate(
        self,
        exercise: Exercise,
        help_: Help = NO_HELP,
        *,
        public_only: bool = False,
        is_hasty: bool = False,
    ) -> Evaluation:
        """A failure that an earlier exercise may have caused is tried again in a new process.

        A hasty evaluation ends at its first flaw. With one, it is fit for no marks.
        """
        while True:
            self._switch(exercise, help_)
            was_fresh = self.sandbox.is_fresh
            evaluation = self._evaluate(exercise, help_, public_only, is_hasty)
            is_in_doubt = evaluation.may_be_inherited and not was_fresh
            if is_in_doubt or evaluation.spoils_the_process:
                self.sandbox.discard()
            if not is_in_doubt:
                return evaluation

    def begin(self, exercise: Exercise, help_: Help = NO_HELP) -> tuple[Process, Relay]:
        """The student's process, ready for an exercise's calls. May raise a `Halt`."""
        rehearsals, task = self.rehearsals_of(exercise), exercise.task
        relay = self._switch(exercise, help_)
        process = self.sandbox.process()
        traffic = sum(each.traffic for each in rehearsals)
        process.begin(relay.begin, task.time_limit, task.memory_limit, traffic=traffic, relay=relay)
        return process, relay

    def _switch(self, exercise: Exercise, help_: Help) -> Relay:
        """A variable is computed on loading, so its stand-ins must serve from the start."""
        # A power of two says next to nothing about the size of the solution's answers.
        longest = max(each.longest_message for each in self.rehearsals_of(exercise))
        room = max(limits.VALUE_SIZE, 2 ** (4 * longest).bit_length())
        relay = self.stand_ins.offer(exercise, room, help_)
        if exercise.kind == "variable" and relay.begin.loans:
            self.sandbox.switch(help_.program, relay.begin, relay)
        else:
            self.sandbox.switch(help_.program)
        return relay

    def _evaluate(
        self, exercise: Exercise, help_: Help, public_only: bool, is_hasty: bool
    ) -> Evaluation:
        rehearsals = self.rehearsals_of(exercise, public_only=public_only)
        verdicts = dict.fromkeys(
            (each.check for each in rehearsals), stopped(exercise.name, _NOT_RUN)
        )
        try:
            process, relay = self.begin(exercise, help_)
        except Halt as halt:
            verdicts[rehearsals[0].check] = stopped(exercise.name, halt.message, halt)
            return Evaluation(exercise, verdicts)
        for rehearsal in rehearsals:
            verdict = self._judge.verdict(rehearsal, process, is_hasty=is_hasty)
            verdicts[rehearsal.check] = verdict
            if verdict.halt or (is_hasty and verdict.flaw):
                break
        stood_in = relay.called.union(self.stand_ins.values_of(help_.replaced))
        return Evaluation(exercise, verdicts, tuple(sorted(stood_in)))
