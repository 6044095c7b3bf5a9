"""The reference solution of linear regression, against scikit-learn and NIST's certified values."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.metrics import mean_squared_error

# From NIST's Statistical Reference Datasets: the weights, and the residual sum of squares.
NORRIS = [-0.262323073774029, 1.00211681802045], 26.6173985294224
LONGLEY = (
    [
        -3482258.63459582,
        15.0618722713733,
        -0.358191792925910e-01,
        -2.02022980381683,
        -1.03322686717359,
        -0.511041056535807e-01,
        1829.15146461355,
    ],
    836424.055505915,
)


@pytest.fixture(scope="module")
def solution(linear):
    return linear.solution


@pytest.fixture(params=range(3))
def data(request):
    generator = np.random.default_rng(request.param)
    features = generator.normal(size=(50, 4))
    return features, 2 + features @ generator.normal(size=4) + generator.normal(size=50)


def nist_problem(name):
    table = np.loadtxt(Path(__file__).parent / "data" / f"{name}.csv", delimiter=",")
    return table[:, 1:], table[:, 0]


def weights_of(model):
    return np.r_[model.intercept_, model.coef_]


def test_the_lecture_example(solution):
    X, y = solution.add_bias(np.array([[1.0], [2.0], [4.0]])), np.array([1.0, 3.0, 3.0])
    best = solution.normal_equation(X, y)
    assert solution.train_loss(X, y, np.array([1, 0.57])) == pytest.approx(0.380967, abs=1e-6)
    assert_allclose(best, [1, 4 / 7])
    assert solution.train_loss(X, y, best) == pytest.approx(8 / 21)


def test_both_closed_forms_reach_the_certified_values_of_norris(solution):
    features, y = nist_problem("norris")
    X, (weights, squares) = solution.add_bias(features), NORRIS
    assert_allclose(solution.fit_univariate(features[:, 0], y), weights, rtol=1e-10)
    assert_allclose(solution.normal_equation(X, y), weights, rtol=1e-10)
    assert_allclose(solution.train_loss(X, y, np.array(weights)), squares / len(y), rtol=1e-10)


def test_the_normal_equation_reaches_the_certified_values_of_longley(solution):
    features, y = nist_problem("longley")
    X, (weights, squares) = solution.add_bias(features), LONGLEY
    w = solution.normal_equation(X, y)
    # The features are nearly collinear, and forming XᵀX costs about half of a float's digits.
    assert_allclose(w, weights, rtol=1e-6)
    assert_allclose(solution.train_loss(X, y, w), squares / len(y), rtol=1e-9)


def test_fit_predictions_and_loss_match_scikit_learn(solution, data):
    features, y = data
    X, model = solution.add_bias(features), LinearRegression().fit(features, y)
    w = solution.normal_equation(X, y)
    assert_allclose(w, weights_of(model))
    assert_allclose(solution.predict(X, w), model.predict(features))
    assert_allclose(solution.train_loss(X, y, w), mean_squared_error(y, model.predict(features)))


def test_both_batch_rules_converge_to_the_fit_of_scikit_learn(solution, data):
    features, y = data
    X, best = solution.add_bias(features), weights_of(LinearRegression().fit(features, y))
    w = np.zeros(5)
    for _ in range(300):
        w = solution.lms_update(X, y, w, 0.005)
    assert_allclose(w, best)
    assert_allclose(solution.fit_gradient_descent(X, y, np.zeros(5), 0.2, 300), best)


@pytest.mark.parametrize("epochs", [1, 7])
def test_stochastic_descent_follows_scikit_learn(solution, data, epochs):
    features, y = data
    model = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.02, shuffle=False, max_iter=epochs, tol=None
    )
    w = solution.fit_sgd(solution.add_bias(features), y, np.zeros(5), 0.02, epochs)
    assert_allclose(w, weights_of(model.fit(features, y)))
