"""What the calls alone show. Classmates with the same answers share it, whatever their code."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw, Observation
from autograder.course.assignment import Assignment, Check, Mistake
from autograder.diagnosis.conditions import condition_of
from autograder.diagnosis.crashes import symptom_of
from autograder.diagnosis.evidence import Evidence
from autograder.diagnosis.examples import Examples, effort
from autograder.diagnosis.mistakes import Mistakes
from autograder.diagnosis.patterns import pattern_of
from autograder.grading.evaluation import Evaluation
from autograder.grading.explanations import is_withheld
from autograder.values import show


@dataclass(frozen=True)
class Behaviour:
    fingerprint: str
    flaws: Mapping[Check, Flaw]
    """For each failed check, the easiest of its failures."""
    check: Check
    flaw: Flaw
    """These two are the failure to show."""
    symptoms: str
    """The texts of its errors, and of some wrong answers."""
    mistake: Mistake | None
    pattern: str
    condition: str


def study(
    evaluation: Evaluation, assignment: Assignment, examples: Examples, mistakes: Mistakes
) -> Behaviour:
    evidence = Evidence(evaluation)
    symptoms = {call: symptom_of(call) for call in evidence.failing}
    [(commonest, _)] = Counter(symptoms.values()).most_common(1) or [(None, 0)]
    typical = dict.fromkeys(call for call in symptoms if symptoms[call] == commonest)
    flaws = {}
    for check, verdict in evaluation.verdicts.items():
        if flaw := verdict.flaw if evaluation.flaws else verdict.misshapen or verdict.changed:
            flaws[check] = flaw if verdict.halt else examples.easiest(evidence, check, typical)

    def merit(check: Check) -> tuple[object, ...]:
        call = flaws[check].observation
        is_stopped = bool(evaluation.verdicts[check].halt)
        return is_withheld(check, assignment), not is_stopped, call not in typical, effort(call)

    check, mistake = min(flaws, key=merit), mistakes.fitting(evidence)
    has_values = bool(evaluation.flaws) and not (mistake or evaluation.halt)
    pattern = pattern_of(evidence) if has_values else ""
    texts = {_text_of(call) for n, call in enumerate(symptoms) if symptoms[call] or n < 3}
    return Behaviour(
        evidence.fingerprint,
        flaws if evaluation.flaws else {},
        check,
        flaws[check],
        "\n".join(texts),
        mistake,
        pattern,
        condition_of(evidence) if has_values and not pattern else "",
    )


def _text_of(call: Observation) -> str:
    if isinstance(call.actual, Raised):
        return f"{call.actual.error}: {call.actual.message}"
    return show(call.actual) if call.returned and call.expected is not None else ""
