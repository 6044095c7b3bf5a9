"""Pictures that set a student's answers beside the right ones."""

import numpy as np

from autograder import Plot, Series, picture

x = np.array([-2.0, -1.0, 0.0, 1.0, 2.0, 3.0])
y = np.array([0, 0, 1, 0, 1, 1])
X = np.column_stack([np.ones(len(x)), x])
START = np.array([1.5, -0.5])

z = np.arange(-24, 25) / 4
Z = np.column_stack([np.ones(len(z)), z])


def curves(student, solution, along, heights):
    return [
        Series("right", along, heights(solution), "right"),
        Series("yours", along, heights(student), "yours"),
    ]


@picture("sigmoid")
def sigmoid_curve(student, solution):
    return Plot("The sigmoid", "z", "g(z)", curves(student, solution, z, lambda f: f.sigmoid(z)))


@picture("sigmoid_derivative")
def slope_curve(student, solution):
    series = curves(student, solution, z, lambda f: f.sigmoid_derivative(z))
    return Plot("The slope of the sigmoid", "z", "slope", series)


@picture("predict_proba")
def probabilities(student, solution):
    series = curves(student, solution, z, lambda f: f.predict_proba(Z, np.array([-1.0, 1.0])))
    return Plot("The probabilities for w = [−1, 1]", "x", "h", series)


@picture("predict")
def classes(student, solution):
    series = curves(student, solution, z, lambda f: f.predict(Z, np.array([0.0, 0.5]), 0.8))
    return Plot("The classes for w = [0, 0.5] and a cutoff of 0.8", "x", "class", series)


@picture("risk_cutoff")
def cutoffs(student, solution):
    costs = np.arange(1, 21) / 2
    series = curves(student, solution, costs, lambda f: [f.risk_cutoff(2.0, c) for c in costs])
    return Plot("The cutoff when a false positive costs 2", "cost_fn", "cutoff", series)


@picture("cross_entropy")
def loss_curve(student, solution):
    slopes = np.arange(-8, 13) / 8

    def losses(f):
        # Rounded, so that a guard in the logarithms doesn't show as a difference.
        return np.round([f.cross_entropy(X, y, np.array([-0.5, slope])) for slope in slopes], 3)

    series = curves(student, solution, slopes, losses)
    return Plot("The loss on six points as the slope changes", "w₁", "loss", series)


@picture("fit_logistic")
def descent(student, solution):
    right, yours = (
        np.array([f.fit_logistic(X, y, START, 1.0, steps) for steps in range(7)])
        for f in (solution, student)
    )
    series = [
        Series("start", START[:1], START[1:], "dots"),
        Series("right", *right.T, "right"),
        Series("yours", *yours.T, "yours"),
    ]
    return Plot("Six steps of descent on six points", "w₀", "w₁", series)


@picture("predict_one_vs_rest")
def regions(student, solution):
    model = np.array([2, 5, 9]), np.array([[-3.1, -1.0], [-1.0, 0.0], [-2.6, 1.0]])
    series = curves(student, solution, z, lambda f: f.predict_one_vs_rest(Z, *model))
    return Plot("Three classes, named 2, 5 and 9, along one feature", "x", "label", series)
