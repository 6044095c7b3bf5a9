"""Wrong functions that learners write. Each must lose marks, and each has its own message."""

import numpy as np
from linear_regression import loss_gradient

from autograder import mistake


@mistake("add_bias", "You put the ones in the last column. In this course the bias comes first.")
def bias_last(X):
    return np.column_stack([X, np.ones(len(X))])


@mistake("train_loss", "You add up the squared errors but never divide by N.")
def sum_for_mean(X, y, w):
    return np.sum((X @ w - y) ** 2)


@mistake(
    "fit_gradient_descent",
    "You take the gradient at `w0` every time. Take it at the current weights.",
)
def gradient_at_the_start(X, y, w0, alpha, steps):
    return w0 - steps * alpha * loss_gradient(X, y, w0)
