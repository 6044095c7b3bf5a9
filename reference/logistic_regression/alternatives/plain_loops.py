"""Lists, loops and the math module, with the largest guard that the task allows."""

import math
from numbers import Real


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def sigmoid(z):
    if not isinstance(z, Real):
        return [sigmoid(value) for value in z]
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def sigmoid_derivative(z):
    if not isinstance(z, Real):
        return [sigmoid_derivative(value) for value in z]
    return math.exp(-z) / (1 + math.exp(-z)) ** 2


def predict_proba(X, w):
    return [sigmoid(dot(row, w)) for row in X]


def predict(X, w, cutoff=0.5):
    return [0 if h < cutoff else 1 for h in predict_proba(X, w)]


def risk_cutoff(cost_fp, cost_fn):
    return 1 / (1 + cost_fn / cost_fp)


def squared_loss_update(X, y, w, alpha):
    new = list(w)
    for i, row in enumerate(X):
        score = dot(row, w)
        pull = (y[i] - sigmoid(score)) * sigmoid_derivative(score)
        for j in range(len(w)):
            new[j] += alpha * pull * row[j]
    return new


def cross_entropy(X, y, w):
    total = 0
    for h, label in zip(predict_proba(X, w), y, strict=True):
        total -= math.log((h if label == 1 else 1 - h) + 1e-5)
    return total / len(y)


def cross_entropy_gradient(X, y, w):
    errors = [h - y[i] for i, h in enumerate(predict_proba(X, w))]
    return [dot(errors, [row[j] for row in X]) / len(X) for j in range(len(w))]


def fit_logistic(X, y, w0, alpha, steps):
    w = list(w0)
    for _ in range(steps):
        slope = cross_entropy_gradient(X, y, w)
        for j in range(len(w)):
            w[j] -= alpha * slope[j]
    return w


def fit_one_vs_rest(X, y, alpha, steps):
    classes, W = sorted(set(y)), []
    for wanted in classes:
        targets = [int(label == wanted) for label in y]
        W.append(fit_logistic(X, targets, [0] * len(X[0]), alpha, steps))
    return [classes, W]


def predict_one_vs_rest(X, classes, W):
    positions = range(len(classes))
    return [classes[max(positions, key=lambda k: sigmoid(dot(row, W[k])))] for row in X]
