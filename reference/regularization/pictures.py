"""Pictures for the reports of students who fail an exercise."""

import numpy as np

from autograder import Plot, Series, picture

X = np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 2.0]])
y = np.array([1.0, 2.0, 6.0])


def both(student, solution, points):
    """The curve `points(functions) -> (x, y)`, by the student's functions and by the right ones."""
    return [Series("yours", *points(student), "yours"), Series("right", *points(solution), "right")]


@picture("fit_ridge")
def ridge_path(student, solution):
    def points(functions):
        return np.transpose([functions.fit_ridge(X, y, lam) for lam in (0.0, 0.5, 1.5, 4.0, 12.0)])

    title = "The ridge weights of three points, as λ grows from 0 to 12"
    return Plot(title, "bias w₀", "slope w₁", both(student, solution, points))


@picture("fit_ridge_gd")
def descent_path(student, solution):
    def points(functions):
        start = np.array([-1.0, 3.0])
        return np.transpose([functions.fit_ridge_gd(X, y, 2.0, start, 0.04, n) for n in range(8)])

    title = "The first seven steps of descent, from (−1, 3)"
    return Plot(title, "bias w₀", "slope w₁", both(student, solution, points))


@picture("soft_threshold")
def threshold_curve(student, solution):
    z = np.linspace(-3, 3, 61)
    series = both(student, solution, lambda functions: (z, functions.soft_threshold(z, 1.0)))
    return Plot("The soft threshold with t = 1", "z", "S(z, 1)", series)


@picture("fit_lasso")
def lasso_line(student, solution):
    """One fit only, as each takes hundreds of sweeps."""
    x = X[:, 1]
    lines = both(student, solution, lambda functions: (x, X @ functions.fit_lasso(X, y, 6.0)))
    title = "The LASSO line through three points, with λ = 6"
    return Plot(title, "x", "y", [Series("data", x, y, "dots"), *lines])
