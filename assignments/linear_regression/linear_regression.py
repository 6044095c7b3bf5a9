"""Linear regression: predict a number as a weighted sum of the inputs, and learn the weights.

Unless a function says otherwise, `X` has shape (N, d) and its first column is the bias input 1,
`y` has shape (N,) and `w` has shape (d,), with N >= 1 and d >= 2. All hold floats. `alpha` is the
step size.
"""

from collections.abc import Callable

import numpy as np


def add_bias(X: np.ndarray) -> np.ndarray:
    """Put a column of ones in front of the features, so that the first weight is the bias.

    Here `X` has shape (N, k), with k >= 1, and holds only features. The result has shape (N, k + 1).

    >>> add_bias(np.array([[2.0], [5.0]]))
    array([[1., 2.],
           [1., 5.]])
    """
    raise NotImplementedError


def predict(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The score w*x_i of every row of `X`, as an array of shape (N,).

    >>> predict(np.array([[1.0, 2.0], [1.0, 5.0]]), np.array([1.0, 3.0]))
    array([ 7., 16.])
    """
    raise NotImplementedError


def train_loss(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    """The mean squared error, (1/N)*sum_i(w*x_i - y_i)^2.

    Some slides use the sum. Here it is the mean, and there is no factor 1/2.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]), np.array([1.0, 3.0, 3.0])
    >>> print(round(train_loss(X, y, np.array([1.0, 0.57])), 2))
    0.38
    """
    raise NotImplementedError


def fit_univariate(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The least-squares line w_0 + w_1*x, as [w_0, w_1], from the closed form.

        w_1 = (N*sum x_i y_i - sum x_i*sum y_i) / (N*sum x_i^2 - (sum x_i)^2)
        w_0 = (sum y_i - w_1*sum x_i) / N

    `x` has shape (N,), and not all of its values are equal.

    >>> fit_univariate(np.array([0.0, 1.0, 2.0]), np.array([1.0, 3.0, 5.0]))
    array([1., 2.])
    """
    raise NotImplementedError


def normal_equation(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weights, of shape (d,), that solve X^T X*w = X^T y. `X` has full column rank.

    >>> X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> normal_equation(X, np.array([1.0, 3.0, 5.0]))
    array([1., 2.])
    """
    raise NotImplementedError


def loss_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The gradient of `train_loss` at `w`: (2/N)*X^T(Xw - y), of shape (d,).

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([2.0, 1.0])
    >>> loss_gradient(X, y, np.array([0.0, 1.0]))
    array([1., 5.])
    """
    raise NotImplementedError


def gradient_descent(
    gradient: Callable[[np.ndarray], np.ndarray], w0: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    """The weights after exactly `steps` updates w <- w - alpha*gradient(w), starting from `w0`.

    Update all the weights at once, not one after another as in the slides' pseudocode. `steps` may
    be 0. `gradient` takes and returns an array of the shape of `w0`, which is (d,).

    >>> gradient_descent(lambda w: 2 * w, np.array([4.0, -8.0]), 0.25, 2)
    array([ 1., -2.])
    """
    raise NotImplementedError


def fit_gradient_descent(
    X: np.ndarray, y: np.ndarray, w0: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    """The weights after exactly `steps` steps of gradient descent on `train_loss`, from `w0`.

    `steps` may be 0. The result has shape (d,).

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([2.0, 1.0])
    >>> fit_gradient_descent(X, y, np.array([0.0, 1.0]), 0.1, 1)
    array([-0.1,  0.5])
    """
    raise NotImplementedError


def lms_update(X: np.ndarray, y: np.ndarray, w: np.ndarray, alpha: float) -> np.ndarray:
    """The weights after one batch LMS step: w + alpha*sum_i(y_i - w*x_i)*x_i, of shape (d,).

    This is a sum over the rows, not a mean, and the factor 2 is folded into alpha.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 3.0], [1.0, 0.0]]), np.array([2.0, 1.0, 3.0])
    >>> lms_update(X, y, np.array([0.0, 1.0]), 0.1)
    array([0.2, 0.5])
    """
    raise NotImplementedError


def fit_sgd(X: np.ndarray, y: np.ndarray, w0: np.ndarray, alpha: float, epochs: int) -> np.ndarray:
    """The weights after stochastic gradient descent from `w0`, of shape (d,).

    One epoch applies w <- w + alpha*(y_i - w*x_i)*x_i to each row in turn, from the first to the last,
    without shuffling. Run exactly `epochs` of them, which may be 0.

    >>> X, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([2.0, 1.0])
    >>> fit_sgd(X, y, np.array([0.0, 0.0]), 0.5, 1)
    array([ 0., -1.])
    """
    raise NotImplementedError


# Written question (3 points): The normal equation gives the best weights in one go. Why would
# anyone use gradient descent?
answer_why_descent = r"""
Write your answer here.
"""
