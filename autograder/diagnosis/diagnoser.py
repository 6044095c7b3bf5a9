"""Turn an evaluation into what the student and the staff are told."""

import ast
import logging
import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from cachetools import LRUCache
from msgspec.structs import replace

from autograder.boundary.errors import Raised
from autograder.course.assignment import Assignment, Check, Exercise
from autograder.diagnosis.behaviour import Behaviour
from autograder.diagnosis.broadcasts import column_against_flat
from autograder.diagnosis.causes import cause_of, of_students
from autograder.diagnosis.crashes import WRONG, meaning_of, symptom_of
from autograder.diagnosis.evidence import Evidence
from autograder.diagnosis.examples import example_of
from autograder.diagnosis.reruns import Reruns, parsed
from autograder.diagnosis.signs import Sign, functions_behind, signs_in
from autograder.grading.evaluation import Evaluation
from autograder.grading.explanations import failure_of, is_withheld, line_at, place_of
from autograder.grading.rehearsal import Rehearsal
from autograder.grading.result import Cause, Diagnosis, ExerciseResult, Failure
from autograder.loading.work import Work

MOST_SIGNS = 2

log = logging.getLogger(__name__)


class Diagnoser:
    def __init__(self, assignment: Assignment, rehearsals: Mapping[Check, Rehearsal]) -> None:
        self._assignment, self._reruns = assignment, Reruns(assignment, rehearsals)
        self._seen = LRUCache[object, Behaviour](256)

    def explain(self, result: ExerciseResult, evaluation: Evaluation, work: Work) -> ExerciseResult:
        """Add to a result that has its marks."""
        try:
            with np.errstate(all="ignore"):
                return self._explain(result, evaluation, work)
        except Exception as fault:  # an answer can be anything, and no mark may depend on this
            log.exception("A failure of `%s` couldn't be explained.", result.name)
            heading = f"The grader couldn't explain their failure ({type(fault).__name__})."
            return replace(result, cause=cause_of(heading, result.code))

    def _explain(
        self, result: ExerciseResult, evaluation: Evaluation, work: Work
    ) -> ExerciseResult:
        key = tuple((check, verdict.digest) for check, verdict in evaluation.verdicts.items())
        if key not in self._seen or not all(digest for _, digest in key):
            self._seen[key] = Behaviour(Evidence(evaluation, self._reruns))
        seen, failures = self._seen[key], {}
        for check, flaw in seen.flaws.items():
            failure = failure_of(flaw, work, is_withheld(check, self._assignment))
            if flaw.observation and not failure.is_withheld:
                is_change = not (evaluation.flaws or evaluation.misshapen)
                example = example_of(flaw.observation, self._assignment, is_change)
                failure = replace(failure, example=example)
            failures[check.name] = failure
        failure = failures[seen.shown.name]
        diagnosis, cause = self._diagnosis(seen, evaluation, failure, work)
        checks = (replace(c, failure=failures.get(c.name, c.failure)) for c in result.checks)
        return replace(
            result,
            checks=tuple(checks) if evaluation.flaws else result.checks,
            diagnosis=diagnosis,
            failure=failure,
            behaviour=seen.fingerprint,
            cause=cause,
            awaits_repair=result.name in work.written and bool(evaluation.observations),
        )

    def _diagnosis(
        self, seen: Behaviour, evaluation: Evaluation, failure: Failure, work: Work
    ) -> tuple[Diagnosis | None, Cause]:
        """The most precise finding names the kind and the cause. The others add to its words."""
        signs = (
            _signs(seen, evaluation.exercise, work, self._assignment) if evaluation.flaws else []
        )
        place = failure.place
        kind, words, cause = _by_behaviour(seen, evaluation, failure, work)
        # Beside a crash, a sign that doesn't explain it is only a second fault.
        for sign in signs[:1]:
            if sign.symptom or sign.kind in ("raise_above", "broadcast") or not place:
                file = work.written[evaluation.exercise.name].source.listing.file
                place = place_of(work, file, sign.line)
                if not (seen.mistake or evaluation.halt):
                    kind, words = f"sign:{sign.kind}", [sign.message]
                    cause = Cause(kind, sign.heading)
        words += [seen.pattern, seen.conditions and f"In the checks, it {seen.conditions}."]
        words += [sign.message for sign in signs[:MOST_SIGNS]]
        if evaluation.flaws and evaluation.changed and any(words):
            words.append(evaluation.changed.message)
        message = " ".join(dict.fromkeys(filter(None, words)))
        return Diagnosis(kind, message, place) if message else None, cause


