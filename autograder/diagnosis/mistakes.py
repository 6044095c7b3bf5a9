"""Find the listed mistake that behaves as the student's code does."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from textwrap import indent
from types import ModuleType
from typing import Any

import numpy as np

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation, Transcript
from autograder.course.assignment import Assignment, Check, Exercise, Mistake
from autograder.course.variants import variant
from autograder.diagnosis.evidence import CLEAR, Evidence, spread
from autograder.diagnosis.likeness import gap, numbers
from autograder.diagnosis.meter import Endless, Meter, compile_metered
from autograder.diagnosis.signs import functions_behind
from autograder.grading.rehearsal import Rehearsal, RehearsedCase
from autograder.grading.verdict import CheckFault
from autograder.sandbox.watch import Halt
from autograder.values import copy_of, show

STEPS = 40_000
MOST_CASES = 12
"""Of each check's failing ones, and as many of its passing ones."""
NOISE = 3e-7

_LIMITS: dict[str, list[float]] = {
    r"\b(1e-\d+|0\.0+1)\b": [10**-places for places in (*range(1, 11), 12, 15, 16, 20)],
    r"(?<![\w.])(?<!e-)(10|100)(?![\w.])": [2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 1000, 10**6, 10**9],
}
"""How a tolerance or a bound is spelt in a mistake, and the others that students may choose."""

Case = tuple[Rehearsal, RehearsedCase, Transcript]


class Mistakes:
    def __init__(self, assignment: Assignment, rehearsals: Mapping[Check, Rehearsal]) -> None:
        self._assignment, self._rehearsals = assignment, rehearsals
        self._meter = Meter(STEPS)
        self._versions = cache(lambda exercise: list(self._versions_of(exercise)))
        self._module = cache(self._load)
        self._played = lru_cache(maxsize=4000)(self._play)

    def fitting(self, evidence: Evidence) -> Mistake | None:
        """The first that gives the student's answers. Failing that, the first that nearly does."""
        versions, nearly = self._versions(evidence.exercise), None
        cases = self._telling_cases(evidence) if versions else []
        for mistake in versions if cases else ():
            worst = 0.0
            for case in cases:
                worst = max(worst, self._misfit(mistake, case, evidence, is_first=case is cases[0]))
                if worst > (0 if nearly else 1):
                    break
            else:
                if not worst:
                    return mistake
                nearly = mistake
        if nearly or not evidence.exercise.task.many_answers:
            return nearly
        alike = [m for m in evidence.exercise.mistakes if all(self._is_alike(m, c) for c in cases)]
        return alike[0] if len(alike) == 1 else None

    def _telling_cases(self, evidence: Evidence) -> list[Case]:
        """The first is one that few other mistakes share: it fails, and not with round numbers."""
        failing, passing = list[Case](), list[Case]()
        for check, verdict in evidence.evaluation.verdicts.items():
            rehearsal, parts = self._rehearsals[check], (list[Case](), list[Case]())
            # After a halt the transcripts no longer line up with the cases, so none is named.
            cases: Any = [None] * len(verdict.transcripts) if verdict.halt else rehearsal.cases
            for case, seen in zip(cases, verdict.transcripts, strict=False):
                if seen.calls:
                    is_wrong = seen.flaw or seen.misshapen or seen.changed
                    parts[not is_wrong].append((rehearsal, case, seen))
            failing += spread(parts[0], MOST_CASES)
            passing += spread(parts[1], MOST_CASES)
        failing.sort(key=lambda case: _is_round(case[2].calls[-1].actual))
        return failing + passing if failing else []

    def _misfit(self, mistake: Mistake, case: Case, evidence: Evidence, *, is_first: bool) -> float:
        """0 for the same answers. Up to 1, a harmless guard or another method may be the cause."""
        rehearsal, rehearsed, seen = case
        calls = [call for call in seen.calls if call.exercise == evidence.exercise.name]
        calls = calls[-1:] if calls and type(calls[-1].actual) is Halt else calls
        is_plain = all(
            c.is_standalone and not any(map(callable, c.arguments.values())) for c in calls
        )
        if is_plain and (evidence.evaluation.flaws or rehearsed is None):
            answers: Any = (self._call(mistake, call) for call in calls)
        elif rehearsed is None:
            return np.inf
        else:
            played = self._played(mistake, rehearsal, rehearsed)
            theirs = [call for call in played.calls if call.exercise == evidence.exercise.name]
            forms = [
                (bool(each.misshapen), each.changed and each.changed.message)
                for each in (seen, played)
            ]
            if len(theirs) != len(calls) or not (evidence.evaluation.flaws or forms[0] == forms[1]):
                return np.inf
            answers = map(_outcome, theirs)
        worst = 0.0
        for call, answer in zip(calls, answers, strict=True):
            if (apart := _apart(_outcome(call), answer)) > NOISE:
                if call.returned and _is_wild(answer) and not is_first:
                    apart, room = 1, 1.0  # spellings differ there
                elif call in evidence.failing and call.returned:
                    room = min(CLEAR, gap(call.actual, call.expected) / 30) or NOISE
                else:
                    room = CLEAR
                if (worst := max(worst, apart / room)) > 1:
                    break
        return worst

    def _is_alike(self, mistake: Mistake, case: Case) -> bool:
        """Where answers are free, two spellings of one mistake share only their form and flaws."""
        rehearsal, rehearsed, seen = case
        if rehearsed is None:
            return False
        played = self._played(mistake, rehearsal, rehearsed)
        flaws = [each.flaw and each.flaw.message for each in (seen, played)]
        forms = [[_form(call.actual) for call in each.calls[:3]] for each in (seen, played)]
        return flaws[0] == flaws[1] and forms[0] == forms[1]

    def _call(self, mistake: Mistake, call: Observation) -> Any:
        function = getattr(self._module(mistake, call.exercise), call.function)
        try:
            return function(
                *map(copy_of, call.args), **{k: copy_of(v) for k, v in call.kwargs.items()}
            )
        except (Exception, Endless) as error:  # which may be just what the mistake does
            return Raised(type(error).__name__, str(error))

    def _play(self, mistake: Mistake, rehearsal: Rehearsal, case: RehearsedCase) -> Transcript:
        module = self._load(mistake, rehearsal.check.exercise)  # afresh, since it may keep state
        try:
            return rehearsal.verdict_on(module, [case]).transcripts[0]
        except (CheckFault, Endless):  # the audit tells the author of these
            return Transcript(())

    def _load(self, mistake: Mistake, name: str) -> ModuleType:
        exercise, wrong = (
            self._assignment.exercise(name),
            self._assignment.exercise(mistake.exercise),
        )
        if wrong.kind == "variable":
            return self._assignment.run(
                variant(self._assignment, {wrong.name: mistake.source}), wrong
            )
        module, owner = ModuleType(exercise.solution.__name__), wrong.name.rpartition(".")[0]
        vars(module).update(vars(exercise.solution), **self._meter.names)
        source = mistake.source
        if owner:
            source = f"class {owner}({owner}):\n{indent(source, '    ')}"
        exec(
            _compiled(self._assignment.sources[exercise.file], only_definitions=True), vars(module)
        )
        exec(_compiled(source), vars(module))
        return module

    def _versions_of(self, exercise: Exercise) -> Iterator[Mistake]:
        yield from exercise.mistakes
        for each in exercise.mistakes:
            support, start, function = each.source.rpartition(f"def {exercise.name}(")
            for pattern, limits in _LIMITS.items():
                if start and re.search(pattern, function) and not re.search(pattern, each.message):
                    for limit in limits:
                        source = support + start + re.sub(pattern, str(limit), function)
                        yield replace(each, source=source)
        # A student who doesn't call an earlier exercise may make its mistakes all over again.
        tree = _parsed(self._assignment.sources[exercise.file])
        used = {function.name for function in functions_behind(tree, exercise.name)}
        for earlier in self._assignment.exercises:
            if earlier.name in used and earlier is not exercise:
                where = f"Look at the part that does the job of `{earlier.name}`."
                yield from (replace(m, message=f"{where} {m.message}") for m in earlier.mistakes)


