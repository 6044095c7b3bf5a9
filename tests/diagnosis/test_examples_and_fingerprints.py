import ast

import numpy as np
import pytest

LINEAR = "linear_regression"


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("train_loss", "return np.sum((X @ w - y) ** 2)"),
        ("loss_gradient", "return X.T @ (X @ w - y)"),
        ("predict", "return X[:, :2] @ w[:2]"),
        ("fit_sgd", "return w0"),
    ],
)
def test_the_example_can_be_worked_by_hand(result_of, exercise, body):
    example = result_of(LINEAR, exercise, body).failure.example
    X = np.array(ast.literal_eval(example.arguments["X"]))
    assert 2 <= len(X) <= 3
    assert (X * 2 % 1 == 0).all()
    assert np.any(ast.literal_eval(example.expected))
    assert example.actual != example.expected


def test_the_example_shows_the_fault_that_is_diagnosed_first(result_of):
    result = result_of(LINEAR, "train_loss", "return np.sum((X @ w - y) ** 2) + 0 / (len(y) - 1)")
    assert "number of rows" in result.diagnosis.message
    assert "ZeroDivisionError" in result.diagnosis.message
    assert float(result.failure.example.actual) > float(result.failure.example.expected)


@pytest.mark.parametrize(
    ("one", "alike", "unlike"),
    [
        (
            "return X.T @ np.sin(X @ w - y)",
            "return [sum(np.sin(x @ w - t) * x[j] for x, t in zip(X, y)) for j in range(len(w))]",
            "return X.T @ np.sin(X @ w - y) * 1.01",
        ),
        ("return gradient", "pass\npass\nreturn other", "return w[99]"),
    ],
)
def test_the_fingerprint_follows_behaviour_and_not_style(result_of, one, alike, unlike):
    first, second, third = (result_of(LINEAR, "loss_gradient", b) for b in (one, alike, unlike))
    assert first.behaviour == second.behaviour != third.behaviour
