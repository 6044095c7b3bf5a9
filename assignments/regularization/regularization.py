"""Regularization: make a model pay for its weights, so that it doesn't fit the noise.

The cost of the weights w is ||y - Xw||^2 + lambda*sum_j|w_j|^p. Its first term is a sum of squared errors, not a
mean, and has no factor 1/2. Its second term penalises every weight, the bias too.

`X` has shape (N, d) and its first column is the bias input 1, `y` has shape (N,) and `w` has shape
(d,), with N >= 1 and d >= 2. All hold floats. `lam` is lambda, which is 0 or more.
"""

import numpy as np


def complexity(w: np.ndarray, p: float) -> float:
    """The complexity sum_j|w_j|^p of all the weights, the bias too. No root is taken.

    `p` is any number from 1 up, whole or not.

    >>> print(complexity(np.array([3.0, -4.0]), 2))
    25.0
    """
    raise NotImplementedError


def regularized_cost(X: np.ndarray, y: np.ndarray, w: np.ndarray, lam: float, p: float) -> float:
    """The cost sum_i(y_i - w*x_i)^2 + lambda*sum_j|w_j|^p, for any p >= 1.

    Some slides use the mean of the squared errors. Here it is their sum, and the penalty takes in
    every weight, the bias too.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([2.0, 1.0])
    >>> print(regularized_cost(X, y, np.array([-1.0, 2.0]), 0.5, 1))
    6.5
    """
    raise NotImplementedError


def fit_ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The weights, of shape (d,), with the least cost for p = 2. They solve (X^T X + lambda I)*w = X^T y.

    I is the d x d identity matrix: the bias is penalised like any other weight. If lambda > 0, `X` may
    have any rank, and fewer rows than columns. If lambda = 0, it has full column rank.

    >>> X, y = np.array([[1.0, -1.0], [1.0, 1.0]]), np.array([1.0, 5.0])
    >>> fit_ridge(X, y, 2.0)
    array([1.5, 1. ])
    """
    raise NotImplementedError


def ridge_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, lam: float) -> np.ndarray:
    """The gradient of the cost for p = 2: 2*X^T(Xw - y) + 2 lambda*w, of shape (d,).

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([2.0, 1.0])
    >>> ridge_gradient(X, y, np.array([1.0, 1.0]), 0.5)
    array([ 7., 19.])
    """
    raise NotImplementedError


def fit_ridge_gd(
    X: np.ndarray, y: np.ndarray, lam: float, w0: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    """The weights after exactly `steps` steps of gradient descent on the ridge cost, from `w0`.

    A step is w <- w - alpha*g, where g is the ridge gradient at w and alpha is `alpha`. Update all the
    weights at once, not one after another. `steps` may be 0. The result has shape (d,).

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([2.0, 1.0])
    >>> fit_ridge_gd(X, y, 0.5, np.array([1.0, 1.0]), 0.01, 1)
    array([0.93, 0.81])
    """
    raise NotImplementedError


def soft_threshold(z: np.ndarray | float, t: float) -> np.ndarray | float:
    """Move z towards 0 by t, but not past it: sign(z)*max(|z| - t, 0).

    `z` is a number, or an array of shape (N,) that is treated element by element. The result has
    the shape of `z`. `t` is a number, 0 or more.

    >>> soft_threshold(np.array([3.0, 0.5, -2.5]), 1.0)
    array([ 2. ,  0. , -1.5])
    """
    raise NotImplementedError


def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Weights, of shape (d,), with the least cost for p = 1: ||y - Xw||^2 + lambda*sum_j|w_j|.

    Any method is right if the cost of its weights is within 0.0001*||y||^2 of the least. No column of
    `X` is all zeros, but the columns need not be scaled or independent.

    There is no closed form, but there is one for a single weight while the others are held still.
    Let x_j be column j of `X`, and r what is left of y once all the other columns, times their
    weights, are taken off. The best weight j is then

        w_j = S(x_j*r, lambda/2) / (x_j*x_j)

    where S is the soft threshold. Coordinate descent starts from zeros and sets each weight in turn
    like this, the bias too, always using the newest values of the others. That is one sweep. On the
    checks' data, 200 sweeps are enough.

    >>> X, y = np.array([[1.0, -1.0], [1.0, 1.0]]), np.array([3.0, 4.0])
    >>> np.round(fit_lasso(X, y, 4.0), 1)
    array([2.5, 0. ])
    """
    raise NotImplementedError


# Written question (3 points): Why does the l_1 penalty set some weights to exactly zero, while
# the l_2 penalty only makes them small?
answer_why_zeros = r"""
Write your answer here.
"""
