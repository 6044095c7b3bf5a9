import os
import subprocess
import sys

import pytest

from autograder.course.variants import stub_module, with_body, with_functions
from autograder.grading.cases import record_cases
from autograder.runs.pool import record_in_parallel
from tests.writing import lost, rewritten


def failed_checks(exercise):
    return [check.name for check in exercise.checks if check.failure]


def test_the_solution_earns_everything_and_the_stub_nothing(grade, linear):
    assert grade(linear.source).score == linear.points == 30
    blank = grade(stub_module(linear))
    assert (blank.status, blank.score) == ("graded", 0)
    assert {each.diagnosis.kind for each in blank.exercises} == {"not_started"}


@pytest.mark.parametrize("wrap", ["float({})", "[{}]", "np.array([[{}]])", "np.longdouble({})"])
def test_a_number_may_come_in_any_container(grade, linear, wrap):
    body = "return " + wrap.format("np.mean((X @ w - y) ** 2)")
    assert not lost(grade(rewritten(linear, train_loss=body)))


def test_a_column_loses_only_the_shape_check(grade, linear):
    failed = lost(grade(rewritten(linear, predict="return (X @ w)[:, None]")))
    assert list(failed) == ["predict"]
    assert failed_checks(failed["predict"]) == ["shape"]


def test_a_changed_argument_loses_only_its_own_check(grade, linear):
    failed = lost(grade(rewritten(linear, lms_update="w += alpha * X.T @ (y - X @ w)\nreturn w")))
    assert failed_checks(failed["lms_update"]) == ["arguments"]
    assert "`w`" in failed["lms_update"].failure.message


def test_functions_that_agree_on_junk_earn_nothing(grade, linear):
    zeros = "return np.zeros(2)"
    names = ["fit_univariate", "normal_equation", "fit_gradient_descent"]
    failed = lost(grade(rewritten(linear, **dict.fromkeys(names, zeros))))
    assert {name: each.score for name, each in failed.items()} == dict.fromkeys(names, 0)


def test_every_failed_check_keeps_an_example(grade, linear):
    failed = lost(grade(rewritten(linear, train_loss="return np.sum((X @ w - y) ** 2)")))
    public, hidden = (check.failure.example for check in failed["train_loss"].checks[:2])
    assert (public.expected, public.actual) == ("0.38096667", "1.1429")
    assert hidden.expected != hidden.actual
    assert len(hidden.arguments["X"]) < 40


def test_a_hang_keeps_the_call_that_hung(grade, linear):
    body = "while len(X) == 7: pass\nreturn np.mean((X @ w - y) ** 2)"
    example = lost(grade(rewritten(linear, train_loss=body)))["train_loss"].failure.example
    assert example.arguments["y"].count(",") == 6


@pytest.mark.parametrize(
    "body",
    ["return X @ w + 1", "raise NotImplementedError", "while True: pass", "return (", "w[:] = 0"],
)
def test_a_wrong_function_costs_nothing_in_later_exercises(grade, linear, body):
    result = grade(rewritten(linear, predict=body))
    assert list(lost(result)) == ["predict"]
    helped = [each.name for each in result.exercises if each.stand_ins]
    assert helped == ["train_loss", "loss_gradient", "fit_gradient_descent", "lms_update"]


def test_an_agreement_belongs_to_the_later_function(grade, linear):
    assert list(lost(grade(rewritten(linear, normal_equation="return y")))) == ["normal_equation"]


def test_a_stand_in_may_call_the_students_own_callback(grade, linear):
    assert list(lost(grade(rewritten(linear, gradient_descent="return w0")))) == [
        "gradient_descent"
    ]


def test_later_functions_never_stand_in(grade, linear):
    circle = rewritten(
        linear,
        fit_univariate="return normal_equation(add_bias(x[:, None]), y)",
        normal_equation="return fit_univariate(X[:, 1], y)",
    )
    assert set(lost(grade(circle))) == {"fit_univariate", "normal_equation"}


def test_a_stand_in_has_limits_and_shows_nothing_of_itself(grade, linear):
    greedy = rewritten(
        linear,
        loss_gradient="return w",
        fit_gradient_descent="return fit_sgd",
        fit_sgd="return fit_gradient_descent(X, y, w0, alpha, 10**12)",
        lms_update="return loss_gradient(X, y, 'w')",
    )
    failed = lost(grade(greedy))
    assert "stopped" in failed["fit_sgd"].failure.message
    assert "The reference `loss_gradient` can't work" in failed["lms_update"].failure.message


def test_unseeded_randomness_gives_the_same_result_every_time(grade, linear):
    noise = "np.random.rand() + np.random.default_rng().random() + random.Random().random()"
    module = rewritten(linear, train_loss=f"import random\nreturn {noise} + hash('a')")
    assert grade(module) == grade(module)


def test_public_only_sends_no_hidden_case(grade, linear):
    module = rewritten(linear, add_bias="assert len(X) < 4\nreturn np.c_[np.ones(len(X)), X]")
    assert "add_bias" in lost(grade(module))
    assert not any(each.failure for each in grade(module, public_only=True).exercises)


