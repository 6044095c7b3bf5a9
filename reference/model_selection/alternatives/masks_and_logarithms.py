"""Boolean masks, logarithms, the global generator, and folds that are shuffled without a seed."""

from functools import partial

import numpy as np


def absolute_loss(y, y_hat):
    return np.sqrt(np.square(y_hat - y))


def squared_loss(y, y_hat, c=1):
    return np.multiply(c, np.power(absolute_loss(y, y_hat), 2))


def zero_one_loss(y, y_hat):
    return y != y_hat


def empirical_loss(loss, y, y_hat):
    return loss(y=y, y_hat=y_hat).sum() / y.size


def generalization_loss(loss, y, y_hat, p):
    return np.average(loss(y, y_hat), weights=p)


def map_hypothesis(likelihoods, priors):
    with np.errstate(divide="ignore"):
        return (np.log(likelihoods) + np.log(priors)).argmax()


def split_indices(n, val_fraction, test_fraction, seed):
    np.random.seed(seed)
    rank = np.random.rand(n).argsort()
    train_end, val_end = int(n * (1 - val_fraction - test_fraction)), int(n * (1 - test_fraction))
    part = (rank >= train_end).astype(int) + (rank >= val_end)
    return tuple(np.flatnonzero(part == j) for j in range(3))


def k_fold_indices(n, k):
    fold = np.random.default_rng().permutation(n) % k
    return [(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in range(k)]


def cross_validate(fit, error, X, y, folds):
    errors = np.empty(len(folds))
    for j, fold in enumerate(folds):
        train, val = (np.isin(np.arange(len(y)), part) for part in fold)
        errors[j] = error(model=fit(X=X[train], y=y[train]), X=X[val], y=y[val])
    return errors.mean()


def select_hyperparameter(candidates, fit, error, X, y, folds):
    errors = [cross_validate(partial(fit, candidate=c), error, X, y, folds) for c in candidates]
    return np.asarray(candidates)[np.argmin(errors)]


def learning_curve(fit, error, X_train, y_train, X_test, y_test, sizes):
    distinct, where = np.unique(sizes, return_inverse=True)
    masks = np.arange(len(y_train)) < distinct[:, None]
    return np.array([error(fit(X_train[m], y_train[m]), X_test, y_test) for m in masks])[where]
