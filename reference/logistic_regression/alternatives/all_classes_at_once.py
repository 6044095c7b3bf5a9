"""Hyperbolic functions, log-odds and booleans. All the classifiers train in one matrix."""

import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def sigmoid_derivative(z):
    return 0.25 / np.cosh(z / 2) ** 2


def predict_proba(X, w):
    return np.exp(-np.logaddexp(0, -X.dot(w)))


def predict(X, w, cutoff=0.5):
    return X.dot(w) >= np.log(cutoff / (1 - cutoff))


def risk_cutoff(cost_fp, cost_fn):
    return sigmoid(np.log(cost_fp) - np.log(cost_fn))


def squared_loss_update(X, y, w, alpha):
    z = X.dot(w)
    return w - alpha * np.einsum("i,i,ij->j", sigmoid(z) - y, sigmoid_derivative(z), X)


def cross_entropy(X, y, w):
    margins = (2 * y - 1) * X.dot(w)
    return np.average(np.log1p(np.exp(-np.abs(margins))) + np.maximum(-margins, 0))


def cross_entropy_gradient(X, y, w):
    signs = 2 * y - 1
    return -np.mean((signs * sigmoid(-signs * X.dot(w)))[:, None] * X, axis=0)


def fit_logistic(X, y, w0, alpha, steps):
    w = np.copy(w0)
    for _ in range(steps):
        w += alpha / y.size * (y - sigmoid(X.dot(w))).dot(X)
    return w


def fit_one_vs_rest(X, y, alpha, steps):
    classes, positions = np.unique(y, return_inverse=True)
    targets = np.eye(classes.size)[positions]
    W = np.zeros((classes.size, X.shape[1]))
    for _ in range(steps):
        W -= alpha * (sigmoid(X @ W.T) - targets).T @ X / y.size
    return classes, W


def predict_one_vs_rest(X, classes, W):
    return np.take(classes, sigmoid(W @ X.T).argmax(axis=0))
