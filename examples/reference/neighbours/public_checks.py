"""The public checks of nearest neighbours."""

import numpy as np
import pytest

from autograder import assert_close, check

X, Y = np.array([[0.0, 0.0], [6.0, 8.0], [6.0, 9.0]]), np.array([0, 1, 1])


@check("Scaler")
def test_two_points(student):
    """1 and 5 become −1 and 1, but only after `fit`."""
    scaler, points = student.Scaler(), np.array([[1.0], [5.0]])
    with pytest.raises(RuntimeError):
        scaler.transform(points)
    assert_close(scaler.fit(points).transform(points), [[-1], [1]])


@check("KNN.distances")
def test_right_triangles(student):
    """(3, 4) is 5 away from both (0, 0) and (6, 8)."""
    assert_close(student.KNN(1).fit(X[:2], Y[:2]).distances(np.array([[3.0, 4.0]])), [[5, 5]])


@check("KNN.predict")
def test_outvoted(student):
    """The nearest point decides alone with k = 1, and is outvoted with k = 3."""
    Q = np.array([[1.0, 1.0]])
    assert_close(student.KNN(k=1).fit(X, Y).predict(Q), [0])
    assert_close(student.KNN(k=3).fit(X, Y).predict(Q), [1])