def _signs(seen: Behaviour, exercise: Exercise, work: Work, assignment: Assignment) -> list[Sign]:
    """Those that explain a symptom first. A parameter that the student added needn't be used."""
    if not (written := work.written.get(exercise.name)):
        return []
    needed = [each.node for each in written.source.statements if each in work.selection.needed]
    module, call = ast.Module(needed, []), seen.call
    signs = signs_in(module, exercise.name, set(assignment.names) - {exercise.name})
    if call and call.function == exercise.name and exercise.kind == "function":
        signs += column_against_flat(functions_behind(module, exercise.name), call.args)
    asked = {f"unused:{name}" for each in (call.case if call else ()) for name in each.parameters}
    signs = [s for s in signs if s.kind in asked or not s.kind.startswith("unused:")]
    harmless = _harmless(assignment.sources[exercise.file], exercise.name)
    if re.fullmatch(
        r"(?!also)[^;]* only when `\w+` is empty", seen.conditions
    ):  # no loop is entered
        harmless = harmless | {"one_round", "changed_in_loop"}
    signs = [s for s in signs if s.kind not in harmless]
    return sorted((s for s in signs if s.symptom in seen.texts), key=lambda s: not s.symptom)


@lru_cache(maxsize=100)
def _harmless(solution: str, exercise: str) -> set[str]:
    return {sign.kind for sign in signs_in(parsed(solution), exercise) if not sign.symptom}


def _by_behaviour(
    seen: Behaviour, evaluation: Evaluation, failure: Failure, work: Work
) -> tuple[str, list[str], Cause]:
    """A kind, sentences for the student, and a cause."""
    call, fingerprint = seen.call, seen.fingerprint
    if mistake := seen.mistake:
        kind = f"mistake:{mistake.name}"
        return kind, [mistake.message], Cause(kind, of_students(mistake.message))
    if halt := evaluation.halt:
        cause = cause_of("Their code has to be stopped.", fingerprint)
        return f"stopped:{halt.cause}", [halt.message], cause
    if not evaluation.flaws:
        kind = "misshapen" if evaluation.misshapen else "changed"
        fault = "in the wrong shape" if evaluation.misshapen else "but they change an argument"
        cause = cause_of(f"Their values are right, {fault}.", fingerprint)
        return kind, ["Your values are right.", failure.message], cause
    if call and isinstance(call.actual, Raised):
        text = re.sub(
            r"\b\d+\b", "…", f"`{call.actual.error}`: {call.actual.message}".rstrip(": .")
        )
        # One error on lines of another build may have quite another cause.
        build = re.sub(r"\b[^\W\d]\w*\b(?![(.])|\s", "", line_at(work, failure.place))
        cause = cause_of(f"Their code raises {text}.", fingerprint, build)
        return f"raised:{call.actual.error}", [failure.message, meaning_of(call)], cause
    if call and (does := symptom_of(call)) != WRONG:
        kind, cause = "not_finite", cause_of(f"Their code {does}.", fingerprint)
        words = [f"In a failing call, it {does}.", meaning_of(call)]
        return "none" if call.actual is None else kind, words, cause
    if seen.pattern:
        heading = of_students(seen.pattern)
        settled = Cause(f"pattern:{seen.pattern}", heading)
        return "pattern", [], settled if seen.is_explained else cause_of(heading, fingerprint)
    heading = f"Their code {seen.conditions or 'fails on the same cases, in the same way'}."
    if not evaluation.observations:  # it wasn't run
        heading = of_students(failure.message)
    return (
        "condition",
        [failure.message * seen.conditions.startswith("also")],
        cause_of(heading, fingerprint),
    )
