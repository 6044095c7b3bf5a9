from contextlib import ExitStack
from dataclasses import replace
from functools import cache

import pytest

from autograder.course.variants import with_body, with_functions
from autograder.diagnosis import Diagnoser
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader


@pytest.fixture(autouse=True)
def loud_diagnoser(monkeypatch):
    """The diagnoser hides its own faults from the grader, but must not from the tests."""
    find, faults = Diagnoser._find, []

    def noting(*args):
        try:
            return find(*args)
        except Exception as fault:
            faults.append(fault)
            raise

    monkeypatch.setattr(Diagnoser, "_find", noting)
    yield
    assert not faults


@pytest.fixture(scope="package")
def result_of(assignments):
    """The result of one exercise with this body, where only the given mistakes are listed."""
    with ExitStack() as stack:
        cases = cache(lambda name: record_cases(assignments(name)))

        @cache
        def grader(name, listed):
            exercises = tuple(
                replace(each, mistakes=tuple(m for m in listed if m.exercise == each.name))
                for each in assignments(name).exercises
            )
            assignment = replace(assignments(name), exercises=exercises)
            return stack.enter_context(Grader(assignment, cases(name)))

        def result_of(name, exercise, body, *listed):
            source = assignments(name).source
            module = with_functions(source, {exercise: with_body(source, exercise, body)})
            submission = Submission("s001", {f"{name}.py": module.encode()})
            [result] = grader(name, listed).grade(submission, only=[exercise]).exercises
            return result

        yield result_of
