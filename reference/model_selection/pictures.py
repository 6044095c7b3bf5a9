"""Pictures for the reports of students who fail an exercise."""

import numpy as np

from autograder import Plot, Series, picture


def loss_plot(yours, right):
    y_hat = np.linspace(-2, 4, 25)
    y = np.ones_like(y_hat)
    series = [
        Series("yours", y_hat, yours(y, y_hat), "yours"),
        Series("right", y_hat, right(y, y_hat), "right"),
    ]
    return Plot("The loss of each prediction when y = 1", "prediction ŷ", "loss", series)


@picture("absolute_loss")
def absolute_loss_curve(student, solution):
    return loss_plot(student.absolute_loss, solution.absolute_loss)


@picture("squared_loss")
def squared_loss_curve(student, solution):
    return loss_plot(student.squared_loss, solution.squared_loss)


@picture("learning_curve")
def learning_curve_of_a_line(student, solution):
    def fit(X, y):
        return np.linalg.lstsq(X, y, rcond=None)[0]

    def error(model, X, y):
        return np.mean((np.dot(X, model) - y) ** 2)

    steps = np.arange(40)
    X = np.column_stack([np.ones(40), np.cos(steps)])
    y = X @ [1, 2] + np.sin(steps**2)
    sizes = [2, 3, 4, 6, 8, 12, 16, 20]
    data = fit, error, X[:20], y[:20], X[20:], y[20:], sizes
    series = [
        Series("yours", sizes, student.learning_curve(*data), "yours"),
        Series("right", sizes, solution.learning_curve(*data), "right"),
    ]
    return Plot("A line fitted to more and more noisy points", "training rows", "error", series)
