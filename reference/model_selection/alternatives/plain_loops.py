"""Lists and loops, with no NumPy at all. `loss` is called on one example at a time."""

import math
import random


def absolute_loss(y, y_hat):
    return [a - b if a > b else b - a for a, b in zip(y, y_hat, strict=True)]


def squared_loss(y, y_hat, c=1.0):
    return [c * (a - b) * (a - b) for a, b in zip(y, y_hat, strict=True)]


def zero_one_loss(y, y_hat):
    return [0 if y[i] == y_hat[i] else 1 for i in range(len(y))]


def empirical_loss(loss, y, y_hat):
    total = 0
    for i in range(len(y)):
        total += loss(y[i], y_hat[i])
    return total / len(y)


def generalization_loss(loss, y, y_hat, p):
    return sum(p[i] * loss(float(y[i]), float(y_hat[i])) for i in range(len(y)) if p[i] > 0)


def map_hypothesis(likelihoods, priors):
    best = 0
    for h in range(1, len(priors)):
        if likelihoods[h] * priors[h] > likelihoods[best] * priors[best]:
            best = h
    return best


def split_indices(n, val_fraction, test_fraction, seed):
    pile = list(range(n))
    random.seed(seed)
    random.shuffle(pile)
    test = [pile.pop() for _ in range(math.ceil(test_fraction * n))]
    val = [pile.pop() for _ in range(math.ceil(val_fraction * n))]
    return [pile, val, test]


def k_fold_indices(n, k):
    return [[[i for i in range(n) if i % k != j], list(range(j, n, k))] for j in range(k)]


def rows(X, y, indices):
    return [list(X[i]) for i in indices], [y[i] for i in indices]


def cross_validate(fit, error, X, y, folds):
    total = 0
    for train, val in folds:
        model = fit(*rows(X, y, train))
        total += error(model, *rows(X, y, val))
    return total / len(folds)


def select_hyperparameter(candidates, fit, error, X, y, folds):
    best, lowest = None, math.inf
    for candidate in candidates:
        total = 0
        for train, val in folds:
            total += error(fit(*rows(X, y, train), candidate), *rows(X, y, val))
        if total < lowest:
            best, lowest = candidate, total
    return best


def learning_curve(fit, error, X_train, y_train, X_test, y_test, sizes):
    errors = []
    for m in sizes:
        errors.append(error(fit(*rows(X_train, y_train, range(m))), X_test, y_test))
    return errors
