"""A class for the data, the standard library's statistics, tuples, and plenty of printing."""

import math
import statistics
from dataclasses import dataclass
from itertools import pairwise

import numpy as np


@dataclass
class Data:
    X: np.ndarray
    y: np.ndarray

    def take(self, indices):
        return self.X.take(indices, axis=0), self.y.take(indices)


def absolute_loss(y, y_hat):
    return np.maximum(y, y_hat) - np.minimum(y, y_hat)


def squared_loss(y, y_hat, c=None):
    squares = np.subtract(y_hat, y) ** 2
    return squares if c is None else squares * c


def zero_one_loss(y, y_hat):
    return 1.0 - np.equal(y, y_hat)


def empirical_loss(loss, y, y_hat):
    return statistics.fmean(map(loss, y, y_hat))


def generalization_loss(loss, y, y_hat, p):
    return math.fsum(np.vectorize(loss, otypes=[float])(y, y_hat) * p)


def map_hypothesis(likelihoods, priors):
    posterior = (likelihoods * priors / np.dot(likelihoods, priors)).tolist()
    print("posterior:", posterior)
    return posterior.index(max(posterior))


def split_indices(n, val_fraction, test_fraction, seed=0):
    """First the test set, and then the validation set from what is left."""
    generator = np.random.RandomState(seed)
    test = generator.choice(n, math.ceil(n * test_fraction), replace=False)
    rest = np.delete(np.arange(n), test)
    n_val = math.ceil(len(rest) * val_fraction / (1 - test_fraction))
    val = generator.choice(rest, n_val, replace=False)
    return sorted(set(rest) - set(val)), sorted(val), sorted(test)


def k_fold_indices(n, k):
    edges = [j * n // k for j in range(k + 1)]
    return tuple(((*range(a), *range(b, n)), tuple(range(a, b))) for a, b in pairwise(edges))


def cross_validate(fit, error, X, y, folds, verbose=True):
    data = Data(X, y)
    models = [fit(*data.take(train)) for train, _ in folds]
    errors = [error(model, *data.take(fold[1])) for model, fold in zip(models, folds, strict=True)]
    if verbose:
        print("errors:", errors)
    return statistics.fmean(errors)


def select_hyperparameter(candidates, fit, error, X, y, folds):
    errors = {}
    for candidate in candidates:

        def fit_candidate(X, y, candidate=candidate):
            return fit(X, y, candidate)

        errors[candidate] = cross_validate(fit_candidate, error, X, y, folds)
    return min(errors, key=errors.get)


def learning_curve(fit, error, X_train, y_train, X_test, y_test, sizes):
    data = Data(X_train, y_train)
    return tuple(float(error(fit(*data.take(range(m))), X_test, y_test)) for m in sizes)
