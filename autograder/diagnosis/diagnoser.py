"""Turn an evaluation into what the student and the staff are told."""

import ast
import logging
import re
from collections.abc import Mapping
from functools import cache

import numpy as np
from cachetools import LRUCache
from msgspec.structs import replace

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw, Observation
from autograder.course.assignment import Assignment, Check, Exercise
from autograder.diagnosis.behaviour import Behaviour, study
from autograder.diagnosis.broadcasts import column_against_flat
from autograder.diagnosis.causes import cause_of, of_students
from autograder.diagnosis.crashes import meaning_of, symptom_of
from autograder.diagnosis.examples import Examples
from autograder.diagnosis.mistakes import Mistakes
from autograder.diagnosis.signs import Sign, functions_behind, signs_in
from autograder.grading import explanations
from autograder.grading.evaluation import Evaluation
from autograder.grading.rehearsal import Rehearsal
from autograder.grading.result import Cause, Diagnosis, ExerciseResult, Failure
from autograder.loading.work import Work

log = logging.getLogger(__name__)


class Diagnoser:
    def __init__(self, assignment: Assignment, rehearsals: Mapping[Check, Rehearsal]) -> None:
        self._assignment = assignment
        self._mistakes = Mistakes(assignment, rehearsals)
        self._examples = Examples(assignment, rehearsals)
        self._behaviours = LRUCache[object, Behaviour](256)
        self._harmless = cache(self._signs_of_the_solution)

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
        def failure_of(check: Check, flaw: Flaw) -> Failure:
            is_withheld = explanations.is_withheld(check, self._assignment)
            failure = explanations.failure_of(flaw, work, is_withheld)
            if failure.is_withheld or not flaw.observation:
                return failure
            is_change = not (evaluation.flaws or evaluation.misshapen)
            return replace(failure, example=self._examples.example_of(flaw.observation, is_change))

        seen = self._behaviour(evaluation)
        failure = failure_of(seen.check, seen.flaw)
        failures = {check.name: failure_of(check, flaw) for check, flaw in seen.flaws.items()}
        diagnosis, cause = self._diagnosis(seen, evaluation, failure, work)
        return replace(
            result,
            checks=tuple(
                replace(c, failure=failures.get(c.name, c.failure)) for c in result.checks
            ),
            diagnosis=diagnosis,
            failure=failure,
            behaviour=seen.fingerprint,
            cause=cause,
            awaits_repair=result.name in work.written and bool(evaluation.observations),
        )

    def _behaviour(self, evaluation: Evaluation) -> Behaviour:
        key = tuple((check, verdict.digest) for check, verdict in evaluation.verdicts.items())
        if key not in self._behaviours or not all(digest for _, digest in key):
            self._behaviours[key] = study(
                evaluation, self._assignment, self._examples, self._mistakes
            )
        return self._behaviours[key]

    def _diagnosis(
        self, seen: Behaviour, evaluation: Evaluation, failure: Failure, work: Work
    ) -> tuple[Diagnosis | None, Cause]:
        """The most precise finding names the kind and the cause. The others add to its words."""
        sign, place = self._sign(seen, evaluation, work), failure.place
        kind, words, cause = _by_behaviour(seen, evaluation, failure, work)
        # Beside a crash, a sign that doesn't explain it is only a second fault.
        if sign and (sign.symptom or sign.kind in ("raise_above", "broadcast") or not place):
            file = work.written[evaluation.exercise.name].source.listing.file
            place = explanations.place_of(work, file, sign.line)
            if not (seen.mistake or evaluation.halt):
                kind, words = f"sign:{sign.kind}", [sign.message, *words * bool(seen.pattern)]
                cause = Cause(kind, sign.heading)
        words += [f"It {seen.condition}." * bool(seen.condition), sign.message if sign else ""]
        if evaluation.flaws and evaluation.changed and any(words):
            words.append(evaluation.changed.message)
        message = " ".join(dict.fromkeys(filter(None, words)))
        return Diagnosis(kind, message, place) if message else None, cause

    def _sign(self, seen: Behaviour, evaluation: Evaluation, work: Work) -> Sign | None:
        exercise, call = evaluation.exercise, seen.flaw.observation
        if not (written := work.written.get(exercise.name)) or not evaluation.flaws:
            return None
        needed = [each.node for each in written.source.statements if each in work.selection.needed]
        module, others = ast.Module(needed, []), set(self._assignment.names) - {exercise.name}
        signs = signs_in(module, exercise.name, others)
        if call and exercise.kind == "function" and call.function == exercise.name:
            signs += column_against_flat(functions_behind(module, exercise.name), call.args)
        signs = [s for s in signs if s.kind not in self._harmless(exercise) and _is_asked(s, call)]
        return next((s for s in signs if s.symptom in seen.symptoms), None)

    def _signs_of_the_solution(self, exercise: Exercise) -> set[str]:
        module = ast.parse(self._assignment.sources[exercise.file])
        return {sign.kind for sign in signs_in(module, exercise.name) if not sign.symptom}


def _is_asked(sign: Sign, call: Observation | None) -> bool:
    """A parameter that the student has added needn't be used."""
    kind, _, name = sign.kind.partition(":")
    return kind != "unused" or any(name in each.parameters for each in (call.case if call else ()))


def _by_behaviour(
    seen: Behaviour, evaluation: Evaluation, failure: Failure, work: Work
) -> tuple[str, list[str], Cause]:
    """A kind, sentences for the student, and a cause."""
    call, fingerprint = seen.flaw.observation, seen.fingerprint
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
    if call and isinstance(raised := call.actual, Raised):
        text = re.sub(r"\b\d+\b", "…", f"`{raised.error}`: {raised.message}".rstrip(": ."))
        # One error on lines of another build may have quite another cause.
        build = re.sub(r"\b[^\W\d]\w*\b(?![(.])|\s", "", explanations.line_at(work, failure.place))
        cause = cause_of(f"Their code raises {text}.", fingerprint, build)
        return f"raised:{raised.error}", [failure.message, meaning_of(raised)], cause
    if call and (symptom := symptom_of(call)):
        kind, does = symptom
        return kind, [f"`{call.function}` {does}."], cause_of(f"Their code {does}.", fingerprint)
    if seen.pattern:
        cause = Cause(f"pattern:{seen.pattern}", f"Their answer is {seen.pattern}.")
        return "pattern", [f"Your answer is {seen.pattern}."], cause
    heading = f"Their code {seen.condition or 'fails on the same cases, in the same way'}."
    if not evaluation.observations:  # it wasn't run
        heading = of_students(failure.message)
    return "condition", [], cause_of(heading, fingerprint)
