"""What the calls alone show. Classmates with the same answers share it, whatever their code."""

from autograder.course.assignment import Check
from autograder.diagnosis.conditions import conditions_of
from autograder.diagnosis.crashes import text_of
from autograder.diagnosis.evidence import Evidence, spread
from autograder.diagnosis.examples import easiest, effort
from autograder.diagnosis.mistakes import mistake_in
from autograder.diagnosis.parts import pattern_of
from autograder.grading.explanations import is_withheld


class Behaviour:
    def __init__(self, evidence: Evidence) -> None:
        evaluation, verdicts = evidence.evaluation, evidence.evaluation.verdicts
        typical = set(next(iter(evidence.symptoms.values()), ()))
        self.flaws = {
            check: flaw if verdict.halt else easiest(evidence, check, typical)
            for check, verdict in verdicts.items()
            if (flaw := verdict.flaw if evaluation.flaws else verdict.misshapen or verdict.changed)
        }

        def merit(check: Check) -> tuple[object, ...]:
            call, assignment = self.flaws[check].observation, evidence.reruns.assignment
            is_atypical = not verdicts[check].halt, call not in typical
            return is_withheld(check, assignment), is_atypical, effort(call)

        self.shown = min(self.flaws, key=merit)
        self.call = self.flaws[self.shown].observation
        self.fingerprint, self.mistake = evidence.fingerprint, mistake_in(evidence)
        self.texts = "".join(text_of(c) for e in evidence.symptoms.values() for c in spread(e, 4))
        self.pattern, self.is_explained, self.conditions = "", False, ""
        if evaluation.flaws and not (self.mistake or evaluation.halt):
            self.pattern, self.is_explained = pattern_of(evidence)
            self.conditions = "; it ".join(conditions_of(evidence, self.is_explained))
