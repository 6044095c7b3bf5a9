"""Library routines, other factorisations, and closed forms in place of loops."""

from functools import reduce

import numpy as np
from numpy.linalg import inv, lstsq, matrix_power, norm


def add_bias(X):
    return np.pad(X, ((0, 0), (1, 0)), constant_values=1)


def predict(X, w):
    return np.einsum("ij,j->i", X, w)


def train_loss(X, y, w):
    return norm(y - predict(X, w)) ** 2 / y.size


def fit_univariate(x, y):
    return lstsq(add_bias(x[:, None]), y, rcond=None)[0]


def normal_equation(X, y):
    return inv(X.T.dot(X)).dot(X.T).dot(y)


def loss_gradient(X, y, w):
    return 2 * (X.T @ X @ w - X.T @ y) / X.shape[0]


def gradient_descent(gradient, w0, alpha, steps):
    return reduce(lambda w, _: w - alpha * gradient(w), range(steps), w0)


def fit_gradient_descent(X, y, w0, alpha, steps):
    # A step is an affine map, so many steps are a power of its matrix.
    step = np.eye(len(w0) + 1)
    step[:-1] -= 2 * alpha / len(y) * X.T @ np.c_[X, -y]
    return (matrix_power(step, steps) @ np.r_[w0, 1])[:-1]


def lms_update(X, y, w, alpha):
    return w - alpha * len(y) / 2 * loss_gradient(X, y, w)


def fit_sgd(X, y, w0, alpha, epochs):
    w = w0
    for i in np.tile(np.arange(len(y)), epochs):
        w = lms_update(X[i : i + 1], y[i : i + 1], w, alpha)
    return w
