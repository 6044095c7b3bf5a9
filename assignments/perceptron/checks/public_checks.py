"""The public checks of the perceptron. Hidden checks try the same ideas on many more inputs."""

import numpy as np

from . import assert_close, check

# The lecture's example: the points (0, 2), (−2, 0) and (1, −1).
X = np.array([[1.0, 0.0, 2.0], [1.0, -2.0, 0.0], [1.0, 1.0, -1.0]])
w = np.array([0.0, -0.6, 0.6])

# Weights that put the first of those points exactly on the boundary.
w_tied = np.array([-2.0, 2.0, 1.0])


@check("threshold")
def test_threshold_of_arrays_and_numbers(student):
    """The threshold works on an array and on a number, and gives 1 at 0."""
    several = student.threshold(np.array([-2.0, 0.0, 0.25]))
    below, above = student.threshold(-0.25), student.threshold(3.0)
    assert_close(several, [0, 1, 1])
    assert_close(below, 0)
    assert_close(above, 1)


@check("classify")
def test_classes_of_the_lecture_example(student):
    """The lecture's points get the classes 1, 1 and 0, and a point on the boundary gets 1."""
    classes, tied = student.classify(X, w), student.classify(X, w_tied)
    assert_close(classes, [1, 1, 0])
    assert_close(tied, [1, 0, 0])


@check("perceptron_update")
def test_three_cases_of_the_rule(student):
    """The weights move after either kind of mistake, and stay after a right prediction."""
    too_high = student.perceptron_update(np.array([1.0, 2.0]), 0, np.array([1.0, 3.0]), 0.5)
    too_low = student.perceptron_update(np.array([1.0, -2.0]), 1, np.array([1.0, 3.0]), 0.5)
    right = student.perceptron_update(np.array([1.0, -2.0]), 0, np.array([1.0, 3.0]), 0.5)
    assert_close(too_high, [0.5, 2])
    assert_close(too_low, [1.5, 2])
    assert_close(right, [1, 3])


@check("fit_perceptron")
def test_learning_logical_and(student):
    """Training on logical AND is right after 0, 1 and 2 epochs, and at its end."""
    inputs = np.array([[1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]])
    labels, start = np.array([0, 0, 0, 1]), np.array([0.0, 0.0, 0.0])
    none, one, two, done = (
        student.fit_perceptron(inputs, labels, start, 0.5, epochs) for epochs in (0, 1, 2, 20)
    )
    assert_close(one, ([0, 0.5, 0.5], 2))
    assert_close(two, ([-0.5, 1, 0.5], 5))
    assert_close(done, ([-1.5, 1, 0.5], 11))
    assert_close(none, ([0, 0, 0], 0))


@check("to_signed")
def test_zeros_become_minus_one(student):
    """A 0 becomes −1, and a 1 stays."""
    mixed, alike = student.to_signed(np.array([1, 0, 0, 1])), student.to_signed(np.array([0, 0]))
    assert_close(mixed, [1, -1, -1, 1])
    assert_close(alike, [-1, -1])


@check("classify_signed")
def test_signs_of_the_lecture_example(student):
    """The lecture's points get the signs +1, +1 and −1, and a point on the boundary gets +1."""
    signs, tied = student.classify_signed(X, w), student.classify_signed(X, w_tied)
    assert_close(signs, [1, 1, -1])
    assert_close(tied, [1, -1, -1])


@check("margins")
def test_margins_of_the_lecture_example(student):
    """A margin is positive on the label's side of the boundary, and negative on the other."""
    one_wrong = student.margins(X, np.array([1, -1, -1]), w)
    tied = student.margins(X, np.array([1, 1, -1]), w_tied)
    assert_close(one_wrong, [1.2, -1.2, 1.2])
    assert_close(tied, [0, -6, 1])


@check("decision_boundary")
def test_boundary_of_the_lecture_example(student):
    """The lecture's boundary is the line x₂ = x₁, and a bias moves a line off the origin."""
    x1 = np.array([-1.0, 0.0, 2.0])
    diagonal = student.decision_boundary(w, x1)
    moved = student.decision_boundary(np.array([-6.0, 1.0, 2.0]), x1)
    assert_close(moved, [3.5, 3, 2])
    assert_close(diagonal, [-1, 0, 2])
