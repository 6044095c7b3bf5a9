"""The reference solution of model selection, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics, model_selection
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import BernoulliNB

SCORING = "neg_mean_squared_error"


@pytest.fixture(scope="module")
def solution(assignments):
    return assignments("model_selection").solution


@pytest.fixture(params=range(3))
def generator(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def data(generator):
    X = generator.normal(size=(23, 6))
    X[:, 0] = 1
    return X, X @ generator.normal(size=6) + generator.normal(scale=2, size=23)


def fit(X, y, candidate=1.0):
    return Ridge(alpha=candidate, fit_intercept=False).fit(X, y)


def error(model, X, y):
    return metrics.mean_squared_error(y, model.predict(X))


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("absolute_loss", metrics.mean_absolute_error),
        ("squared_loss", metrics.mean_squared_error),
        ("zero_one_loss", metrics.zero_one_loss),
    ],
)
def test_plain_and_weighted_losses_match(solution, generator, name, metric):
    loss = getattr(solution, name)
    y, y_hat = generator.integers(-2, 3, (2, 30))
    p = generator.dirichlet(np.ones(30))
    assert_allclose(solution.empirical_loss(loss, y, y_hat), metric(y, y_hat))
    expected = metric(y, y_hat, sample_weight=p)
    assert_allclose(solution.generalization_loss(loss, y, y_hat, p), expected)


def test_the_most_probable_hypothesis_is_the_class_of_naive_bayes(solution, generator):
    priors = generator.dirichlet(np.full(5, 5))
    features, classes = generator.integers(0, 2, (20, 6)), np.arange(20) % 5
    model = BernoulliNB(class_prior=priors).fit(features, classes)
    for row, label in zip(np.eye(6), model.predict(np.eye(6)), strict=True):
        chances = np.exp(model.feature_log_prob_)
        likelihoods = np.where(row, chances, 1 - chances).prod(axis=1)
        assert solution.map_hypothesis(likelihoods, priors) == label


@pytest.mark.parametrize(("n", "k"), [(2, 2), (10, 5), (23, 4), (23, 23)])
def test_folds_match(solution, n, k):
    expected = list(model_selection.KFold(k).split(np.arange(n)))
    np.testing.assert_equal(solution.k_fold_indices(n, k), expected)


def test_cross_validation_matches(solution, data):
    folds = solution.k_fold_indices(23, 4)
    scores = model_selection.cross_val_score(fit(*data), *data, cv=folds, scoring=SCORING)
    assert_allclose(solution.cross_validate(fit, error, *data, folds), -scores.mean())


def test_selection_matches_a_grid_search(solution, data):
    folds, candidates = solution.k_fold_indices(23, 4), [30.0, 0.01, 3.0, 1.0, 10.0]
    grid = model_selection.GridSearchCV(
        fit(*data), {"alpha": candidates}, cv=folds, scoring=SCORING
    )
    best = grid.fit(*data).best_params_["alpha"]
    assert solution.select_hyperparameter(candidates, fit, error, *data, folds) == best


def test_the_learning_curve_matches(solution, data):
    (X, y), sizes = data, [2, 7, 15]
    train, test = np.split(np.arange(23), [15])
    *_, scores = model_selection.learning_curve(
        fit(X, y), X, y, train_sizes=sizes, cv=[(train, test)], scoring=SCORING
    )
    curve = solution.learning_curve(fit, error, X[train], y[train], X[test], y[test], sizes)
    assert_allclose(curve, -scores.ravel())
