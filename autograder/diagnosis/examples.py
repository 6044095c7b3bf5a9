"""Choose the call to show: one that really fails, and can be worked by hand."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw, Observation
from autograder.course.assignment import Assignment, Check
from autograder.diagnosis.evidence import Evidence
from autograder.diagnosis.scripts import Script, Unwritable
from autograder.grading.rehearsal import Rehearsal
from autograder.grading.result import Example
from autograder.grading.verdict import CheckFault, Verdict
from autograder.values import UNKNOWN, VALUES_DIFFER, copy_of, is_close, literal, show
from autograder.values.display import LONGEST_SHOWN

MOST_COMPARED = 3
"""Of each check's failing calls, which come simplest first."""
LONGEST_CODE = 4000


def easiest(evidence: Evidence, check: Check, typical: Collection[Observation]) -> Flaw:
    """Of a failed check. It has no call if its answers are wrong only together."""
    verdict = evidence.evaluation.verdicts[check]
    calls = [call for call in verdict.observations if call in evidence.failing]
    calls = ([call for call in calls if call in typical] or calls)[:MOST_COMPARED]
    first = verdict.flaw or verdict.misshapen or verdict.changed or Flaw(VALUES_DIFFER, None)
    if not calls and first.observation:
        calls = [call for call in first.observation.case if call.exercise == verdict.exercise]
    for call in sorted(calls[: 4 * MOST_COMPARED], key=effort):
        flaw = evidence.failing.get(call)
        is_plain = (e.is_standalone and e.returned and e.expected is not UNKNOWN for e in call.case)
        is_own = flaw and flaw.observation is call
        if verdict.flaw and all(is_plain) and (call.case[1:] or not is_own):
            flaw, is_own = _alone(evidence.reruns.rehearsals[check], verdict, call), True
        if flaw and is_own:
            return flaw
    is_free = first.observation and first.observation.is_free and first.observation.returned
    return Flaw(first.message, None) if is_free else first


def _alone(rehearsal: Rehearsal, verdict: Verdict, call: Observation) -> Flaw | None:
    """A call's own flaw. A check may leave an answer free, though it isn't the solution's."""
    own = rehearsal.assignment.exercise(call.exercise).solution
    pairs = zip(rehearsal.cases, verdict.transcripts, strict=True)
    cases = [case for case, seen in pairs if call in seen.calls]
    alike = (each for each in call.case if each.function == call.function)
    answers = [copy_of(each.actual if each is call else each.expected) for each in alike]

    def function(*args: Any, **kwargs: Any) -> Any:
        """The solution, but for this one answer."""
        return answers.pop(0) if answers else getattr(own, call.function)(*args, **kwargs)

    module = ModuleType(own.__name__)
    vars(module).update(vars(own), **{call.function: function})
    with suppress(CheckFault):  # the mixture is no answer that anyone gave
        if found := rehearsal.verdict_on(module, cases).flaw:
            return Flaw(found.message, call)
    return None


@lru_cache(maxsize=500)
def example_of(call: Observation, assignment: Assignment, is_about_a_change: bool) -> Example:
    subject, expected, actual = "", call.expected, call.actual
    unlike = [name for name, pair in call.in_place.items() if not is_close(pair[1], pair[0])]
    if unlike and call.returned and (expected is None or is_close(actual, expected)):
        subject, (expected, actual) = f"`{unlike[0]}` after the call", call.in_place[unlike[0]]
    wanted, got = show(expected), show(actual)
    if wanted == got:
        wanted, got = (literal(each)[:LONGEST_SHOWN] for each in (expected, actual))
    if is_about_a_change and call.changed:
        name, value = list(call.arguments.items())[call.changed[0]]
        subject, wanted, got = f"`{name}` after the call", show(value), "changed"
    elif isinstance(expected, Raised) or expected is UNKNOWN:
        wanted = "what the check says" if expected is UNKNOWN else f"a {expected.error}"
    elif call.is_free:
        wanted = f"for example {wanted}"
    if not call.returned:
        got = f"no answer ({getattr(actual, 'error', 'stopped')})"
    arguments, code = {name: show(value) for name, value in call.arguments.items()}, ""
    with suppress(Unwritable):
        code = Script(call, assignment).text(LONGEST_CODE)
    return Example(call.function, arguments, wanted, got, code, subject)


@lru_cache(maxsize=64)
def effort(call: Observation | None) -> float:
    """Long texts and many rounds are hard to follow. Zeros hide the terms that they multiply."""
    if call is None:
        return np.inf
    calls = [call] if call.is_standalone else [*call.earlier, call]
    given = [value for each in calls for value in each.args if not callable(value)]
    rounds = max((abs(each) for each in given if type(each) is int), default=0)
    arrays = [e for e in (*given, call.expected) if type(e) is np.ndarray and e.dtype.kind == "f"]
    is_degenerate = any(not each.any() or each.shape[:-1] == (1,) for each in arrays if each.ndim)
    return len(show([*given, call.expected])) + 4 * min(rounds, 50) + 30 * is_degenerate
