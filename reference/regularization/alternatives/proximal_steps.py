"""Norms, an explicit inverse, weight decay, and the LASSO by proximal gradient steps (ISTA)."""

import numpy as np
from numpy.linalg import inv, norm


def complexity(w, p):
    return norm(w, p) ** p


def regularized_cost(X, y, w, lam, p):
    return norm(X.dot(w) - y) ** 2 + lam * complexity(w, p)


def fit_ridge(X, y, lam):
    return inv(X.T.dot(X) + lam * np.identity(len(X.T))).dot(X.T).dot(y)


def ridge_gradient(X, y, w, lam):
    return -2 * ((y - X.dot(w)).dot(X) - lam * w)


def fit_ridge_gd(X, y, lam, w0, alpha, steps):
    w = w0.copy()
    for step in range(steps):
        errors = y - X.dot(w)
        w *= 1 - 2 * alpha * lam
        w += 2 * alpha * errors.dot(X)
        print(step, w)
    return w


def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


def fit_lasso(X, y, lam, steps=500):
    alpha = 1 / (2 * norm(X, 2) ** 2)
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w, before = soft_threshold(w - alpha * ridge_gradient(X, y, w, 0), alpha * lam), w
        if norm(w - before) < 1e-4:
            break
    return w
