"""Failures with no wrong values: a function that was stopped, or one that lacks only in form."""

from functools import partial

from autograder.boundary.errors import Raised
from autograder.diagnosis.evidence import NOISE, Call, Evidence
from autograder.diagnosis.examples import first_flaw
from autograder.diagnosis.guessing import holds
from autograder.diagnosis.metering import Endless
from autograder.diagnosis.versions import Versions
from autograder.grading.evaluation import Evaluation
from autograder.grading.result import Diagnosis
from autograder.sandbox.watch import Halt


def halted(evaluation: Evaluation, halt: Halt, evidence: Evidence, versions: Versions) -> Diagnosis:
    """A listed mistake fits if it hangs on the same call, and on none of those that ended."""
    stopped = first_flaw(evaluation).observation
    if halt.cause == "time" and stopped and stopped.function == evaluation.exercise.name:
        last = Call(stopped, ("", 0), stopped.expected, Raised(Endless.__name__, ""))
        ended = [call for call in evidence.calls if call.seen is not stopped]
        for guess in versions.mistakes(evaluation.exercise):
            hangs = (not last.gap(guess.answer(call)) for call in [last, *ended])
            if next(hangs) and not any(hangs):
                return guess.diagnosis
    return Diagnosis(f"stopped:{halt.cause}", halt.message)


def only_form(evaluation: Evaluation, evidence: Evidence, versions: Versions) -> Diagnosis:
    faults = [flaw for flaw in (evaluation.misshapen, evaluation.changed) if flaw]
    telling = [fault.observation for fault in faults]
    calls = sorted(evidence.calls, key=lambda call: call.seen not in telling)
    guesses = versions.mistakes(evaluation.exercise)
    for mistake, guess in zip(evaluation.exercise.mistakes, guesses, strict=True):
        has_its_form = partial(versions.has_the_form_of, mistake)
        if all(
            holds(has_its_form, call) and call.gap(guess.answer(call)) <= NOISE for call in calls
        ):
            return guess.diagnosis
    kind = "misshapen" if evaluation.misshapen else "changed"
    return Diagnosis(kind, " ".join(["Your values are right.", *(each.message for each in faults)]))
