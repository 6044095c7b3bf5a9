import logging
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from textwrap import dedent

import pytest
from msgspec import structs

from autograder.course.reader import read_assignment
from autograder.course.variants import with_body, with_functions
from autograder.diagnosis.repair.repairer import Repairer
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader

SOLUTION = '''
import numpy as np


def position(x, seq):
    """The first place in the sorted list at which x can go."""
    for i in range(len(seq)):
        if x <= seq[i]:
            return i
    return len(seq)


def distinct(items):
    """The first of each value, in order."""
    return list(dict.fromkeys(items))


def error(X, y, w, scale=1.0):
    """The mean squared error, times the scale."""
    return scale * np.mean((X @ w - y) ** 2)


def descend(slope, start, steps):
    """Steps of half the slope."""
    for _ in range(steps):
        start = start - slope(start) / 2
    return start


def halves(n):
    """Any two lists that share out range(n), and differ in size by at most 1."""
    return list(range(n // 2)), list(range(n // 2, n))


def fit(x, w, steps, rate):
    """Return `(w, loss)`, after steps towards the mean of x."""
    for _ in range(steps):
        w = w - rate * np.mean(w - x)
    loss = np.mean((x - w) ** 2)
    return w, loss


def ends(x):
    """The least and the largest value."""
    return {"low": x.min(), "high": x.max()}


class Centre:
    """Takes off a multiple of the mean."""

    def __init__(self, share):
        self.share = share

    def fit(self, x):
        """Returns itself."""
        self.mean = np.mean(x)
        return self

    def apply(self, x):
        """The shifted values."""
        return x - self.share * self.mean


LOSSES = np.array([4.0, 2.0, 3.0])
best = int(np.argmin(LOSSES))
'''
HEADER = """
import numpy as np
from hypothesis import given, settings, strategies as st
from autograder import assert_close, check
from autograder.strategies import numbers, sizes
"""
PUBLIC = {
    "position": "assert_close(student.position(2, [1, 3]), 1)",
    "distinct": "assert_close(student.distinct([4, 4, 2]), [4, 2])",
    "error": "assert_close(student.error(np.eye(2), np.ones(2), np.zeros(2), 3.0), 3)",
    "descend": "assert_close(student.descend(lambda x: x, 8.0, 2), 2)",
    "halves": "assert [len(part) for part in student.halves(4)] == [2, 2]",
    "fit": "assert_close(student.fit(np.array([1.0, 3.0]), 0.0, 1, 0.5), (1, 2))",
    "ends": "assert_close(student.ends(np.array([1.0, 3.0])), {'low': 1, 'high': 3})",
    "Centre.fit": "assert_close(student.Centre(1).fit(np.array([1.0, 3.0])).mean, 2)",
    "Centre.apply": "assert_close(student.Centre(1).fit(np.ones(2)).apply(np.ones(2)), [0, 0])",
    "best": "assert student.best in (1, 2)",
}
HIDDEN = """
few = settings(max_examples=40)

@st.composite
def problems(draw):
    n, d = draw(sizes(1, 9)), draw(sizes(2, 4))
    return draw(numbers(n, d)), draw(numbers(n)), draw(numbers(d))

@check("position")
@few
@given(x=st.integers(-5, 5), seq=st.lists(st.integers(-4, 4), max_size=5).map(sorted))
def test_position(student, solution, x, seq):
    "It is right."
    assert_close(student.position(x, seq), solution.position(x, seq))

@check("distinct")
@few
@given(items=st.lists(st.integers(70, 76), max_size=6))
def test_distinct(student, solution, items):
    "It is right."
    assert_close(student.distinct(items), solution.distinct(items))

@check("error")
@few
@given(problem=problems(), scale=st.sampled_from([(), (2.0,), (0.3,)]))
def test_error(student, solution, problem, scale):
    "It is right."
    assert_close(student.error(*problem, *scale), solution.error(*problem, *scale))

@check("descend")
@settings(max_examples=12)
@given(bottom=numbers(), start=numbers(), steps=sizes(0, 4))
def test_descend(student, solution, bottom, start, steps):
    "It is right."
    def slope(x):
        return x - bottom
    assert_close(student.descend(slope, start, steps), solution.descend(slope, start, steps))

@check("halves")
@given(n=st.integers(2, 12))
def test_halves(student, n):
    "It is right."
    first, second = student.halves(n)
    assert sorted([*first, *second]) == list(range(n)) and abs(len(first) - len(second)) < 2

@check("fit")
@few
@given(problem=problems(), w=numbers(), steps=sizes(0, 4), rate=st.sampled_from([0.1, 0.3]))
def test_weight_and_loss(student, solution, problem, w, steps, rate):
    "It is right."
    arguments = problem[1], w, steps, rate
    assert_close(student.fit(*arguments), solution.fit(*arguments))

@check("ends")
@settings(max_examples=10)
@given(x=numbers(3))
def test_ends(student, solution, x):
    "It is right."
    assert_close(student.ends(x), solution.ends(x))

@check("Centre.fit")
@settings(max_examples=10)
@given(x=numbers(3))
def test_fit(student, x):
    "It is right."
    assert_close(student.Centre(2).fit(x).mean, x.mean())

@check("Centre.apply")
@settings(max_examples=15)
@given(x=numbers(3), share=st.sampled_from([2, 0.5, 3]))
def test_apply(student, x, share):
    "It is right."
    assert_close(student.Centre(share).fit(x).apply(x + 1), x + 1 - share * x.mean())

@check("best")
def test_best(student):
    "It is right."
    assert student.best == 1
"""


