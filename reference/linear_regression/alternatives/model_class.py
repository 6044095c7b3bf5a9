"""A class that works on column vectors, with copies changed in place, extras and printing."""

import numpy as np


class LinearModel:
    def __init__(self, weights):
        self.theta = np.array(weights, dtype=float).reshape(-1, 1)

    @property
    def weights(self):
        return self.theta.flatten()

    def residuals(self, X, y):
        return np.atleast_2d(X) @ self.theta - np.reshape(y, (-1, 1))

    def learn(self, X, y, rate):
        self.theta -= rate * np.atleast_2d(X).T @ self.residuals(X, y)


def add_bias(X, value=1.0):
    design = np.full((X.shape[0], X.shape[1] + 1), value)
    design[:, 1:] = X
    return design


def predict(X, w):
    return (X * w).sum(axis=1)


def train_loss(X, y, w):
    residuals = LinearModel(w).residuals(X, y)
    return (residuals.T @ residuals / len(X))[0]


def fit_univariate(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    return [np.mean(y) - slope * np.mean(x), slope]


def normal_equation(X, y):
    return np.linalg.pinv(X.T @ X) @ X.T @ y


def loss_gradient(X, y, w):
    return np.mean(2 * LinearModel(w).residuals(X, y) * X, axis=0)


def gradient_descent(gradient, w0, alpha, steps, verbose=True):
    w = w0.copy()
    for step in range(1, steps + 1):
        w -= alpha * gradient(w)
        if verbose and step % 10 == 0:
            print("step", step)
    return w


def fit_gradient_descent(X, y, w0, alpha=0.01, steps=1000):
    model = LinearModel(w0)
    for _ in range(steps):
        model.learn(X, y, 2 * alpha / len(X))
    return model.weights


def lms_update(X, y, w, alpha):
    model = LinearModel(w)
    model.learn(X, y, alpha)
    return model.weights


def fit_sgd(X, y, w0, alpha, epochs):
    model = LinearModel(w0)
    for _ in range(epochs):
        for index, row in enumerate(X):
            model.learn(row, y[index], alpha)
    return model.weights
