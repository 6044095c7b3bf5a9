"""The reference solution of the perceptron, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Perceptron
from sklearn.metrics import hinge_loss


@pytest.fixture(scope="module")
def solution(assignments):
    return assignments("perceptron").solution


@pytest.fixture(params=[0.0, 1.0], ids=["separable", "overlapping"])
def data(request):
    generator = np.random.default_rng(0)
    X = np.column_stack([np.ones(60), generator.normal(size=(60, 2))])
    return X, (X @ [0.5, 2, -1] + request.param * generator.normal(size=60) > 0).astype(int)


# scikit-learn counts a score of 0 as a mistake for either label, so these runs don't start at 0.
START = np.array([0.3, -0.7, 0.2])


def fitted(X, y, epochs):
    model = Perceptron(fit_intercept=False, eta0=0.5, shuffle=False, max_iter=epochs, tol=None)
    return model.fit(X, y, coef_init=START.copy())


@pytest.mark.parametrize("epochs", [1, 2, 40])
def test_training_follows_scikit_learn(solution, data, epochs):
    w, _ = solution.fit_perceptron(*data, START, 0.5, epochs)
    assert_allclose(w, fitted(*data, epochs).coef_[0])


def test_classes_margins_and_boundary_match_scikit_learn(solution, data):
    X, y = data
    signed = solution.to_signed(y)
    model = fitted(X, signed, 3)
    w = model.coef_[0]
    boundary = np.column_stack([X[:, :2], solution.decision_boundary(w, X[:, 1])])
    hinges = np.maximum(0, 1 - solution.margins(X, signed, w))
    assert_array_equal(solution.classify(X, w), fitted(X, y, 3).predict(X))
    assert_array_equal(solution.classify_signed(X, w), model.predict(X))
    assert_allclose(hinges.mean(), hinge_loss(y, model.decision_function(X)))
    assert_allclose(model.decision_function(boundary), 0, atol=1e-12)


def test_on_xor_every_epoch_has_a_mistake(solution):
    X, y = np.array([[1.0, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]), np.array([0, 1, 1, 0])
    counts = [solution.fit_perceptron(X, y, np.zeros(3), 1.0, epochs)[1] for epochs in range(20)]
    assert (np.diff(counts) > 0).all()