_parsed = lru_cache(maxsize=16)(ast.parse)


@lru_cache(maxsize=4000)
def _compiled(source: str, *, only_definitions: bool = False) -> Any:
    if not only_definitions:
        return compile_metered(ast.parse(source))
    kept = [e for e in _parsed(source).body if isinstance(e, ast.FunctionDef | ast.ClassDef)]
    return compile_metered(ast.Module(list(kept), []))


def _outcome(call: Observation) -> Any:
    if type(call.actual) is Halt:
        return Raised(Endless.__name__ if call.actual.cause == "time" else "Halt", "")
    left = [after for _, after in call.in_place.values()]
    if not call.returned:
        return call.actual
    answer = (call.actual, *left) if left else call.actual
    return answer if call.is_standalone else copy_of(answer, lambda _: "an object")


def _apart(answer: Any, other: Any) -> float:
    if not isinstance(answer, Raised) and not isinstance(other, Raised):
        return gap(answer, other)
    return 0 if _spelled(answer) == _spelled(other) else np.inf


def _spelled(value: Any) -> str:
    """An exception, without the names of the functions and variables that it mentions."""
    if not isinstance(value, Raised):
        return ""
    is_about_a_variable = value.error == "UnboundLocalError"
    return value.error + (
        "" if is_about_a_variable else re.sub(r"\S+\(\)", "", value.message[:300])
    )


def _is_wild(answer: Any) -> bool:
    """As on a singular matrix, where the steps ran out, or where the sandbox is more lenient."""
    if isinstance(answer, Raised):
        return answer.error in ("LinAlgError", Endless.__name__) or "scalars" in answer.message
    return (values := numbers(answer)) is not None and bool((np.abs(values) > 1e9).any())


def _is_round(answer: Any) -> bool:
    return (values := numbers(answer)) is None or not (np.nan_to_num(values) * 64 % 1).any()


def _form(answer: Any) -> Any:
    """The sizes of its parts, and whether each long one is in order."""
    if (values := numbers(answer)) is not None and not isinstance(answer, tuple):
        return values.size, values.size > 8 and bool((np.diff(values.ravel()) > 0).all())
    return list(map(_form, answer)) if isinstance(answer, list | tuple) else show(answer)[:20]
