"""k-means: sum up N points by k centres.

`X` has shape (N, d) and `centres` has shape (k, d). Both hold floats, and N, k and d are at
least 1.
"""

import numpy as np


def assign(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each row of `X`, the index of the nearest centre in a straight line; the first on a tie.

    >>> assign(np.array([[0.0], [4.0], [5.0]]), np.array([[6.0], [1.0]])).tolist()
    [1, 0, 0]
    """
    offsets = X[:, None] - centres
    return np.argmin(np.sum(offsets**2, axis=2), axis=1)


def move_centres(X: np.ndarray, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """New centres: centre j moves to the mean of the rows labelled j, or stays if there are none.

    `labels` has shape (N,), and holds whole numbers from 0 to k − 1.

    >>> move_centres(np.array([[4.0], [5.0]]), np.array([0, 0]), np.array([[6.0], [1.0]]))
    array([[4.5],
           [1. ]])
    """
    moved = centres.copy()
    for label in np.unique(labels):
        moved[label] = np.mean(X[labels == label], axis=0)
    return moved


def fit_kmeans(X: np.ndarray, centres: np.ndarray, steps: int) -> np.ndarray:
    """The centres after `steps` rounds of `assign` and then `move_centres`. `steps` may be 0.

    >>> fit_kmeans(np.array([[0.0], [4.0], [5.0]]), np.array([[6.0], [1.0]]), 1)
    array([[4.5],
           [0. ]])
    """
    for _ in range(steps):
        centres = move_centres(X, assign(X, centres), centres)
    return centres


def choose_centres(X: np.ndarray, k: int, seed: int) -> np.ndarray:
    """k different rows of `X`, chosen at random, as an array of shape (k, d). k ≤ N.

    The same `seed` gives the same rows, and other seeds give others. Any generator is right.

    >>> choose_centres(np.array([[1.0], [2.0], [3.0]]), 2, 0).shape
    (2, 1)
    """
    return np.random.default_rng(seed).permutation(X)[:k]
