"""Name the cause of a failure, by behaviour and never by source text.

A wrong diagnosis is worse than none, so whatever is claimed has been tried on all the calls.
"""

from functools import partial

import numpy as np
from cachetools import LRUCache

from autograder.course.assignment import Assignment
from autograder.grading.attempt import Attempt
from autograder.grading.diagnosis.arrangements import flaws_of, is_arrangement
from autograder.grading.diagnosis.evidence import NOISE, Call, Evidence, evidence_of, fingerprint
from autograder.grading.diagnosis.examples import easiest_miss, first_miss
from autograder.grading.diagnosis.guessing import first_true, holds
from autograder.grading.diagnosis.metering import Endless
from autograder.grading.diagnosis.reasoning import Finding, both, explain
from autograder.grading.diagnosis.versions import Versions
from autograder.grading.result import Diagnosis
from autograder.grading.verdict import Miss
from autograder.sandbox.messages import Raised
from autograder.sandbox.watching import Halt

MOST_REMEMBERED = 256

Outcome = tuple[Diagnosis | None, Miss, str]


class Diagnoser:
    def __init__(self, assignment: Assignment, *, isolated: bool) -> None:
        """Only the author's code is run here, so there is nothing to isolate."""
        self._versions = Versions(assignment)
        self._outcomes: LRUCache[object, Outcome] = LRUCache(MOST_REMEMBERED)

    def diagnose(self, attempt: Attempt) -> Outcome:
        """The cause if it is certain, the failure to show, and the behaviour's fingerprint."""
        key = tuple((check, verdict.digest) for check, verdict in attempt.verdicts.items())
        if attempt.halt:
            return self._diagnose(attempt)
        if key not in self._outcomes:
            self._outcomes[key] = self._diagnose(attempt)
        return self._outcomes[key]

    def close(self) -> None:
        self._outcomes.clear()

    def _diagnose(self, attempt: Attempt) -> Outcome:
        self._versions.meter.refill()
        with np.errstate(all="ignore"):
            evidence = evidence_of(attempt)
            finding = self._find(attempt, evidence)
            miss = easiest_miss(attempt, finding.calls)
            return finding.diagnosis, miss, fingerprint(attempt, evidence)

    def _find(self, attempt: Attempt, evidence: Evidence) -> Finding:
        if attempt.halt:
            return Finding(self._halted(attempt, attempt.halt, evidence), [])
        if not attempt.misses:
            return Finding(self._form(attempt, evidence), [])
        if not evidence.wrong:
            return Finding(None, [])
        is_open = attempt.exercise.task.many_answers and is_arrangement(evidence.probe)
        if is_open and not any(call.is_broken for call in evidence.calls):
            finding = Finding(self._arrangement(evidence), evidence.wrong)
        else:
            finding = explain(evidence, self._versions)
        if finding.diagnosis and attempt.changed and finding.diagnosis.kind != "none":
            changed = Diagnosis("changed", attempt.changed.message)
            return Finding(both(finding.diagnosis, changed), finding.calls)
        return finding

    def _halted(self, attempt: Attempt, halt: Halt, evidence: Evidence) -> Diagnosis:
        stopped = first_miss(attempt).observation
        if halt.cause == "time" and stopped and stopped.function == attempt.exercise.name:
            last = Call(stopped, ("", 0), stopped.expected, Raised(Endless.__name__, ""))
            calls = [call for call in evidence.calls if call.seen is not stopped]
            for guess in self._versions.mistakes(attempt.exercise):
                if all(call.gap(guess.answer(call)) <= NOISE for call in [last, *calls]):
                    return guess.diagnosis
        return Diagnosis(f"stopped:{halt.cause}", halt.message)

    def _form(self, attempt: Attempt, evidence: Evidence) -> Diagnosis:
        """The values are right."""
        faults = [miss for miss in (attempt.misshapen, attempt.changed) if miss]
        calls = sorted(
            evidence.calls, key=lambda c: all(c.seen is not f.observation for f in faults)
        )
        guesses = self._versions.mistakes(attempt.exercise)
        for mistake, guess in zip(attempt.exercise.mistakes, guesses, strict=True):
            has_its_form = partial(self._versions.has_the_form_of, mistake)
            if all(holds(has_its_form, c) and c.gap(guess.answer(c)) <= NOISE for c in calls):
                return guess.diagnosis
        kind = "misshapen" if attempt.misshapen else "changed"
        return Diagnosis(kind, " ".join(["Your values are right.", *(f.message for f in faults)]))

    def _arrangement(self, evidence: Evidence) -> Diagnosis | None:
        flaws = flaws_of({call: call.actual for call in evidence.calls}, evidence)
        listed = list(self._versions.mistakes(evidence.exercise))
        if guess := first_true(listed, evidence):
            return guess.diagnosis
        if not flaws:
            return None
        for guess in listed:
            if flaws == flaws_of({call: guess.answer(call) for call in evidence.calls}, evidence):
                return guess.diagnosis
        words = "; ".join(sorted(flaws))
        return Diagnosis(f"flaws:{words}", f"In some of your answers, {words}.")
