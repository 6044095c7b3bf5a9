"""Run a check against a student's process: foreseen calls in one batch, and the rest live."""

import hashlib
from typing import Any

from cachetools import LRUCache

from autograder.course.assignment import Assignment
from autograder.course.reader import locate_error
from autograder.grading.rehearsal import Rehearsal, Scene, call_key, fresh, perform, recall
from autograder.grading.verdict import CheckFault, Flaw, Observation, Verdict
from autograder.sandbox.messages import Calls, Raised, Reply, decode_calls
from autograder.sandbox.process import Process
from autograder.sandbox.values import Codec
from autograder.sandbox.watch import Halt
from autograder.values import VALUES_DIFFER, conform, is_close, shape_remark

REMEMBERED_BYTES = 16 * 2**20


class Judge:
    """A check is a function of its cases and the replies, so equal replies are judged once."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._verdicts: LRUCache[tuple[Rehearsal, bytes], tuple[Verdict, int]] = LRUCache(
            REMEMBERED_BYTES, getsizeof=lambda entry: entry[1]
        )

    def verdict(self, rehearsal: Rehearsal, process: Process) -> Verdict:
        try:
            body = process.run(rehearsal.batch) if rehearsal.batch_size else b"\x90"
            if known := self._verdicts.get((rehearsal, body)):
                return known[0]
            replay = _Replay(self._assignment, rehearsal, process, body)
        except Halt as halt:
            return Verdict(Flaw(halt.message, _batched_call(rehearsal, halt)), halt=halt)
        verdict = replay.run()
        size = len(body) + len(rehearsal.batch)
        if not replay.live_calls and not verdict.halt and size < REMEMBERED_BYTES:
            self._verdicts[rehearsal, body] = verdict, size
        return verdict


def _batched_call(rehearsal: Rehearsal, halt: Halt) -> Observation | None:
    for scene in rehearsal.scenes:
        if halt.position in scene.slots:
            call = decode_calls(rehearsal.batch).calls[halt.position]
            step = scene.student_steps[scene.slots.index(halt.position)]
            args = tuple(map(Codec().unpack, call.args))
            return Observation(step.function, args, step.answer, halt)
    return None


class _NoAnswer(BaseException):
    """The student's function raised. No `except` in a check may hide that."""


class _Replay:
    def __init__(self, assignment: Assignment, rehearsal: Rehearsal, process: Process, body: bytes):
        self.assignment = assignment
        self.rehearsal = rehearsal
        self.process = process
        self.batched = process.replies(body, rehearsal.batch_size)
        self.digest = hashlib.blake2b(body, digest_size=16)
        self.many_answers = {task.name for task in assignment.outline.tasks if task.many_answers}
        self.live_calls = 0
        self.is_over = False
        self.misshapen: Flaw | None = None
        self.calls: list[Observation] = []

    def run(self) -> Verdict:
        """Every case runs, even after a failure, since a diagnosis must hold on them all."""
        first, halt, seen = None, None, []
        for scene in self.rehearsal.scenes:
            self.calls = []
            try:
                flaw = self._play(scene, explain=first is None)
                first = first or flaw
            except Halt as stopped:
                halt = stopped
                first = Flaw(halt.message, self.calls[-1] if self.calls else None)
                break
            finally:
                seen += self.calls
        self.is_over = True
        own = tuple(call for call in seen if call.function == self.rehearsal.check.exercise)
        raised = not all(call.returned for call in seen)
        changed = next((self._changed(call) for call in own if call.changed), None)
        return Verdict(first, self.misshapen, changed, own, self.digest.digest(), halt, raised)

    def _changed(self, call: Observation) -> Flaw:
        parameters = self.assignment.exercise(call.function).parameters
        names = " and ".join(f"`{name}`" for i, name in enumerate(parameters) if i in call.changed)
        return Flaw(f"The function changed the caller's {names}. Work on a copy.", call)

    def _play(self, scene: Scene, *, explain: bool) -> Flaw | None:
        check, solution = self.rehearsal.check, recall(scene.solution_steps, self.assignment)
        try:
            perform(check, scene.case, lambda *call: self._call(scene, *call), solution)
        except _NoAnswer:
            return Flaw("", self.calls[-1])
        except AssertionError as error:
            message = str(error).partition("\n")[0] or "This doesn't hold."
            return Flaw(message, self._culprit() if explain else None)
        except Exception as error:
            if (culprit := self._provably_wrong()) is None:
                where = locate_error(error, self.assignment.folder, check.place)
                raise CheckFault(where) from error
            return Flaw(VALUES_DIFFER, culprit)
        return None

    def _call(self, scene: Scene, function: str, *args: Any) -> Any:
        if self.is_over:
            raise RuntimeError("a callback of a check was kept, and called after its end")
        position, steps = len(self.calls), scene.student_steps
        step = steps[position] if position < len(steps) else None
        rehearsed = step is not None and step.key == call_key(function, args)
        # Asking the solution again would call the check's callbacks a second time.
        if step and (rehearsed or (step.function == function and any(map(callable, args)))):
            expected = step.answer
        else:
            expected = getattr(self.assignment.solution, function)(*fresh(args))
        shown = fresh(args)
        try:
            is_batched = rehearsed and position < len(scene.slots)
            reply = (
                self.batched[scene.slots[position]] if is_batched else self._live(function, args)
            )
            actual = reply if isinstance(reply, Raised) else self.process.value(reply.value)
        except Halt as halt:
            self.calls.append(Observation(function, shown, expected, halt))
            raise
        call = Observation(function, shown, expected, actual, getattr(reply, "changed", ()))
        self.calls.append(call)
        if not call.returned:
            raise _NoAnswer
        answer = conform(actual, expected, any_length=function in self.many_answers)
        is_own = function == self.rehearsal.check.exercise
        if is_own and not self.misshapen and (remark := shape_remark(actual, expected)):
            self.misshapen = Flaw(remark, call)
        return fresh(answer)

    def _live(self, function: str, args: tuple[Any, ...]) -> Reply:
        self.live_calls += 1
        call = self.process.pack_call(function, args, {})
        body = self.process.run(Calls([call], self.rehearsal.seed + self.live_calls))
        self.digest.update(body)
        return self.process.replies(body, 1)[0]

    def _provably_wrong(self) -> Observation | None:
        unique = (call for call in self.calls if call.function not in self.many_answers)
        return next((call for call in unique if not is_close(call.actual, call.expected)), None)

    def _culprit(self) -> Observation | None:
        """The call that best shows why the check failed."""
        own = [call for call in self.calls if call.function == self.rehearsal.check.exercise]
        unlike = [call for call in own if not is_close(call.actual, call.expected, atol=0)]
        return self._provably_wrong() or next(iter(unlike or own or self.calls), None)
