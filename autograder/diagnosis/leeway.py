"""Which answers a check leaves free, as when it asks only that they be finite.

Right functions differ there, so such an answer is no evidence, even in a check that has failed.
"""

from typing import Any

from autograder.course.assignment import Assignment, Check
from autograder.grading.rehearsal import fresh, perform, recall, rehearse
from autograder.sandbox.messages import encode


def free_calls(assignment: Assignment, check: Check) -> frozenset[int]:
    """Among its calls of its exercise, those in which a check accepts quite another number."""
    if hasattr(check.test, "hypothesis"):
        return frozenset()  # its cases aren't at hand; they are all treated alike
    [scene] = rehearse(assignment, check, encode([{}])).scenes
    steps = scene.student_steps

    def accepts_another(changed: int) -> bool:
        answers = iter(enumerate(steps))

        def student(*_: Any) -> Any:
            position, step = next(answers)
            return step.answer * 3 + 1 if position == changed else fresh(step.answer)

        try:
            perform(check, scene.case, student, recall(scene.solution_steps, assignment))
        except Exception:
            return False
        return True

    own = [position for position, step in enumerate(steps) if step.function == check.exercise]
    return frozenset(n for n, position in enumerate(own) if accepts_another(position))
