"""The reference solution of regularization, against scikit-learn and the theory of the LASSO."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge

from autograder.grading.cases import record_check
from autograder.grading.rehearsal import rehearse


@pytest.fixture(scope="module")
def assignment(assignments):
    return assignments("regularization")


@pytest.fixture(scope="module")
def solution(assignment):
    return assignment.solution


@pytest.fixture(params=range(3))
def data(request):
    """Only the first three of the seven columns matter."""
    generator = np.random.default_rng(request.param)
    X = generator.normal(size=(40, 7))
    X[:, 0] = 1
    return X, X[:, :3] @ [2.0, -3.0, 1.5] + generator.normal(scale=0.3, size=40)


def lasso(X, y, lam):
    """scikit-learn's cost is ours divided by 2N."""
    if lam == 0:
        return np.linalg.lstsq(X, y)[0]
    model = Lasso(alpha=lam / (2 * len(y)), fit_intercept=False, tol=1e-12, max_iter=100_000)
    return model.fit(X, y).coef_


@pytest.mark.parametrize("rows", [4, 40])
@pytest.mark.parametrize("lam", [0.5, 30.0])
def test_ridge_matches_in_closed_form_and_by_descent(solution, data, rows, lam):
    X, y = data[0][:rows], data[1][:rows]
    expected = Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_
    assert_allclose(solution.fit_ridge(X, y, lam), expected, atol=1e-10)
    assert_allclose(solution.fit_ridge_gd(X, y, lam, np.ones(7), 0.008, 3000), expected, atol=1e-8)


@pytest.mark.parametrize("lam", [0.0, 0.5, 20.0, 150.0])
def test_the_lasso_matches(solution, data, lam):
    assert_allclose(solution.fit_lasso(*data, lam), lasso(*data, lam), atol=1e-8)


def test_the_lasso_shrinks_as_the_penalty_grows(solution, data):
    norms = [np.abs(solution.fit_lasso(*data, lam)).sum() for lam in np.geomspace(0.1, 500, 12)]
    assert all(np.diff(norms) <= 0)


def test_the_lasso_vanishes_exactly_from_the_critical_penalty_on(solution, data):
    X, y = data
    critical = 2 * np.abs(X.T @ y).max()
    assert solution.fit_lasso(X, y, 0.999 * critical).any()
    assert not solution.fit_lasso(X, y, (1 + 1e-12) * critical).any()
    assert not solution.fit_lasso(X, y, 10 * critical).any()


def test_the_lasso_drops_irrelevant_features_that_ridge_keeps(solution, data):
    assert np.flatnonzero(solution.fit_lasso(*data, 20.0)).tolist() == [0, 1, 2]
    assert np.abs(solution.fit_ridge(*data, 20.0)).min() > 1e-4


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_200_sweeps_are_enough_on_the_data_of_the_checks(assignment, solution, seed):
    """The checks take the reference's cost for the least, so it must be far within their margin."""
    for check in assignment.exercise("fit_lasso").checks:
        rehearsal = rehearse(assignment, check, record_check(assignment, check, seed))
        calls = rehearsal.verdict_on(assignment.solution).observations
        assert calls
        for call in calls:
            X, y, lam = call.args
            cost, least = (
                solution.regularized_cost(X, y, fit(X, y, lam), lam, 1)
                for fit in (solution.fit_lasso, lasso)
            )
            assert cost <= least + 1e-7 * (y @ y)
