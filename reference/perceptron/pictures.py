"""Pictures that set a student's answers beside the right ones."""

import numpy as np

from autograder import Plot, Series, picture

X = np.array([[1.0, 0, 2], [1, 2, 1], [1, -2, 0], [1, 1, -1], [1, 1, 3], [1, -1, -2]])
y = np.array([1, 0, 1, 0, 1, 0])
ENDS = np.array([-3.0, 3.0])


def boundaries(title, solution, right, yours, rows=slice(None)):
    """The lines of two weight vectors, among some of the points."""
    points, labels = X[rows, 1:], y[rows]
    return Plot(
        title,
        "x₁",
        "x₂",
        [
            Series("class 1", *points[labels == 1].T, "dots"),
            Series("class 0", *points[labels == 0].T, "crosses"),
            Series("right", ENDS, solution.decision_boundary(right, ENDS), "right"),
            Series("yours", ENDS, solution.decision_boundary(yours, ENDS), "yours"),
        ],
    )


@picture("threshold")
def step(student, solution):
    z = np.arange(-20, 21) / 10
    right, yours = (f.threshold(z) for f in (solution, student))
    series = [Series("right", z, right, "right"), Series("yours", z, yours, "yours")]
    return Plot("The threshold", "z", "class", series)


@picture("perceptron_update")
def boundary_after_an_update(student, solution):
    w = np.array([0.5, -0.5, 2.0])
    right, yours = (f.perceptron_update(X[1], 0, w, 0.5) for f in (solution, student))
    title = "The boundary after learning that (2, 1) is in class 0"
    return boundaries(title, solution, right, yours, slice(2))


@picture("fit_perceptron")
def trained_boundary(student, solution):
    start = np.array([3.0, 2.0, -1.0])
    (right, _), (yours, _) = (f.fit_perceptron(X, y, start, 0.25, 10) for f in (solution, student))
    return boundaries("The boundary after training on six points", solution, right, yours)


@picture("decision_boundary")
def boundary(student, solution):
    w = np.array([-1.0, -1.5, 2.0])
    right, yours = (f.decision_boundary(w, ENDS) for f in (solution, student))
    series = [Series("right", ENDS, right, "right"), Series("yours", ENDS, yours, "yours")]
    return Plot("The boundary of w = [−1, −1.5, 2]", "x₁", "x₂", series)
