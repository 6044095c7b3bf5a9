"""A check means the same under pytest, in a handout and in grading, whoever was graded before."""

import pickle
from types import ModuleType

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from autograder.course.fixtures import across_the_boundary
from autograder.course.reader import read_assignment
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.publish.checks_folder import rehearse_in_public
from autograder.publish.shipped.runner import run_check
from autograder.runs.grader import Grader
from autograder.values import is_close
from tests.values.strategies import LIBRARIES, values
from tests.writing import write_assignment

ECHO = "def echo(n, value):\n    return value"
COMPARISON = """
    import pickle
    value = pickle.loads({!r})
    answer = student.echo({}, value)
    assert type(answer) is type(value)
    assert_close(answer, value)"""


def passes(run, *arguments):
    try:
        run(*arguments)
    except Exception:
        return False
    return True


@settings(max_examples=2, phases=[Phase.generate])  # shrinking would take minutes
@given(pairs=st.lists(st.tuples(values, values), min_size=60, max_size=60))
def test_a_check_gives_one_verdict_on_values_of_every_type(tmp_path_factory, pairs):
    checks = [("echo", COMPARISON.format(pickle.dumps(v), n)) for n, (v, _) in enumerate(pairs)]
    root = tmp_path_factory.mktemp("everywhere")
    assignment = read_assignment(
        write_assignment(root, ECHO, checks, {"echo": ""}, LIBRARIES, "public")
    )
    rehearsed = rehearse_in_public(assignment)
    others = f"import pickle\nOTHERS = pickle.loads({pickle.dumps([o for _, o in pairs])!r})\n"
    with Grader(assignment, record_cases(assignment)) as grader:
        for source, answers in [
            (ECHO, [value for value, _ in pairs]),
            (others + ECHO.replace("return value", "return OTHERS[n]"), [o for _, o in pairs]),
        ]:
            exec(source, vars(module := ModuleType("toy")))
            result = grader.grade(Submission("s001", {"toy.py": source.encode()}))
            assert result.status == "graded", result.message
            in_grading = [not each.failure for each in result.exercises[0].checks[: len(pairs)]]
            at_home = [
                run_check(c.test, vars(module), rehearsed).state == "passed"
                for c in assignment.checks
            ]
            assert in_grading == at_home
            assert in_grading == [is_close(a, v) for a, (v, _) in zip(answers, pairs, strict=True)]
    for check in assignment.checks:
        assert passes(across_the_boundary(check.test, assignment, check), None)


COURSE = """
def scale(w):
    return lambda x: w * x

def descend(gradient, w, steps):
    for _ in range(steps):
        w = w - gradient(w)
    return w

class Mean:
    def __init__(self):
        self.seen = []

    def add(self, x):
        self.seen.append(x)
        return sum(self.seen) / len(self.seen)

def halve(w):
    return descend(scale(0.5), w, 1)
"""
CHECKS = """
    @check("scale")
    @settings(max_examples=5)
    @given(w=st.integers(2, 9))
    def test_scale(student, w):
        "T."
        assert_close(student.scale(w)(3), 3 * w)

    @check("descend")
    @given(steps=st.integers(1, 3))
    def test_calls(student, steps):
        "T."
        calls = []
        w = student.descend(lambda w: calls.append(w) or 0, 1.0, steps)
        assert len(calls) <= steps, "The gradient is called too often."
        assert len(calls) >= steps, "The gradient is called too seldom."
        assert_close(w, 1)

    @check("Mean")
    @settings(max_examples=5)
    @given(x=st.integers(1, 9))
    def test_mean(student, x):
        "T."
        mean = student.Mean()
        mean.add(x)
        assert_close(mean.add(3 * x), 2 * x)

    @check("halve")
    def test_halve(student):
        "T."
        assert_close(student.halve(4.0), 2)
"""
SLIPS = [
    ("w * x", "0"),
    ("w * x", "w + x"),
    ("range(steps)", "range(steps + 1)"),
    ("range(steps)", "range(steps - 1)"),
    ("w - gradient(w)", "w + gradient(w)"),
    ("self.seen = []", "self.seen = [0]"),
    ("len(self.seen)", "len(self.sen)"),
    ("w, 1)", "w, 2)"),
]


def submission(slips):
    source = COURSE
    for slip in slips:
        source = source.replace(*slip)
    return Submission("s001", {"toy.py": source.encode()})


@pytest.fixture(scope="module")
def new_grader(tmp_path_factory):
    exercises = dict.fromkeys(["scale", "descend", "Mean", "halve"], "")
    folder = write_assignment(tmp_path_factory.mktemp("class"), COURSE, CHECKS, exercises)
    assignment = read_assignment(folder)
    cases = record_cases(assignment)
    return lambda: Grader(assignment, cases)


@pytest.fixture(scope="module")
def alone(new_grader):
    """A class, each of whom was the only one that their grader ever met."""
    results = []
    for slips in [[], *([slip] for slip in SLIPS), SLIPS[::2], SLIPS[1::2]]:
        with new_grader() as grader:
            results.append((submission(slips), grader.grade(submission(slips))))
    return results


@settings(max_examples=5)
@given(data=st.data())
def test_results_are_the_same_alone_and_after_any_classmates(new_grader, alone, data):
    with new_grader() as grader:
        for each, result in data.draw(st.permutations(alone * 2)):
            assert grader.grade(each) == result


def test_every_failure_is_explained(alone):
    causes = [each.cause for _, result in alone for each in result.exercises if each.cause]
    assert causes
    assert not [cause for cause in causes if "couldn't explain" in cause.heading]


def test_too_often_and_too_seldom_are_told_apart(alone):
    often, seldom = (alone[n][1].exercises[1] for n in (3, 4))
    assert "too often" in often.checks[0].failure.message
    assert "too seldom" in seldom.checks[0].failure.message
    assert often.group != seldom.group
