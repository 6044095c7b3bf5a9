"""The public checks of linear regression. Hidden checks try the same ideas on many more inputs."""

import numpy as np

from . import assert_close, check

# The lecture's example: the points (1, 1), (2, 3) and (4, 3).
X = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]])
y = np.array([1.0, 3.0, 3.0])

# Two features, so that nothing can lean on there being one.
X2 = np.array([[1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 2.0, 2.0], [1.0, -1.0, 1.0]])
y2 = np.array([0.0, 3.0, 3.0, -2.0])


@check("add_bias")
def test_ones_go_in_front(student):
    """A column of ones goes in front of one feature, or of several."""
    one = student.add_bias(np.array([[1.0], [2.0], [4.0]]))
    two = student.add_bias(np.array([[0.5, 3.0], [-1.0, 2.0]]))
    assert_close(one, X)
    assert_close(two, [[1, 0.5, 3], [1, -1, 2]])


@check("predict")
def test_scores_of_the_lecture_example(student):
    """Each row's score is its weighted sum."""
    line = student.predict(X, np.array([1.0, 0.57]))
    plane = student.predict(X2, np.array([2.0, 1.0, -3.0]))
    assert_close(line, [1.57, 2.14, 3.28])
    assert_close(plane, [-1, 3, -2, -2])


@check("train_loss")
def test_loss_of_the_lecture_example(student):
    """In the lecture's example, the weights [1, 0.57] have a loss of 0.38."""
    loss = student.train_loss(X, y, np.array([1.0, 0.57]))
    assert_close(loss, (0.3249 + 0.7396 + 0.0784) / 3)


@check("fit_univariate")
def test_line_of_the_lecture_example(student):
    """The best line through the lecture's points is 1 + (4/7)·x."""
    assert_close(student.fit_univariate(np.array([1.0, 2.0, 4.0]), y), [1, 4 / 7])


@check("normal_equation")
def test_weights_of_small_problems(student):
    """The normal equation finds the lecture's line, and a plane through four points."""
    line = student.normal_equation(X, y)
    plane = student.normal_equation(X2, y2)
    assert_close(line, [1, 4 / 7])
    assert_close(plane, [1, 2, -1])


@check("loss_gradient")
def test_gradient_of_the_lecture_example(student):
    """The gradient is right at two points of the lecture's example."""
    at_zero = student.loss_gradient(X, y, np.array([0.0, 0.0]))
    elsewhere = student.loss_gradient(X, y, np.array([1.0, 2.0]))
    assert_close(at_zero, [-14 / 3, -38 / 3])
    assert_close(elsewhere, [20 / 3, 20])


@check("gradient_descent")
def test_steps_down_a_bowl(student):
    """Descent takes 0, 1 or 3 steps down a tilted bowl."""

    def gradient(w):
        """w ↦ [2·w[0] + w[1], w[0] + w[1]]"""
        return np.array([2 * w[0] + w[1], w[0] + w[1]])

    for steps, expected in [(1, [-2, 6]), (3, [-2, 3.5]), (0, [-8, 4])]:
        w = student.gradient_descent(gradient, np.array([-8.0, 4.0]), 0.5, steps)
        assert_close(w, expected)


@check("fit_gradient_descent")
def test_first_steps_on_the_lecture_example(student):
    """Descent on the lecture's example is right after 0, 1 and 2 steps."""
    start = np.array([1.0, 2.0])
    none, one, two = (student.fit_gradient_descent(X, y, start, 0.03, n) for n in (0, 1, 2))
    assert_close(one, [0.8, 1.4])
    assert_close(two, [0.696, 1.08])
    assert_close(none, start)


@check("lms_update")
def test_lms_step_on_the_lecture_example(student):
    """One LMS step adds up the corrections of all three rows."""
    assert_close(student.lms_update(X, y, np.array([1.0, 2.0]), 0.05), [0.5, 0.5])


@check("fit_sgd")
def test_epochs_on_the_lecture_example(student):
    """The weights move after every row, for 0, 1 and 2 epochs."""
    start = np.array([1.0, 0.0])
    none, one, two = (student.fit_sgd(X, y, start, 0.1, epochs) for epochs in (0, 1, 2))
    assert_close(one, [1.22, 0.48])
    assert_close(two, [1.1813, 0.3292])
    assert_close(none, start)
