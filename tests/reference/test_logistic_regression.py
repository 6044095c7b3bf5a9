"""The reference solution of logistic regression, against scikit-learn and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import logistic
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.multiclass import OneVsRestClassifier


@pytest.fixture(scope="module")
def solution(assignments):
    return assignments("logistic_regression").solution


@pytest.fixture(params=range(3))
def data(request):
    """Three classes that overlap, so that every fit has a finite optimum."""
    generator = np.random.default_rng(request.param)
    X = np.column_stack([np.ones(90), generator.normal(size=(90, 2))])
    scores = X[:, 1:] @ [[1, -1, 0], [0, 0, 1]] + generator.gumbel(size=(90, 3))
    return X, np.array([7, -2, 4])[scores.argmax(axis=1)]


@pytest.fixture
def binary(data):
    X, labels = data
    return X, (labels == 7).astype(int)


def unpenalised():
    return LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cholesky", tol=1e-12)


@pytest.mark.filterwarnings("error")
def test_the_sigmoid_and_its_slope_are_the_logistic_distribution(solution):
    z = np.linspace(-1000, 1000, 4001)
    assert_allclose(solution.sigmoid(z), logistic.cdf(z), atol=1e-15)
    assert_allclose(solution.sigmoid_derivative(z), logistic.pdf(z), atol=1e-15)


def test_fit_predictions_and_loss_match_scikit_learn(solution, binary):
    X, y = binary
    model, w = unpenalised().fit(X, y), solution.fit_logistic(X, y, np.zeros(3), 2.0, 500)
    assert_allclose(w, model.coef_[0])
    assert_allclose(solution.predict_proba(X, w), model.predict_proba(X)[:, 1])
    assert_array_equal(solution.predict(X, w), model.predict(X))
    assert_allclose(solution.cross_entropy(X, y, w), log_loss(y, model.predict_proba(X)))


def test_the_squared_loss_step_descends_the_brier_score(solution, binary):
    X, y = binary
    w = np.array([0.5, -1.0, 2.0])

    def half_the_squares(w):
        return len(y) / 2 * brier_score_loss(y, logistic.cdf(X @ w))

    slopes = [(half_the_squares(w + h) - half_the_squares(w - h)) / 2e-5 for h in 1e-5 * np.eye(3)]
    assert_allclose(solution.squared_loss_update(X, y, w, 0.1), w - 0.1 * np.array(slopes))


@pytest.mark.parametrize(("cost_fp", "cost_fn"), [(1, 1), (1, 9), (5, 2)])
def test_no_cutoff_has_a_lower_expected_cost(solution, cost_fp, cost_fn):
    h = np.linspace(0.001, 0.999, 500)

    def cost(cutoff):
        return np.where(h >= cutoff, (1 - h) * cost_fp, h * cost_fn).mean()

    assert cost(solution.risk_cutoff(cost_fp, cost_fn)) == pytest.approx(min(map(cost, h)))


def test_one_vs_rest_matches_scikit_learn(solution, data):
    X, y = data
    model = OneVsRestClassifier(unpenalised()).fit(X, y)
    classes, W = solution.fit_one_vs_rest(X, y, 2.0, 500)
    assert_array_equal(classes, model.classes_)
    assert_allclose(W, [each.coef_[0] for each in model.estimators_])
    assert_array_equal(solution.predict_one_vs_rest(X, classes, W), model.predict(X))
