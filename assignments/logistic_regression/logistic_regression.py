"""Logistic regression: turn a weighted sum into a probability, and learn the weights by descent.

Unless a function says otherwise, `X` has shape (N, d) and its first column is the bias input 1
(first, although some slides put it last), and `w` has shape (d,), with N >= 1 and d >= 2. Both hold
floats. `y` has shape (N,) and holds the integers 0 and 1. `alpha` is the step size.

h_i stands for sigmoid(w*x_i). Scores w*x_i lie within +-100, unless a function says otherwise.
"""

import numpy as np


def sigmoid(z: np.ndarray | float) -> np.ndarray | float:
    """The logistic function g(z) = 1/(1 + e^(-z)). One slide prints e^(+z), which is a misprint.

    `z` is one number, or an array of shape (N,). The result has the same shape.

    It must be finite for |z| up to 1000, where an exponential can overflow; a warning costs
    nothing. Beyond |z| = 12 the result may be off by 1e-6, so you may clip `z` at +-20 or wider.

    >>> sigmoid(np.array([-1000.0, 0.0, 2.0])).round(4)
    array([0.    , 0.5   , 0.8808])
    >>> print(sigmoid(0.0))
    0.5
    """
    raise NotImplementedError


def sigmoid_derivative(z: np.ndarray | float) -> np.ndarray | float:
    """The slope of the sigmoid at `z`: g(z)*(1 - g(z)).

    `z` is one score, or an array of shape (N,), within +-100. The result has the same shape.

    >>> sigmoid_derivative(np.array([0.0, 2.0])).round(4)
    array([0.25 , 0.105])
    """
    raise NotImplementedError


def predict_proba(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """For every row of `X`, the probability h_i = sigmoid(w*x_i) of class 1. The shape is (N,).

    Scores may reach +-1000, as in `sigmoid`.

    >>> predict_proba(np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([-1.0, 1.0])).round(4)
    array([0.5   , 0.8808])
    """
    raise NotImplementedError


def predict(X: np.ndarray, w: np.ndarray, cutoff: float = 0.5) -> np.ndarray:
    """The class of every row: 1 where h_i >= `cutoff`, and 0 elsewhere. The shape is (N,).

    0 < `cutoff` < 1, and it is 0.5 if none is given. A probability equal to it gives 1.

    >>> X, w = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 3.0]]), np.array([-1.0, 1.0])
    >>> print(predict(X, w), predict(X, w, 0.8))
    [0 1 1] [0 0 1]
    """
    raise NotImplementedError


def risk_cutoff(cost_fp: float, cost_fn: float) -> float:
    """The cutoff with the least expected cost: cost_fp/(cost_fp + cost_fn).

    A false positive costs `cost_fp` and a false negative `cost_fn`. Both are numbers above 0.

    >>> print(risk_cutoff(1.0, 4.0))
    0.2
    """
    raise NotImplementedError


def squared_loss_update(X: np.ndarray, y: np.ndarray, w: np.ndarray, alpha: float) -> np.ndarray:
    """The weights after one batch step under squared loss: w + alpha*sum_i(y_i - h_i)*h_i*(1 - h_i)*x_i.

    This is a sum over the rows, not a mean, and the factor 2 is folded into alpha. The shape is (d,).

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([0, 1])
    >>> squared_loss_update(X, y, np.array([0.0, 0.0]), 2.0)
    array([0. , 0.5])
    """
    raise NotImplementedError


def cross_entropy(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    """The mean over the rows of -y_i*ln(h_i) - (1 - y_i)*ln(1 - h_i), with natural logarithms.

    Scores may reach +-1000. There h_i rounds to 0 or 1, and the loss must still be finite. You may
    guard the logarithms, by adding or by clipping, with a number of up to 1e-5.

    The slides' simplified form has a misprint. For a score s, the row's loss is ln(1 + e^(+s)) - y*s.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([0, 1])
    >>> print(round(cross_entropy(X, y, np.array([-1.0, 1.0])), 2))
    0.41
    """
    raise NotImplementedError


def cross_entropy_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The gradient of `cross_entropy` at `w`: (1/N)*X^T(h - y), of shape (d,).

    The slides leave out the 1/N. Here it stays, since the loss is a mean.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([0, 1])
    >>> cross_entropy_gradient(X, y, np.array([0.0, 0.0]))
    array([ 0. , -0.5])
    """
    raise NotImplementedError


def fit_logistic(
    X: np.ndarray, y: np.ndarray, w0: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    """The weights after exactly `steps` steps of gradient descent on `cross_entropy`, from `w0`.

    A step updates all the weights at once: w <- w - alpha*(1/N)*X^T(h - y). `steps` may be 0. The result
    has shape (d,).

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([0, 1])
    >>> fit_logistic(X, y, np.array([0.0, 0.0]), 0.5, 1)
    array([0.  , 0.25])
    """
    raise NotImplementedError


def fit_one_vs_rest(
    X: np.ndarray, y: np.ndarray, alpha: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """One classifier for each class, as `(classes, W)`.

    Here `y` may hold any integers, with K >= 2 distinct values. `classes` holds those, in rising
    order, and has shape (K,). `W` has shape (K, d), also for K = 2. Its row k is what
    `fit_logistic` learns from zeros in `steps` steps, which may be 0, when `classes[k]` counts as 1
    and every other class as 0.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([7, -2])
    >>> fit_one_vs_rest(X, y, 0.5, 1)
    (array([-2,  7]), array([[ 0.  ,  0.25],
           [ 0.  , -0.25]]))
    """
    raise NotImplementedError


def predict_one_vs_rest(X: np.ndarray, classes: np.ndarray, W: np.ndarray) -> np.ndarray:
    """For every row of `X`, the label whose classifier gives the highest probability.

    `classes` and `W` are as `fit_one_vs_rest` returns them. The slides take the maximum itself;
    here it is the entry of `classes` at which the maximum is reached. Scores lie within +-12, and no
    two tie for the maximum. The result has shape (N,).

    >>> X, W = np.array([[1.0, -1.0], [1.0, 3.0]]), np.array([[0.0, 1.0], [0.0, -1.0]])
    >>> predict_one_vs_rest(X, np.array([-2, 7]), W)
    array([ 7, -2])
    """
    raise NotImplementedError


# Written question (3 points): The perceptron already classifies with a step. Why replace the
# step by a sigmoid?
answer_why_sigmoid = r"""
Write your answer here.
"""


# Written question (3 points): A screening test calls in patients who may have a serious illness
# (class 1) for a closer look. Which way should its cutoff move from 0.5, why, and at what
# price?
answer_screening = r"""
Write your answer here.
"""
