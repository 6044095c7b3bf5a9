"""Find the listed mistake that behaves as the student's code does."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation, Transcript
from autograder.course.assignment import Assignment, Check, Exercise, Mistake
from autograder.diagnosis.evidence import CLEAR, Evidence, spread
from autograder.diagnosis.likeness import gap, numbers
from autograder.diagnosis.meter import Endless
from autograder.diagnosis.reruns import is_plain, parsed
from autograder.diagnosis.signs import functions_behind
from autograder.grading.rehearsal import RehearsedCase
from autograder.sandbox.watch import Halt
from autograder.values import copy_of, show

MOST_CASES = 8
"""Of each check's failing ones, and as many of its passing ones."""
NOISE = 3e-7

_LIMITS: dict[str, list[float]] = {
    r"\b(1e-\d+|0\.0+1)\b": [10**-places for places in (*range(1, 11), 12, 15, 16, 20)],
    r"(?<![\w.])(?<!e-)(10|100)(?![\w.])": [2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 1000, 10**6, 10**9],
}
"""How a tolerance or a bound is spelt in a mistake, and the others that students may choose."""

Case = tuple[Check, RehearsedCase | None, Transcript]


def mistake_in(evidence: Evidence) -> Mistake | None:
    """The first that gives the student's answers. Failing that, the first that nearly does."""
    listed, nearly = evidence.exercise.mistakes, None
    versions = _versions(evidence.exercise, evidence.reruns.assignment)
    cases = _telling_cases(evidence) if versions else []
    for mistake in versions if cases else ():
        worst = 0.0
        misfits = (_misfits(mistake, case, evidence, n != 1) for n, case in enumerate(cases))
        for misfit in chain.from_iterable(misfits):
            if (worst := max(worst, misfit)) > (0 if nearly else 1):
                break
        else:
            if not worst:
                return mistake
            nearly = mistake
    if nearly or not evidence.exercise.task.many_answers:
        return nearly
    alike = [m for m in listed if all(_is_alike(m, case, evidence) for case in cases)]
    return alike[0] if len(alike) == 1 else None


@lru_cache(maxsize=100)
def _versions(exercise: Exercise, assignment: Assignment) -> list[Mistake]:
    """Its mistakes, the same with other limits, and those of the exercises that it builds on."""
    versions = list(exercise.mistakes)
    for each in exercise.mistakes:
        support, start, function = each.source.rpartition(f"def {exercise.name}(")
        for pattern, limits in _LIMITS.items():
            if start and re.search(pattern, function) and not re.search(pattern, each.message):
                sources = (support + start + re.sub(pattern, str(e), function) for e in limits)
                versions += [replace(each, source=source) for source in sources]
    behind = functions_behind(parsed(assignment.sources[exercise.file]), exercise.name)
    for earlier in assignment.exercises:
        if earlier is not exercise and any(each.name == earlier.name for each in behind):
            where = f"Look at the part that does the job of `{earlier.name}`."
            versions += [replace(m, message=f"{where} {m.message}") for m in earlier.mistakes]
    return versions


def _telling_cases(evidence: Evidence) -> list[Case]:
    """The first is the same for the whole class, so the mistakes' answers to it are at hand.

    The second is one that few mistakes share: it fails, and not with round numbers.
    """
    first, failing, passing = list[Case](), list[Case](), list[Case]()
    for check, verdict in evidence.evaluation.verdicts.items():
        # After a halt the transcripts no longer line up with the cases.
        cases: Any = evidence.reruns.rehearsals[check].cases
        cases = [None] * len(verdict.transcripts) if verdict.halt else cases
        parts = list[Case](), list[Case]()
        for case, seen in zip(cases, verdict.transcripts, strict=False):
            if seen.calls:
                first = first or [(check, case, seen)]
                parts[not (seen.flaw or seen.misshapen or seen.changed)].append((check, case, seen))
        failing += spread(parts[0], MOST_CASES)
        passing += spread(parts[1], MOST_CASES)
    telling = next((e for e in failing if not _is_round(e[2].calls[-1].actual)), None)
    return failing and [first[0], telling or failing[0], *failing, *passing]


def _misfits(mistake: Mistake, case: Case, evidence: Evidence, may_stray: bool) -> Iterator[float]:
    """0 for the same answer. Up to 1, a harmless guard or another method may be the cause."""
    (check, rehearsed, seen), name = case, evidence.exercise.name
    calls = [call for call in seen.calls if call.exercise == name]
    calls = calls[-1:] if calls and type(calls[-1].actual) is Halt else calls
    answers: Any = (evidence.reruns.answer(call, mistake) for call in calls)
    if not all(map(is_plain, calls)) or (rehearsed and not evidence.evaluation.flaws):
        played = evidence.reruns.played(mistake, check, rehearsed)
        answers = [_outcome(call) for call in played.calls if call.exercise == name]
        forms = {(not e.misshapen, e.changed and e.changed.message) for e in (seen, played)}
        if len(answers) != len(calls) or not (evidence.evaluation.flaws or len(forms) == 1):
            yield np.inf
    for call, answer in zip(calls, answers, strict=True):
        if (apart := _apart(_outcome(call), answer)) <= NOISE:
            continue
        if call.returned and _is_wild(answer) and may_stray:
            yield 1  # spellings differ there
        elif call in evidence.failing and call.returned:
            yield apart / (min(CLEAR, gap(call.actual, call.expected) / 30) or NOISE)
        else:
            yield apart / CLEAR


def _is_alike(mistake: Mistake, case: Case, evidence: Evidence) -> bool:
    """Where answers are free, two spellings of one mistake share only their form and flaws."""
    both = case[2], evidence.reruns.played(mistake, *case[:2])
    one, other = (
        [e.flaw and e.flaw.message, *(_form(c.actual) for c in e.calls[:3])] for e in both
    )
    return one == other


def _outcome(call: Observation) -> Any:
    if type(call.actual) is Halt:
        return Raised(Endless.__name__ if call.actual.cause == "time" else "Halt", "")
    left = [after for _, after in call.in_place.values()]
    answer = (call.actual, *left) if left and call.returned else call.actual
    return (
        answer if call.is_standalone or not call.returned else copy_of(answer, lambda _: "object")
    )


def _apart(answer: Any, other: Any) -> float:
    """Exceptions are compared without the functions and variables that they name."""
    if not (isinstance(answer, Raised) and isinstance(other, Raised)):
        return np.inf if Raised in (type(answer), type(other)) else gap(answer, other)
    texts = {
        re.sub(r"\S+\(\)|local variable.*", "", each.message[:300]) for each in (answer, other)
    }
    return 0 if answer.error == other.error and len(texts) == 1 else np.inf


def _is_wild(answer: Any) -> bool:
    """As on a singular matrix, where the steps ran out, or where the sandbox is more lenient."""
    if isinstance(answer, Raised):
        return answer.error in ("LinAlgError", Endless.__name__) or "scalars" in answer.message
    return (values := numbers(answer)) is not None and bool((np.abs(values) > 1e9).any())


def _is_round(answer: Any) -> bool:
    return (values := numbers(answer)) is None or not (values * 64 % 1 > 0).any()


def _form(answer: Any) -> Any:
    """The sizes of its parts, and whether each long one is in order."""
    if (values := numbers(answer)) is not None and not isinstance(answer, tuple):
        return values.size, values.size > 8 and bool((np.diff(values.ravel()) > 0).all())
    return list(map(_form, answer)) if isinstance(answer, list | tuple) else show(answer)[:20]
