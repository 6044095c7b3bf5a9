"""Faults that no mark shows, in the checks, the pictures and the handout."""

from collections.abc import Iterator

import numpy as np

from autograder.course.assignment import Assignment, Check
from autograder.course.workspace import locate_error
from autograder.errors import Refusal
from autograder.grading.cases import Cases
from autograder.grading.rehearsal import rehearse
from autograder.publish.handout import require_fit_to_hand_out


def hidden_faults(assignment: Assignment, cases: Cases) -> Iterator[str]:
    with assignment.inside():
        faults = [*_unrepeatable_checks(assignment, cases), *_broken_pictures(assignment)]
    yield from faults
    try:
        require_fit_to_hand_out(assignment)
    except Refusal as refusal:
        yield str(refusal)


def _unrepeatable_checks(assignment: Assignment, cases: Cases) -> Iterator[str]:
    def calls(check: Check) -> list[bytes]:
        rehearsed = rehearse(assignment, check, cases[check.name]).cases
        repeatable = (case for case in rehearsed if case.is_repeatable)
        return [step.key for case in repeatable for step in case.steps.in_order]

    for check in assignment.checks:
        if calls(check) != calls(check):
            yield (
                f"{check.place}: this check passes other arguments on every run, so students "
                "wouldn't meet the same cases. Draw its data with @given, or seed its generator."
            )


def _broken_pictures(assignment: Assignment) -> Iterator[str]:
    """Grading leaves out a picture that raises, since a student's answers may be to blame."""
    for picture in dict.fromkeys(each.picture for each in assignment.exercises if each.picture):
        place = f"{picture.__code__.co_filename}:{picture.__code__.co_firstlineno}"
        try:
            plot = picture(assignment.solution, assignment.solution)
            points = {each.style: np.column_stack([each.x, each.y]) for each in plot.series}
        except Exception as error:
            yield locate_error(error, assignment.folder, place)
        else:
            if "yours" not in points:
                yield f'{place}: a picture needs a series in the style "yours".'
