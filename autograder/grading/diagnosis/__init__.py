"""Name the cause of a failure, by behaviour and never by source text.

A wrong diagnosis is worse than none, so whatever is claimed has been tried on all the calls.
"""

from functools import cache, partial

import numpy as np
from cachetools import LRUCache

from autograder.course.assignment import Assignment
from autograder.grading.attempt import Attempt
from autograder.grading.diagnosis.evidence import Evidence, evidence_of, fingerprint
from autograder.grading.diagnosis.examples import Finding, easiest_miss
from autograder.grading.diagnosis.form import halted, only_form
from autograder.grading.diagnosis.leeway import free_calls
from autograder.grading.diagnosis.reasoning import both, explain
from autograder.grading.diagnosis.versions import Versions
from autograder.grading.result import Diagnosis
from autograder.grading.verdict import Miss

MOST_REMEMBERED = 128

Outcome = tuple[Diagnosis | None, Miss, str]


class Diagnoser:
    def __init__(self, assignment: Assignment) -> None:
        self._versions = Versions(assignment)
        self._free_calls = cache(partial(free_calls, assignment))
        self._outcomes: LRUCache[object, Outcome] = LRUCache(MOST_REMEMBERED)

    def diagnose(self, attempt: Attempt) -> Outcome:
        """The cause if it is certain, the failure to show, and the behaviour's fingerprint."""
        if attempt.halt:
            return self._diagnose(attempt)
        key = tuple((check, verdict.digest) for check, verdict in attempt.verdicts.items())
        if key not in self._outcomes:
            self._outcomes[key] = self._diagnose(attempt)
        return self._outcomes[key]

    def _diagnose(self, attempt: Attempt) -> Outcome:
        self._versions.meter.refill()
        try:
            with np.errstate(all="ignore"):
                evidence = evidence_of(attempt, self._free_calls)
                if attempt.misses and not evidence.wrong:  # it went beyond what a check leaves free
                    evidence = evidence_of(attempt, lambda _: ())
                finding = self._find(attempt, evidence)
                miss = easiest_miss(attempt, finding.calls)
                return finding.diagnosis, miss, fingerprint(attempt, evidence)
        except Exception:  # an answer can be anything, and marks must not depend on explaining it
            return (
                None,
                easiest_miss(attempt, []),
                fingerprint(attempt, Evidence(attempt.exercise, [])),
            )

    def _find(self, attempt: Attempt, evidence: Evidence) -> Finding:
        if attempt.halt:
            return Finding(halted(attempt, attempt.halt, evidence, self._versions), [])
        if not attempt.misses:
            return Finding(only_form(attempt, evidence, self._versions), [])
        finding = explain(evidence, self._versions) if evidence.wrong else Finding(None, [])
        if finding.diagnosis and attempt.changed and finding.diagnosis.kind != "none":
            changed = Diagnosis("changed", attempt.changed.message)
            return Finding(both(finding.diagnosis, changed), finding.calls)
        return finding
