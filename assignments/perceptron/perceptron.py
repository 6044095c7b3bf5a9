"""The perceptron: classify by the sign of a weighted sum, and learn the weights from mistakes.

Unless a function says otherwise, `X` has shape (N, d) and its first column is the bias input 1,
and `w` has shape (d,), with N >= 1 and d >= 2. Both hold floats. Labels are integers, of shape (N,):
0 and 1, or -1 and +1 where a name says `signed`. The step size `alpha` is above 0.
"""

import numpy as np


def threshold(z: np.ndarray | float) -> np.ndarray | int:
    """1 where z >= 0, and 0 elsewhere. A score of exactly 0 gives 1.

    `z` is one number, or an array of shape (N,). The result has the same shape.

    >>> threshold(np.array([-0.5, 0.0, 2.0]))
    array([0, 1, 1])
    >>> print(threshold(-3.0))
    0
    """
    raise NotImplementedError


def classify(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The class threshold(w*x_i) of every row of `X`, as an array of shape (N,).

    >>> X = np.array([[1.0, 0.0, 2.0], [1.0, -2.0, 0.0], [1.0, 1.0, -1.0]])
    >>> classify(X, np.array([0.0, -0.6, 0.6]))
    array([1, 1, 0])
    """
    raise NotImplementedError


def perceptron_update(x: np.ndarray, y: int, w: np.ndarray, alpha: float) -> np.ndarray:
    """The weights after learning from one example: w + alpha*(y - threshold(w*x))*x, of shape (d,).

    `x` has shape (d,) and starts with the bias input 1. Its label `y` is 0 or 1.

    >>> perceptron_update(np.array([1.0, 2.0]), 0, np.array([1.0, 3.0]), 0.5)
    array([0.5, 2. ])
    """
    raise NotImplementedError


def fit_perceptron(
    X: np.ndarray, y: np.ndarray, w0: np.ndarray, alpha: float, max_epochs: int
) -> tuple[np.ndarray, int]:
    """Train from `w0`, and return `(w, updates)`: the last weights, and the count of all mistakes.

    One epoch applies `perceptron_update` to each row in turn, from the first to the last, without
    shuffling. A mistake is a row that the weights of that moment put in the wrong class.

    Stop after an epoch without a mistake, or after `max_epochs` epochs, whichever comes first.
    `max_epochs` may be 0, or far too large to wait for. The classes need not be separable.

    >>> X, y = np.array([[1.0, -1.0], [1.0, 2.0]]), np.array([0, 1])
    >>> w, updates = fit_perceptron(X, y, np.array([0.0, -1.0]), 1.0, 10)
    >>> print(w, updates)
    [0. 2.] 2
    """
    raise NotImplementedError


def to_signed(y: np.ndarray) -> np.ndarray:
    """The labels with 0 turned into -1, and 1 into +1, as an array of shape (N,).

    >>> to_signed(np.array([0, 1, 1, 0]))
    array([-1,  1,  1, -1])
    """
    raise NotImplementedError


def classify_signed(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The sign of every row's score w*x_i, as an array of shape (N,) that holds -1 and +1.

    The slides leave the sign of 0 open. Here a score of exactly 0 gives +1.

    >>> classify_signed(np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 3.0]]), np.array([-1.0, 1.0]))
    array([-1,  1,  1])
    """
    raise NotImplementedError


def margins(X: np.ndarray, y_signed: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The margin (w*x_i)*y_i of every example, as an array of shape (N,).

    The margin isn't divided by the length of `w`.

    >>> margins(np.array([[1.0, 0.0], [1.0, 3.0]]), np.array([-1, -1]), np.array([-1.0, 2.0]))
    array([ 1., -5.])
    """
    raise NotImplementedError


def decision_boundary(w: np.ndarray, x1: np.ndarray) -> np.ndarray:
    """For each value in `x1`, the x_2 at which w_0 + w_1*x_1 + w_2*x_2 = 0.

    `w` is [w_0, w_1, w_2], with w_2 != 0. `x1` has shape (N,), and so has the result.

    >>> decision_boundary(np.array([-6.0, 1.0, 2.0]), np.array([0.0, 4.0]))
    array([3., 1.])
    """
    raise NotImplementedError


# Written question (3 points): A prediction can be right, a 0 that should be 1, or a 1 that
# should be 0. What does the perceptron rule do to w in each case, and what does that do to the
# example's score?
answer_three_cases = r"""
Write your answer here.
"""
