"""Name the cause of a failure, by behaviour and never by source text.

A wrong diagnosis is worse than none, so whatever is claimed has been tried on all the calls.
"""

import numpy as np
from cachetools import LRUCache

from autograder.boundary.transcript import Flaw
from autograder.course.assignment import Assignment
from autograder.diagnosis.evidence import Evidence, evidence_of, fingerprint
from autograder.diagnosis.examples import Finding, easiest_flaw
from autograder.diagnosis.form import halted, only_form
from autograder.diagnosis.reasoning import both, explain
from autograder.diagnosis.versions import Versions
from autograder.grading.evaluation import Evaluation
from autograder.grading.result import Diagnosis

MOST_REMEMBERED = 128

Outcome = tuple[Diagnosis | None, Flaw, str]


class Diagnoser:
    def __init__(self, assignment: Assignment) -> None:
        self._versions = Versions(assignment)
        self._outcomes: LRUCache[object, Outcome] = LRUCache(MOST_REMEMBERED)

    def diagnose(self, evaluation: Evaluation) -> Outcome:
        """The cause if it is certain, the failure to show, and the behaviour's fingerprint."""
        if evaluation.halt:
            return self._diagnose(evaluation)
        key = tuple((check, verdict.digest) for check, verdict in evaluation.verdicts.items())
        if key not in self._outcomes:
            self._outcomes[key] = self._diagnose(evaluation)
        return self._outcomes[key]

    def _diagnose(self, evaluation: Evaluation) -> Outcome:
        self._versions.meter.refill()
        try:
            with np.errstate(all="ignore"):
                evidence = evidence_of(evaluation, lambda _: ())
                if evaluation.flaws and not evidence.wrong:  # beyond what a check leaves free
                    evidence = evidence_of(evaluation, lambda _: ())
                finding = self._find(evaluation, evidence)
                flaw = easiest_flaw(evaluation, finding.calls)
                return finding.diagnosis, flaw, fingerprint(evaluation, evidence)
        except Exception:  # an answer can be anything, and marks must not depend on explaining it
            return (
                None,
                easiest_flaw(evaluation, []),
                fingerprint(evaluation, Evidence(evaluation.exercise, [])),
            )

    def _find(self, evaluation: Evaluation, evidence: Evidence) -> Finding:
        if evaluation.halt:
            return Finding(halted(evaluation, evaluation.halt, evidence, self._versions), [])
        if not evaluation.flaws:
            return Finding(only_form(evaluation, evidence, self._versions), [])
        finding = explain(evidence, self._versions) if evidence.wrong else Finding(None, [])
        if finding.diagnosis and evaluation.changed and finding.diagnosis.kind != "none":
            changed = Diagnosis("changed", evaluation.changed.message)
            return Finding(both(finding.diagnosis, changed), finding.calls)
        return finding
