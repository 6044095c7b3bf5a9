"""The handout as a student uses it, where this package can't be imported."""

import re
from functools import cache, partial

import pytest

from autograder.course.reader import read_assignment
from autograder.course.variants import stub_module, with_body, with_functions, with_mistake
from autograder.publish.checks_folder import rehearse_in_public
from autograder.publish.shipped.rehearsed import Rehearsed
from autograder.publish.shipped.runner import Failed, run_check


@pytest.fixture
def as_student(run, student_environment):
    return partial(run, env=student_environment)


def rewritten(assignment, **bodies):
    functions = {name: with_body(assignment.source, name, body) for name, body in bodies.items()}
    return with_functions(assignment.source, functions)


@cache
def rehearse_once(assignment):
    return Rehearsed.loads(rehearse_in_public(assignment).dumps())


def failures(assignment, module):
    """What the handout says of each exercise that fails a public check."""
    namespace, found, rehearsed = {}, {}, rehearse_once(assignment)
    exec(module, namespace)
    for check in (check for check in assignment.checks if check.public):
        try:
            run_check(check.test, namespace, rehearsed)
        except Failed as failure:
            found.setdefault(check.exercise, str(failure))
    return found


def test_pytest_passes_the_solution(assignment, hand_out, as_student):
    done = as_student("pytest", cwd=hand_out(assignment, assignment.source))
    assert done.returncode == 0, done.stdout
    assert set(re.findall(r"(?m)^(\w+) +(\d+)/\2  passed$", done.stdout)) == {
        (each.name, str(sum(check.public for check in each.checks)))
        for each in assignment.exercises
    }


def test_right_code_in_any_style_passes(assignment):
    for name, module in assignment.alternatives.items():
        assert failures(assignment, module) == {}, name


def test_an_untouched_stub_is_not_started(assignment):
    assert failures(assignment, stub_module(assignment)) == {
        name: f"`{name}` is not started." for name in assignment.names
    }


def test_students_see_the_verdict_that_the_grader_reaches(assignment, grade):
    for exercise in assignment.exercises:
        for mistake in exercise.mistakes[:2]:
            module = with_mistake(assignment.source, mistake)
            result = grade(module, assignment.name, public_only=True, only=[exercise.name])
            passes = exercise.name not in failures(assignment, module)
            assert passes == (result.exercises[0].failure is None), mistake.name


def test_pytest_explains_without_a_traceback_and_ends_with_the_scores(linear, hand_out, as_student):
    module = rewritten(
        linear, train_loss="return np.sum((X @ w - y) ** 2)", fit_sgd="raise NotImplementedError"
    )
    folder = hand_out(linear, module)
    done = as_student("pytest", cwd=folder)
    assert done.returncode == 1
    assert "    w = [1, 0.57]\nexpected: 0.38096667\nyours:    1.1429\n" in done.stdout
    assert "NotImplementedError" not in done.stdout and "runner.py" not in done.stdout
    scores = done.stdout.partition("your score")[2]
    assert re.search(r"train_loss +0/\d  failed", scores)
    assert re.search(r"fit_sgd +0/\d  not started", scores)
    assert as_student("pytest", "-k", "add_bias", cwd=folder).returncode == 0


def test_pytest_points_at_a_syntax_error(linear, hand_out, as_student):
    done = as_student("pytest", cwd=hand_out(linear, "import math\ndef predict(:\n"))
    assert done.returncode == 1
    assert "can't load linear_regression.py" in done.stdout and "line 2" in done.stdout


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return (X @ w)[:, None]", ["values are right", "should have shape (3,)"]),
        ("X *= w\nreturn X.sum(axis=1)", ["values are right", "changed the caller's `X`"]),
        ("X @ w", ["Is a `return` missing?", "w = [1, 0.57]"]),
        ("return w @ X", ["It raised ValueError", "In predict, at line", "w = [1, 0.57]"]),
        ("raise SystemExit", ["It raised SystemExit"]),
    ],
)
def test_each_kind_of_fault_is_explained(linear, body, words):
    message = failures(linear, rewritten(linear, predict=body))["predict"]
    assert all(word in message for word in words), message


def test_a_function_that_waits_for_another_says_so(linear):
    found = failures(linear, rewritten(linear, predict="raise NotImplementedError"))
    assert found["train_loss"] == "This needs `predict`, which is not started."


def test_otter_check_runs_the_same_checks(linear, hand_out, as_student):
    module = rewritten(linear, gradient_descent="return w0", fit_sgd="raise NotImplementedError")
    output = as_student(
        "otter", "check", "linear_regression.py", cwd=hand_out(linear, module)
    ).stdout
    assert "train_loss results: All test cases passed!" in output
    assert "`fit_sgd` is not started." in output
    assert "expected: [-2, 6]" in output
    assert not re.search(r"<\w", output), "a notebook would take this for a tag"


def test_public_checks_may_draw_their_cases(clamping, hand_out, as_student):
    (clamping / "public_checks.py").write_text(
        "from hypothesis import given\n"
        "from autograder import check\n"
        "from autograder.strategies import numbers\n"
        '@check("clamp")\n'
        "@given(x=numbers(2))\n"
        "def test_range(student, x):\n"
        '    """Nothing is negative."""\n'
        '    assert student.clamp(x).min() >= 0, "A value is negative."\n'
    )
    assignment = read_assignment(clamping)
    right = hand_out(assignment, "def clamp(x): return [min(max(v, 0), 1) for v in x]")
    assert as_student("pytest", cwd=right).returncode == 0
    output = as_student("pytest", cwd=hand_out(assignment, "def clamp(x): return x")).stdout
    assert "A value is negative.\nclamp was called with\n    x = [" in output
