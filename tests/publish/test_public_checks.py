"""The handout as a student uses it, where this package can't be imported."""

import re
from functools import partial

import pytest

from autograder.course.reader import read_assignment
from autograder.course.variants import stub_module, with_mistake
from tests.writing import rewritten


@pytest.fixture
def as_student(run, student_environment):
    return partial(run, env=student_environment)


@pytest.fixture
def failures(at_home):
    """What the handout says of each exercise that fails a public check."""

    def failures(assignment, module, *exercises):
        reports = at_home(assignment, module, *exercises)
        return {name: repr(each) for name, each in reports.items() if each.state != "passed"}

    return failures


def test_pytest_passes_the_solution_from_any_folder(shop, hand_out, as_student, tmp_path):
    folder = hand_out(shop)
    assert "6 not started" in as_student("pytest", cwd=folder).stdout
    reused = shop.source.replace('"autumn"\n', '"autumn"\ndearest = 0\nprint(1 / dearest)\n')
    hand_out(shop, reused, sales=shop.sources["sales.py"])
    done = as_student("pytest", folder, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert re.findall(r"(?m)^(\S+) +1/1  passed$", done.stdout) == shop.names
    assert "of shop.py raised ZeroDivisionError" in done.stdout


def test_right_code_in_any_style_passes(assignment, failures):
    for name, module in assignment.alternatives.items():
        assert failures(assignment, module) == {}, name


def test_an_untouched_stub_is_not_started(assignment, failures):
    assert failures(assignment, stub_module(assignment)) == {
        name: f"`{name}` is not started." for name in assignment.names
    }


def test_students_see_the_verdict_that_the_grader_reaches(assignment, grade, failures):
    for exercise in assignment.exercises:
        for mistake in exercise.mistakes[:1]:
            module = with_mistake(assignment.source, mistake)
            result = grade(module, assignment.name, public_only=True, only=[exercise.name])
            passes = exercise.name not in failures(assignment, module, exercise.name)
            assert passes == (result.exercises[0].failure is None), mistake.name


def test_pytest_explains_without_a_traceback_and_ends_with_the_scores(linear, hand_out, as_student):
    module = rewritten(
        linear, train_loss="return np.sum((X @ w - y) ** 2)", fit_sgd="raise NotImplementedError"
    )
    folder = hand_out(linear, module)
    done = as_student("pytest", cwd=folder)
    assert done.returncode == 1
    assert "    w = [1, 0.57]\nexpected: 0.38096667\nyours:    1.1429\n" in done.stdout
    assert "Hint: You add up the squared errors" in done.stdout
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
        ("X @ w", ["Is a `return` missing?", "w = [1, 0.57]\nand gave None"]),
        (
            "return w @ X",
            ["It raised ValueError", "In predict, at line", "X is an array of shape (3, 2)"],
        ),
        ("raise SystemExit", ["It raised SystemExit"]),
        ("raise NotImplementedError\nreturn X @ w", ["A `raise` stands above your code"]),
        ("return X.sum(axis=1) + 7", ["Hint: `predict` never uses its argument `w`."]),
    ],
)
def test_each_kind_of_fault_is_explained(linear, body, words, failures):
    message = failures(linear, rewritten(linear, predict=body))["predict"]
    assert all(word in message for word in words), message


def test_a_function_that_waits_for_another_says_so(linear, failures):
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
