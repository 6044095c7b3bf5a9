"""Run the listed mistakes on the public checks, and note those that the answers tell apart."""

import io
from collections import defaultdict
from contextlib import redirect_stdout
from functools import cache, partial

from autograder.boundary.errors import Stop
from autograder.course.assignment import Assignment, Exercise
from autograder.course.variants import variant
from autograder.errors import Refusal
from autograder.publish.shipped.digests import bounded, failure_digest, variations_digest
from autograder.publish.shipped.handout import Hints
from autograder.publish.shipped.rehearsed import Rehearsed
from autograder.publish.shipped.runner import Outcome, run_check
from autograder.values.placeholders import is_opaque


def hints_for(assignment: Assignment, rehearsed: Rehearsed) -> Hints:
    hints: Hints = {}
    for exercise in assignment.exercises:
        messages = defaultdict(set)
        for mistake in exercise.mistakes:
            sources = variant(assignment, {exercise.name: mistake.source})
            with assignment.inside(), redirect_stdout(io.StringIO()):
                if digests := _digests(assignment, rehearsed, exercise, sources):
                    messages[digests].add(mistake.message)
        for (failure, variations), (message, *others) in messages.items():
            if not others:
                hints.setdefault(exercise.name, {}).setdefault(failure, {})[variations] = message
    return hints


def _digests(
    assignment: Assignment, rehearsed: Rehearsed, exercise: Exercise, sources: dict[str, str]
) -> tuple[str, str] | None:
    """None unless the version fails a public check, and in the same way twice."""
    checks = [check.test for check in assignment.checks if check.public]
    own = [check.test for check in exercise.checks if check.public]
    try:
        with bounded():
            namespace = vars(assignment.run(sources, exercise))
            run = partial(run_check, namespace=namespace, rehearsed=rehearsed)
            first, second = cache(run), cache(run)
            if not any(_tells(first(check)) for check in own):
                return None
            failure, again = (failure_digest(exercise.name, f, checks) for f in (first, second))
    except (Stop, Refusal):
        return None
    variations = variations_digest(own, namespace, rehearsed)
    return (failure, variations) if variations and failure == again else None


def _tells(outcome: Outcome) -> bool:
    """Any number of slips crash at once, or return nothing."""
    answers = (call.in_place or call.actual for call in outcome.calls if call.returned)
    return any(answer is not None and not is_opaque(answer) for answer in answers)
