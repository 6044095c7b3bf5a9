"""The public checks of regularization. Hidden checks try the same ideas on many more inputs."""

import numpy as np

from . import assert_close, check

# The lecture's example: the points (1, 1), (2, 3) and (4, 3).
X = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]])
y = np.array([1.0, 3.0, 3.0])

# Two features, so that nothing can lean on there being one.
X2 = np.array([[1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 2.0, 2.0], [1.0, -1.0, 1.0]])
y2 = np.array([0.0, 3.0, 3.0, -2.0])


@check("complexity")
def test_complexity_of_three_weights(student):
    """The complexity adds up the powers of the weights' sizes, for p = 1, 2 and 1.5."""
    one, two, between = (student.complexity(np.array([1.0, -4.0, 9.0]), p) for p in (1, 2, 1.5))
    assert_close(one, 14)
    assert_close(two, 98)
    assert_close(between, 36)


@check("regularized_cost")
def test_cost_of_the_lecture_example(student):
    """The cost is the sum of the squared errors plus λ times the complexity."""
    w = np.array([-2.0, 2.0])
    none, lasso, ridge = (student.regularized_cost(X, y, w, *c) for c in [(0, 2), (3, 1), (0.5, 2)])
    assert_close(none, 11)
    assert_close(lasso, 23)
    assert_close(ridge, 15)


@check("fit_ridge")
def test_ridge_on_the_lecture_example(student):
    """Ridge gives the least-squares line at λ = 0, shrinks it at λ = 2, and copes with one row."""
    plain, shrunk = student.fit_ridge(X, y, 0.0), student.fit_ridge(X, y, 2.0)
    one_row = student.fit_ridge(np.array([[1.0, 2.0, -2.0]]), np.array([5.0]), 1.0)
    assert_close(plain, [1, 4 / 7])
    assert_close(shrunk, [14 / 33, 23 / 33])
    assert_close(one_row, [0.5, 1, -1])


@check("ridge_gradient")
def test_gradient_of_small_problems(student):
    """The gradient is right for a line, and for a plane that fits its points exactly."""
    line = student.ridge_gradient(X, y, np.array([1.0, 2.0]), 0.5)
    plane = student.ridge_gradient(X2, y2, np.array([1.0, 2.0, -1.0]), 3.0)
    assert_close(line, [21, 62])
    assert_close(plane, [6, 12, -6])


@check("fit_ridge_gd")
def test_first_steps_on_the_lecture_example(student):
    """Descent on the lecture's example is right after 0, 1 and 2 steps."""
    start = np.array([1.0, 2.0])
    none, one, two = (student.fit_ridge_gd(X, y, 0.5, start, 0.01, n) for n in (0, 1, 2))
    assert_close(one, [0.79, 1.38])
    assert_close(two, [0.6815, 1.056])
    assert_close(none, start)


@check("soft_threshold")
def test_threshold_of_an_array_and_a_number(student):
    """Values move towards 0 by t and stop there, in an array or alone."""
    array = student.soft_threshold(np.array([3.0, 0.5, 0.0, -1.0, -2.5]), 1.0)
    number = student.soft_threshold(-5.0, 2.0)
    assert_close(array, [2, 0, 0, 0, -1.5])
    assert_close(number, -3)


@check("fit_lasso")
def test_lasso_on_small_problems(student):
    """The LASSO shrinks a line, and drops the weaker feature of a plane."""
    line = student.fit_lasso(np.array([[1.0, -1.0], [1.0, 1.0]]), np.array([1.0, 5.0]), 4.0)
    plane = student.fit_lasso(X2, y2, 2.0)
    # Weights that are further off than this cost more than the task allows.
    assert_close(line, [2, 1], atol=0.04)
    assert_close(plane, [0, 5 / 3, 0], atol=0.06)
