"""How a trial did in one exercise, in a form that a worker can send back."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.audit.trials import Trial
from autograder.boundary.errors import Raised
from autograder.course.assignment import Exercise
from autograder.grading.evaluation import Evaluation
from autograder.grading.explanations import explain_error
from autograder.values import show


@dataclass(frozen=True)
class Showing:
    exercise: str
    score: float = 0.0
    is_caught: bool = True
    """It loses marks or, in practice, fails a check that counts."""
    passed: tuple[str, ...] = ()
    """The checks that count."""
    failed: tuple[str, ...] = ()
    explanation: str = ""
    """Empty if it is flawless."""
    right_share: float = 0.0
    """Of all the cases."""
    numbers: tuple[tuple[str, str, float | None], ...] = ()
    """For the solution, each argument of each call: function, parameter and value, if a number."""


def showing_of(exercise: Exercise, evaluation: Evaluation | None, trial: Trial) -> Showing:
    if evaluation is None:
        return Showing(exercise.name, explanation="It isn't written.")
    verdicts = evaluation.verdicts
    passed = tuple(check.name for check in verdicts if check.weight and not verdicts[check].flaw)
    failed = tuple(check.name for check in verdicts if verdicts[check].flaw)
    cases = sum(len(verdict.transcripts) for verdict in verdicts.values())
    wrong = sum(len(verdict.failed) for verdict in verdicts.values())
    return Showing(
        exercise=exercise.name,
        score=evaluation.score,
        is_caught=evaluation.score < exercise.points or bool(failed and not exercise.points),
        passed=passed,
        failed=failed,
        explanation="" if trial.kind in ("junk", "mutant") else _explanation(evaluation, failed),
        right_share=0.0 if evaluation.halt else 1 - wrong / cases,
        numbers=tuple(_numbers(evaluation)) if trial.kind == "solution" else (),
    )


def _explanation(evaluation: Evaluation, failed: tuple[str, ...]) -> str:
    flaws = [*evaluation.flaws, evaluation.misshapen, evaluation.changed]
    if not (flaw := next(filter(None, flaws), None)):
        return ""
    heading, call = f"It fails {', '.join(failed) or 'a check of form'}.", flaw.observation
    if not call:
        return f"{heading} {flaw.message}"
    message = explain_error(call.actual) if isinstance(call.actual, Raised) else flaw.message
    lines = [f"{name} = {show(value)}" for name, value in call.arguments.items()]
    if call.returned:
        lines += [f"expected: {show(call.expected)}", f"returned: {show(call.actual)}"]
    return "\n".join([f"{heading} {message}", *lines])


def _numbers(evaluation: Evaluation) -> Iterator[tuple[str, str, float | None]]:
    for call in evaluation.observations:
        arguments = dict.fromkeys(call.parameters) | call.arguments
        for name, value in arguments.items() if call.operation == "call" else ():
            yield call.function, name, value if isinstance(value, int | float) else None
