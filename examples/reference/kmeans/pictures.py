"""Pictures that set a student's answers beside the right ones."""

import numpy as np

from autograder import Plot, Series, picture

X = np.array([[0.0, 0.0], [1.0, 2.0], [3.0, 1.0], [4.0, 3.0], [8.0, 4.0], [9.0, 2.0]])


@picture("fit_kmeans")
def path_of_a_centre(student, solution):
    right, yours = (
        np.array([functions.fit_kmeans(X, X[:2], steps)[1] for steps in range(4)])
        for functions in (solution, student)
    )
    paths = [Series("right", *right.T, "right"), Series("yours", *yours.T, "yours")]
    return Plot("Three moves of a centre", "x₁", "x₂", [Series("points", *X.T, "dots"), *paths])