@pytest.fixture(autouse=True)
def no_fault_of_the_diagnoser(caplog):
    yield
    assert [e.exc_text for e in caplog.get_records("call") if e.levelno >= logging.ERROR] == []


@pytest.fixture(scope="package")
def sampler(tmp_path_factory):
    """An assignment with an exercise of every kind, and no listed mistakes."""
    folder = tmp_path_factory.mktemp("course") / "sampler"
    folder.mkdir()
    outline, public = 'title = "Sampler"\nseed = 1\n', HEADER
    for number, (name, line) in enumerate(PUBLIC.items()):
        outline += f'[[exercise]]\nname = "{name}"\ntitle = "T"\npoints = 2\n'
        outline += "many_answers = true\n" * (name == "halves")
        public += f'@check("{name}")\ndef test_{number}(student):\n    "It is right."\n    {line}\n'
    files = {"assignment.toml": outline, "sampler.py": SOLUTION, "public_checks.py": public}
    for name, text in (files | {"hidden_checks.py": HEADER + HIDDEN}).items():
        (folder / name).write_text(text, encoding="utf-8")
    return read_assignment(folder)


class Tutor:
    """Grades and repairs the solution with other code for some exercises."""

    def __init__(self, grader):
        self.grader, self.assignment = grader, grader.assignment
        self.repairer = Repairer(grader.examiner)

    def module(self, below="", **bodies):
        source = self.assignment.source
        bodies = {name.replace("__", "."): dedent(body).strip() for name, body in bodies.items()}
        sources = {name: with_body(source, name, body) for name, body in bodies.items()}
        return f"{with_functions(source, sources)}\n{dedent(below)}"

    def graded(self, module, exercise, *, repair=False, file=None):
        files = {file or self.assignment.main_file: module.encode()}
        result = self.grader.grade(Submission("s001", files))
        result = self.repairer.repaired(files, result) if repair else result
        return next(each for each in result.exercises if each.name == exercise)

    def __call__(self, exercise, body, below="", *, repair=False):
        return self.graded(self.module(below, **{exercise: body}), exercise, repair=repair)


@pytest.fixture(scope="package")
def tutors(sampler):
    """For the sampler with some mistakes listed, or some other settings."""
    with ExitStack() as stack:
        cases = record_cases(sampler)

        @cache
        def tutor(*listed, **settings):
            exercises = tuple(
                replace(each, mistakes=tuple(m for m in listed if m.exercise == each.name))
                for each in sampler.exercises
            )
            outline = structs.replace(sampler.outline, **settings)
            assignment = replace(sampler, exercises=exercises, outline=outline)
            return Tutor(stack.enter_context(Grader(assignment, cases)))

        yield tutor


@pytest.fixture(scope="package")
def tutor(tutors):
    return tutors()
