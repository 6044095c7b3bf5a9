"""The public checks of k-means."""

import numpy as np

from autograder import assert_close, check

X = np.array([[0.0, 0.0], [0.0, 2.0], [5.0, 1.0], [7.0, 1.0]])
CENTRES = np.array([[7.0, 1.0], [4.0, 1.0]])


@check("assign")
def test_four_points(student):
    """Each of four points goes to the nearer of two centres."""
    assert_close(student.assign(X, CENTRES), [1, 1, 1, 0])


@check("move_centres")
def test_two_pairs(student):
    """Each centre moves to the middle of its two points."""
    assert_close(student.move_centres(X, np.array([1, 1, 0, 0]), CENTRES), [[6, 1], [0, 1]])


@check("fit_kmeans")
def test_two_rounds(student):
    """Two rounds find the two pairs."""
    assert_close(student.fit_kmeans(X, CENTRES, 2), [[6, 1], [0, 1]])


@check("choose_centres")
def test_two_of_four(student):
    """Two centres are two different points of the four."""
    chosen = {tuple(row) for row in student.choose_centres(X, 2, 0)}
    assert len(chosen) == 2, "There should be two different centres."
    assert chosen <= set(map(tuple, X)), "A centre isn't a row of X."
