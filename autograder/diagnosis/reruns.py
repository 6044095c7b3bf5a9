"""Run the author's own code here: the solution on other arguments, or with a listed mistake."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from textwrap import indent
from types import CodeType, ModuleType
from typing import Any

from cachetools import LRUCache

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation, Transcript
from autograder.course.assignment import Assignment, Check, Mistake
from autograder.course.variants import variant
from autograder.diagnosis.likeness import frozen
from autograder.diagnosis.meter import Endless, Meter, compile_metered
from autograder.grading.rehearsal import Rehearsal, RehearsedCase
from autograder.grading.verdict import CheckFault
from autograder.values import copy_of

STEPS = 40_000

parsed = lru_cache(maxsize=16)(ast.parse)


def is_plain(call: Observation) -> bool:
    """Whether it can be made again without the rest of its case."""
    return call.is_standalone and not any(map(callable, (*call.args, *call.kwargs.values())))


class Reruns:
    def __init__(self, assignment: Assignment, rehearsals: Mapping[Check, Rehearsal]) -> None:
        self.assignment, self.rehearsals, self._meter = assignment, rehearsals, Meter(STEPS)
        self._module, self._answers = cache(self._load), LRUCache[object, Any](8000)
        self.played = lru_cache(maxsize=4000)(self._play)

    def answer(self, call: Observation, mistake: Mistake | None = None, **changes: Any) -> Any:
        values = (*(call.arguments | changes).values(),)
        if (key := (mistake, call.function, *call.kwargs, frozen(values))) not in self._answers:
            function = getattr(self._module(mistake, call.exercise), call.function)
            copies = list(map(copy_of, values))
            kwargs = dict(zip(call.kwargs, copies[len(call.args) :], strict=True))
            try:
                self._answers[key] = function(*copies[: len(call.args)], **kwargs)
            except (Exception, Endless) as error:  # which may be just what the mistake does
                self._answers[key] = Raised(type(error).__name__, str(error))
        return self._answers[key]

    def _play(self, mistake: Mistake, check: Check, case: RehearsedCase | None) -> Transcript:
        if case:
            with suppress(CheckFault, Endless):  # the audit tells the author of these
                module = self._load(mistake, check.exercise)  # afresh, since it may keep state
                return self.rehearsals[check].verdict_on(module, [case]).transcripts[0]
        return Transcript(())

    def _load(self, mistake: Mistake | None, name: str) -> ModuleType:
        assignment, source = self.assignment, mistake.source if mistake else ""
        exercise = assignment.exercise(name)
        if exercise.kind == "variable":
            return assignment.run(variant(assignment, {name: source}), exercise)
        if mistake and (owner := mistake.exercise.rpartition(".")[0]):
            source = f"class {owner}({owner}):\n{indent(source, '    ')}"
        module = ModuleType(exercise.solution.__name__)
        vars(module).update(vars(exercise.solution), **self._meter.names)
        exec(
            _compiled(assignment.sources[exercise.file], ast.FunctionDef | ast.ClassDef),
            vars(module),
        )
        exec(_compiled(source), vars(module))
        return module


@lru_cache(maxsize=4000)
def _compiled(source: str, kept: Any = ast.stmt) -> CodeType:
    body = [node for node in ast.parse(source).body if isinstance(node, kept)]
    return compile_metered(ast.Module(body, []))
