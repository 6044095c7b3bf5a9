"""Choose the failure to show: one that has the diagnosed fault, and can be worked by hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.boundary.transcript import Flaw
from autograder.diagnosis.evidence import CLEAR, Call
from autograder.diagnosis.shapes import misfit
from autograder.grading.evaluation import Evaluation
from autograder.grading.result import Diagnosis
from autograder.values import VALUES_DIFFER, show

MOST_ROWS = 3
MOST_COMPARED = 8


@dataclass(frozen=True)
class Finding:
    diagnosis: Diagnosis | None
    calls: list[Call]
    """Those that show it."""


def first_flaw(evaluation: Evaluation) -> Flaw:
    halted = [verdict.flaw for verdict in evaluation.verdicts.values() if verdict.halt]
    return next(
        filter(None, [*halted, *evaluation.flaws, evaluation.misshapen, evaluation.changed])
    )


def easiest_flaw(evaluation: Evaluation, calls: list[Call]) -> Flaw:
    """Only what a check has failed, or what no check could pass, is shown as a failure."""
    missed = {flaw.observation: flaw for flaw in evaluation.flaws}
    has_one_answer = not evaluation.exercise.task.many_answers
    certain = [
        call
        for call in calls
        if call.seen in missed or call.is_broken or (has_one_answer and call.error > 10 * CLEAR)
    ]
    if not certain:
        return first_flaw(evaluation)
    call = easiest(certain)
    return missed.get(call.seen) or Flaw(misfit(call) or VALUES_DIFFER, call.seen)


def easiest(calls: list[Call]) -> Call:
    return min(sorted(calls, key=_bulk)[:MOST_COMPARED], key=_effort)


def _bulk(call: Call) -> tuple[bool, bool, int]:
    """Cases come simplest first, so an early one has round numbers."""
    shapes = [each.shape for each in call.args if isinstance(each, np.ndarray) and each.ndim]
    rows = max(shapes, key=len)[0] if shapes else MOST_ROWS
    return rows > MOST_ROWS, rows == 1, call.place[1]


def _effort(call: Call) -> tuple[Any, ...]:
    length = len(show([call.args, call.expected]))
    is_degenerate = not all(map(_is_telling, [*call.args, call.expected]))
    return *_bulk(call)[:2], length + 30 * is_degenerate


def _is_telling(value: Any) -> bool:
    """Zeros hide the terms that they multiply."""
    return not isinstance(value, np.ndarray | float) or bool(np.any(value))
