"""Ridge as least squares on added rows, and a LASSO of reweighted fits, with no exact zeros."""

import numpy as np


def complexity(w, p):
    return float(np.power(w * w, p / 2).sum())


def regularized_cost(X, y, w, lam, p):
    errors = np.einsum("ij,j->i", X, w) - y
    return np.array([errors @ errors + lam * complexity(w, p)])


def with_penalty_rows(X, y, lam):
    d = X.shape[1]
    return np.vstack([X, np.sqrt(lam) * np.eye(d)]), np.concatenate([y, np.zeros(d)])


def fit_ridge(X, y, lam):
    return np.linalg.lstsq(*with_penalty_rows(X, y, lam), rcond=None)[0]


def ridge_gradient(X, y, w, lam):
    A, b = with_penalty_rows(X, y, lam)
    return 2 * (A.T @ A @ w - A.T @ b)


def fit_ridge_gd(X, y, lam, w0, alpha, steps):
    """A step is an affine map, so many steps are a power of its matrix."""
    A, b = with_penalty_rows(X, y, lam)
    step = np.eye(len(w0) + 1)
    step[:-1] -= 2 * alpha * A.T @ np.column_stack([A, -b])
    return tuple((np.linalg.matrix_power(step, steps) @ np.append(w0, 1))[:-1])


def soft_threshold(z, t):
    return np.where(z > t, z - t, np.where(z < -t, z + t, 0.0))


def fit_lasso(X, y, lam):
    scale = np.ones(X.shape[1])
    for _ in range(200):
        w = scale * fit_ridge(X * scale, y, lam / 2)
        scale = np.sqrt(np.abs(w) + 1e-9)
    return w
