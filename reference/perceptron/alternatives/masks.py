"""Booleans and masks. Training jumps from one mistake to the next."""

import numpy as np


def threshold(z):
    return z >= 0


def classify(X, w):
    return threshold(np.einsum("ij,j->i", X, w))


def perceptron_update(x, y, w, alpha):
    if threshold(np.inner(x, w)) == y:
        return w
    return w + alpha * x if y else w - alpha * x


def fit_perceptron(X, y, w0, alpha, max_epochs):
    w, updates = np.array(w0), np.int64(0)
    for _ in range(max_epochs):
        if np.all(classify(X, w) == y):
            break
        row = 0
        while (wrong := np.flatnonzero(classify(X, w)[row:] != y[row:])).size:
            row += wrong[0]
            w = perceptron_update(X[row], y[row], w, alpha)
            row, updates = row + 1, updates + 1
    return w, updates


def to_signed(y):
    signed = y.copy()
    signed[signed == 0] = -1
    return signed


def classify_signed(X, w):
    signs = np.sign(X.dot(w))
    signs[signs == 0] = 1
    return signs


def margins(X, y_signed, w):
    return (X * y_signed[:, None]) @ w


def decision_boundary(w, x1):
    return np.polyval(-w[1::-1] / w[2], x1)