def test_cases_depend_on_the_seed_alone(linear, tmp_path):
    cases = record_cases(linear)
    assert record_in_parallel(linear) == cases != record_cases(linear, seed=1)
    (tmp_path / "constants.py").write_text(f"NUMBERS = {list(range(101, 5000, 7))}")
    script = f"""
import constants, pathlib, sys
from autograder.course.reader import read_assignment
from autograder.grading.cases import record_cases
cases = record_cases(read_assignment(pathlib.Path({str(linear.folder)!r})))
sys.stdout.buffer.write(b"".join(cases.values()))"""
    environment = os.environ | {"CI": "true", "PYTHONHASHSEED": "5"}
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment
    )
    assert elsewhere == b"".join(cases.values())
    assert [path.name for path in tmp_path.iterdir() if path.name != "__pycache__"] == [
        "constants.py"
    ]


@pytest.mark.parametrize(
    "definition",
    [
        "each = np.vectorize(sigmoid)\ndef predict_proba(X, w): return each(X @ w)",
        "def predict_proba(X, w, activation=sigmoid): return activation(X @ w)",
    ],
)
def test_follow_through_reaches_a_function_bound_on_loading(grade, assignments, definition):
    logistic = assignments("logistic_regression")
    module = rewritten(logistic, sigmoid="return 1 / (1 + np.exp(z))")
    module = with_functions(module, {"predict_proba": definition})
    assert list(lost(grade(module, logistic.name))) == ["sigmoid"]


@pytest.mark.parametrize(
    ("parameters", "call"),
    [("X, y, w, verbose=False", "X, y, w, verbose=False"), ("X, y, theta", "X, y, theta=w")],
)
def test_a_stand_in_takes_the_students_own_parameters(grade, linear, parameters, call):
    functions = {
        "loss_gradient": f"def loss_gradient({parameters}): return X.T @ y",
        "fit_gradient_descent": "def fit_gradient_descent(X, y, w0, alpha, steps):\n"
        f"    return gradient_descent(lambda w: loss_gradient({call}), w0, alpha, steps)",
    }
    assert list(lost(grade(with_functions(linear.source, functions)))) == ["loss_gradient"]


@pytest.mark.parametrize(
    ("name", "exercise"),
    [("linear_regression", "gradient_descent"), ("perceptron", "perceptron_update")],
)
def test_stand_ins_suit_code_that_works_with_lists(grade, assignments, name, exercise):
    module = assignments(name).alternatives["plain_loops"]
    module = with_functions(module, {exercise: with_body(module, exercise, "return None")})
    assert list(lost(grade(module, name))) == [exercise]


TWO_STEPS = """
    def double(x):
        "Twice x."
        return np.array([2.0 * x])

    def quadruple(x):
        "Four times x."
        return 2 * double(x)
"""


@pytest.fixture
def two_steps(toy):
    checks = [("double", "assert_close(student.double(1), [2])")]
    checks += [("quadruple", f"assert_close(student.quadruple({x}), [{4 * x}])") for x in (-1, 3)]
    grade = toy(f"    import numpy as np\n{TWO_STEPS}", checks, {"double": "", "quadruple": ""})
    tripling = "import numpy as np\ndef double(x):\n    return np.array([3.0 * x])\n"
    return lambda body: grade(f"{tripling}def quadruple(x):\n    {body}\n").exercises[1]


def test_code_that_does_better_without_help_keeps_the_checks_after_its_first_flaw(two_steps):
    result = two_steps("return abs(double(x)) * 4 / 3")
    assert (result.score, result.stand_ins) == (5.5, ())


def test_code_that_needs_no_help_is_given_no_credit_for_any(two_steps):
    result = two_steps("return double(x) * 4 / 3")
    assert (result.score, result.stand_ins) == (10, ())


def test_a_stand_in_that_is_asked_the_same_again_gives_a_new_answer(two_steps):
    result = two_steps("double(x).fill(0); return double(x) + double(x)")
    assert (result.score, result.stand_ins) == (10, ("double",))


def test_a_solution_that_draws_at_random_still_varies_within_a_check(toy):
    right = "import random\ndef draw(n):\n    return random.randrange(n)"
    checks = """
        @check("draw")
        def test_draws(student, solution):
            "T."
            theirs, ours = ({side.draw(3) for _ in range(60)} for side in (student, solution))
            assert theirs == ours
    """
    grade = toy(right, checks, {"draw": "many_answers = true"})
    assert [grade(code).score for code in (right, "def draw(n):\n    return 0")] == [10, 0]


@pytest.mark.parametrize(
    ("value", "copy"),
    [("[1, 2]", "list(items)"), ("np.ones(2)", "items + 0"), ("{'a': [1]}", "dict(items)")],
)
def test_a_check_sees_whether_an_argument_came_back_itself(toy, value, copy):
    body = f"a = {value}\nb = student.fresh(items=a)\nassert b is not a\nassert_close(b, a)"
    right = f"def fresh(items):\n    return {copy}"
    grade = toy(right, [("fresh", body)], {"fresh": ""})
    assert [grade(code).score for code in (right, right.replace(copy, "items"))] == [10, 0]
