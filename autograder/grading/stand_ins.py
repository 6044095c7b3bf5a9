"""The reference, standing in for a student's wrong earlier functions.

It runs on arguments that the student chose, so it has a sandbox of its own, with the same limits.
"""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from autograder.course.assignment import Assignment
from autograder.loading.work import read_work
from autograder.sandbox.messages import Form
from autograder.sandbox.process import Process, StandIn
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt


class StandIns:
    def __init__(self, assignment: Assignment, *, isolated: bool) -> None:
        self._assignment = assignment
        self._isolated = isolated
        self._process: Process | None = None
        self._time_limit = 0.0

    def offer(
        self, names: Iterable[str], time_limit: float, *, as_lists: bool = False
    ) -> dict[str, StandIn]:
        """Functions for one evaluation, on a budget of its own."""
        self._process, self._time_limit = None, time_limit
        return {
            each.name: StandIn(partial(self._call, each.name), Form(len(each.parameters), as_lists))
            for each in map(self._assignment.exercise, sorted(names))
        }

    def close(self) -> None:
        if "_sandbox" in vars(self):
            self._sandbox.close()

    @cached_property
    def _sandbox(self) -> Sandbox:
        assignment = self._assignment
        sandbox = Sandbox(assignment.outline.libraries, isolated=self._isolated)
        files = {f"{assignment.name}.py": assignment.source.encode()}
        sandbox.hold(read_work(files, assignment.name, assignment.names).program)
        return sandbox

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if self._process is None:
            self._process = self._sandbox.process()
            self._process.begin(self._time_limit, {})
        try:
            return self._process.call_remote(name, args, kwargs)
        except Halt as halt:
            self._sandbox.discard()
            message = f"It had to be stopped in a call of `{name}`, even with the reference's."
            raise Halt("stand_in", f"{message} {halt.message}") from None
