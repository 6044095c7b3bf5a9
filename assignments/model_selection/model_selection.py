"""Model selection: measure how good a model is, and choose between models without fooling yourself.

`y` holds the true values or labels, and `y_hat` the predictions. Both have shape (N,), with N >= 1.
`X` has shape (N, d), one row for each example. Indices count from 0.

Some exercises are handed functions, and must work whatever those compute:

- `loss(y, y_hat)` works element by element, on arrays or on numbers. It need not be symmetric,
  and may be negative.
- `fit(X, y)` returns a model, which only `error` knows how to use.
- `error(model, X, y)` returns a number, which may be negative. Lower is better.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def absolute_loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
    """The loss |y_i - y_hat_i| of every example, as an array of shape (N,).

    >>> absolute_loss(np.array([1.0, 3.0]), np.array([1.5, 1.0]))
    array([0.5, 2. ])
    """
    raise NotImplementedError


def squared_loss(y: np.ndarray, y_hat: np.ndarray, c: float = 1.0) -> np.ndarray:
    """The loss c*(y_i - y_hat_i)^2 of every example, as an array of shape (N,).

    The factor `c` is positive, and is 1 unless the caller gives another.

    >>> squared_loss(np.array([1.0, 3.0]), np.array([2.0, 0.0]), 0.5)
    array([0.5, 4.5])
    """
    raise NotImplementedError


def zero_one_loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
    """For every example, 0 if its two labels are equal and 1 if not, as an array of shape (N,).

    The labels may be any integers, and there may be more than two classes.

    >>> zero_one_loss(np.array([0, 1, 5]), np.array([0, 2, 1]))
    array([0, 1, 1])
    """
    raise NotImplementedError


def empirical_loss(loss: Callable[..., Any], y: np.ndarray, y_hat: np.ndarray) -> float:
    """The mean loss over the examples: (1/N)*sum_i loss(y_i, y_hat_i).

    With the zero-one loss, this is the error rate.

    >>> print(empirical_loss(zero_one_loss, np.array([0, 1, 1, 0]), np.array([0, 1, 0, 0])))
    0.25
    """
    raise NotImplementedError


def generalization_loss(
    loss: Callable[..., Any], y: np.ndarray, y_hat: np.ndarray, p: np.ndarray
) -> float:
    """The expected loss sum_i p_i*loss(y_i, y_hat_i), where example i turns up with probability p_i.

    `p` has shape (N,) and adds up to 1. Some of its values may be 0.

    >>> y, y_hat = np.array([1.0, 3.0]), np.array([5.0, 1.0])
    >>> print(generalization_loss(absolute_loss, y, y_hat, np.array([0.25, 0.75])))
    2.5
    """
    raise NotImplementedError


def map_hypothesis(likelihoods: np.ndarray, priors: np.ndarray) -> int:
    """The index of the hypothesis h with the largest P(data|h)*P(h). On a tie, the first of them.

    `likelihoods` holds P(data|h) and `priors` holds P(h), for one hypothesis or more. Both have
    shape (H,). Any of their values may be tiny or 0, but at least one product is positive.

    >>> print(map_hypothesis(np.array([0.9, 0.5, 0.1]), np.array([0.1, 0.3, 0.6])))
    1
    """
    raise NotImplementedError


def split_indices(
    n: int, val_fraction: float, test_fraction: float, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Deal the indices 0...n-1 at random into three arrays of integers: `(train, val, test)`.

    Every index goes into exactly one part, and any index may land in any part. `val` holds
    val_fraction*n of them and `test` holds test_fraction*n, each rounded up or down as you like.
    `train` holds the rest. Either fraction may be 0, and together they leave room for `train`.

    `seed` is a small whole number, 0 or more. The same seed gives the same split every time, and
    other seeds give other splits. Use any random generator.

    >>> [len(part) for part in split_indices(16, 0.25, 0.125, 0)]
    [10, 4, 2]
    """
    raise NotImplementedError


def k_fold_indices(n: int, k: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """A list of k folds, where 2 <= k <= n. A fold is a pair `(train, val)` of arrays of indices.

    Every index 0...n-1 is in the `val` of exactly one fold, and the sizes of the `val` parts differ
    by at most 1. A fold's `train` holds all the indices that its `val` doesn't, once each. Any
    such folds are right, shuffled or not.

    >>> sorted((len(train), len(val)) for train, val in k_fold_indices(7, 3))
    [(4, 3), (5, 2), (5, 2)]
    """
    raise NotImplementedError


def cross_validate(
    fit: Callable[..., Any],
    error: Callable[..., float],
    X: np.ndarray,
    y: np.ndarray,
    folds: list[tuple[np.ndarray, np.ndarray]],
) -> float:
    """The mean, over the folds, of the error on the `val` rows of a model fitted on `train`.

    `folds` is a list of one or more pairs `(train, val)` of arrays of row indices. Use them as
    they are: they need not come from `k_fold_indices`, and a fold need not use every row. Each
    fold counts the same, whatever its size. `fit` must see a fold's `train` rows and no others.

    In this example a model is the largest y that it has seen, and its error counts larger ones.

    >>> fit, error = lambda X, y: max(y), lambda model, X, y: sum(y > model)
    >>> X, y = np.ones((3, 2)), np.array([1.0, 2.0, 3.0])
    >>> folds = [(np.array([0]), np.array([1, 2])), (np.array([0, 1]), np.array([2]))]
    >>> print(cross_validate(fit, error, X, y, folds))
    1.5
    """
    raise NotImplementedError


def select_hyperparameter(
    candidates: list[float],
    fit: Callable[..., Any],
    error: Callable[..., float],
    X: np.ndarray,
    y: np.ndarray,
    folds: list[tuple[np.ndarray, np.ndarray]],
) -> float:
    """The candidate with the lowest cross-validated error. On a tie, the first in the list.

    `candidates` is a list of one or more numbers, in any order. Here `fit` takes a third argument:
    `fit(X, y, candidate)`. The rest is as in `cross_validate`.

    >>> fit, error = lambda X, y, candidate: candidate * y[0], lambda model, X, y: model != y[0]
    >>> X, y, folds = np.ones((2, 2)), np.array([2.0, 6.0]), [(np.array([0]), np.array([1]))]
    >>> print(select_hyperparameter([5.0, 3.0, 1.0], fit, error, X, y, folds))
    3.0
    """
    raise NotImplementedError


def learning_curve(
    fit: Callable[..., Any],
    error: Callable[..., float],
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    sizes: list[int],
) -> np.ndarray:
    """For each m in `sizes`, the test error of a model fitted on the first m training rows.

    `sizes` is a list of one or more whole numbers, from 1 to the number of training rows, in any
    order and maybe with repeats. The result has one error for each of them, in the same order.
    Every model is measured on the whole test set, and `fit` must never see a test row.

    >>> fit, error = lambda X, y: max(y), lambda model, X, y: sum(y > model)
    >>> X, y_train, y_test = np.ones((3, 2)), np.array([1.0, 3.0, 5.0]), np.array([2.0, 4.0, 4.5])
    >>> learning_curve(fit, error, X, y_train, X, y_test, [1, 2, 3])
    array([3, 2, 0])
    """
    raise NotImplementedError


# Written question (2 points): Why not choose a hyperparameter by the error on the training set?
answer_why_not_training_set = r"""
Write your answer here.
"""


# Written question (2 points): Why not choose it by the error on the test set?
answer_why_not_test_set = r"""
Write your answer here.
"""


# Written question (3 points): A learning curve levels off at a high error. What does that tell
# you, and what would you try next?
answer_high_plateau = r"""
Write your answer here.
"""
