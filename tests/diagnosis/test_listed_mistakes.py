import ctypes

import pytest

from autograder.course.assignment import Mistake
from autograder.course.locations import bundled_course
from autograder.course.variants import with_mistake

BUNDLED = sorted(path.parent.name for path in bundled_course().glob("*/mistakes.py"))
LINEAR = "linear_regression"

SUM = Mistake(
    "sum", "train_loss", "A sum.", "def train_loss(X, y, w): return np.sum((X @ w - y) ** 2)"
)
ABSOLUTE = Mistake(
    "abs", "train_loss", "No squares.", "def train_loss(X, y, w): return np.abs(X @ w - y).mean()"
)
STALE = Mistake(
    "stale",
    "fit_gradient_descent",
    "A stale gradient.",
    "def fit_gradient_descent(X, y, w0, alpha, steps):\n"
    "    return w0 - steps * alpha * loss_gradient(X, y, w0)",
)
NO_INPUTS = Mistake(
    "no_inputs",
    "loss_gradient",
    "No inputs.",
    "def loss_gradient(X, y, w): return np.full(len(w), 2 * np.mean(X @ w - y))",
)
ENDLESS = Mistake("endless", "train_loss", "No end.", "def train_loss(X, y, w):\n  while 1: pass")
GROWING = Mistake(
    "growing", "train_loss", "Grows.", "def train_loss(X, y, w):\n  while 1: y = np.append(y, y)"
)
FITTED = Mistake(
    "fitted", "fit_univariate", "Backwards.", "def fit_univariate(x, y): return np.polyfit(x, y, 1)"
)
LISTED = FITTED, GROWING, ENDLESS, SUM, ABSOLUTE, STALE, NO_INPUTS


@pytest.mark.parametrize("name", BUNDLED)
def test_every_listed_mistake_gets_its_own_message(assignments, grade, name):
    assignment, found, wanted = assignments(name), {}, {}
    for exercise in assignment.exercises:
        for mistake in exercise.mistakes:
            module = with_mistake(assignment.source, mistake)
            diagnosis = grade(module, name, only=[exercise.name]).exercises[0].diagnosis
            start = diagnosis and diagnosis.message[: len(mistake.message)]
            found[mistake.name] = diagnosis and diagnosis.kind, start
            wanted[mistake.name] = f"mistake:{mistake.name}", mistake.message
    assert found == wanted


def test_a_mistake_is_known_in_another_style_and_past_listed_ones_that_never_end(result_of):
    body = "return [sum((t - sum(a * b for a, b in zip(x, w))) ** 2 for x, t in zip(X, y))]"
    assert result_of(LINEAR, "train_loss", body, *LISTED).diagnosis.message == "A sum."


def test_a_mistake_that_fits_only_most_cases_is_not_claimed(result_of):
    body = "return np.sum((X @ w - y) ** 2) * (1 + (len(y) > 20))"
    diagnosis = result_of(LINEAR, "train_loss", body, *LISTED).diagnosis
    assert diagnosis.kind == "when:`X` has more than one row"


@pytest.mark.parametrize(
    ("exercise", "body", "words"),
    [
        ("train_loss", "return np.abs(X @ w - y).sum()", ["No squares.", "number of rows of `X`"]),
        ("train_loss", "y -= X @ w\nreturn y @ y", ["A sum.", "changed the caller's `y`"]),
        (
            "fit_gradient_descent",
            "return w0 + steps * alpha * loss_gradient(X, y, w0)",
            ["A stale gradient.", "`alpha` were given the opposite sign"],
        ),
        (
            "fit_gradient_descent",
            "for _ in range(steps): w0 = w0 - 2 * alpha * np.mean(X @ w0 - y)\nreturn w0",
            ["the job of `loss_gradient`", "No inputs."],
        ),
    ],
)
def test_a_mistake_is_found_beside_another_fault_or_inside_a_later_exercise(
    result_of, exercise, body, words
):
    message = result_of(LINEAR, exercise, body, *LISTED).diagnosis.message
    assert [each for each in words if each not in message] == []


def test_a_harmless_guard_does_not_hide_a_mistake(result_of):
    body = (
        "h = predict_proba(X, w)\n"
        "return -np.sum(y * np.log(h + 1e-5) + (1 - y) * np.log(1 - h + 1e-5))"
    )
    diagnosis = result_of("logistic_regression", "cross_entropy", body).diagnosis
    assert diagnosis.kind == "factor:multiplied by the number of rows of `X`"


def test_a_mistake_is_known_with_another_tolerance_unless_its_message_gives_one(result_of):
    body = "return np.linalg.solve(X.T @ X + {} * np.eye(X.shape[1]), X.T @ y)"
    source = f"def normal_equation(X, y): {body.format(0.001)}"
    for message, is_claimed in (("A ridge.", True), ("A ridge of 0.001.", False)):
        ridge = Mistake("ridge", "normal_equation", message, source)
        diagnosis = result_of(LINEAR, "normal_equation", body.format(1e-5), ridge).diagnosis
        assert (diagnosis is not None and diagnosis.message == message) == is_claimed


def test_a_mistake_is_known_though_its_spellings_differ_on_singular_matrices(result_of):
    source = "def fit_ridge(X, y, lam): return np.linalg.solve(X.T @ X + lam, X.T @ y)"
    everywhere = Mistake("everywhere", "fit_ridge", "On every entry.", source)
    body = "return np.linalg.pinv(X.T @ X + lam) @ X.T @ y"
    diagnosis = result_of("regularization", "fit_ridge", body, everywhere).diagnosis
    assert diagnosis.message == "On every entry."


def test_a_random_mistake_is_known_with_another_generator(result_of):
    def body(seed):
        return (
            f"order = np.random.RandomState({seed}).permutation(n)\n"
            "a, b = int(n * val_fraction), int(n * test_fraction)\n"
            "return order[a + b :], order[:a], order[a : a + b]"
        )

    source = "def split_indices(n, val_fraction, test_fraction, seed):\n  "
    fixed = Mistake("fixed", "split_indices", "One seed.", source + body(1).replace("\n", "\n  "))
    results = [result_of("model_selection", "split_indices", body(s), fixed) for s in (7, None)]
    assert results[0].diagnosis.message == "One seed."
    assert results[1].diagnosis.message == "The same arguments give another answer each time."


def test_diagnosing_prints_nothing(result_of, capfd):
    result = result_of(LINEAR, "fit_univariate", "return [np.sin(x[0]), np.sin(y[0])]", *LISTED)
    ctypes.CDLL(None).fflush(None)  # LAPACK complains through C's own buffer
    assert result.diagnosis is None
    assert capfd.readouterr() == ("", "")


def test_a_mistake_is_known_where_a_check_leaves_some_room_and_it_takes_more(result_of):
    body = "h = predict_proba(X, w).clip(1e-3, 1 - 1e-3); return -np.log(abs(1 - y - h)).mean()"
    wide = Mistake("wide", "cross_entropy", "Too wide.", f"def cross_entropy(X, y, w): {body}")
    diagnosis = result_of("logistic_regression", "cross_entropy", body, wide).diagnosis
    assert diagnosis.message == "Too wide."
