"""Pictures that set a student's answers beside the right ones."""

import numpy as np

from autograder import Plot, Series, picture

x = np.array([-1.0, 0.0, 1.0, 2.0, 3.0])
y = np.array([2.0, 1.5, 3.5, 3.0, 4.5])
X = np.column_stack([np.ones(len(x)), x])
START = np.array([-1.0, 3.0])


def lines(title, student, solution, scores):
    return Plot(
        title,
        "x",
        "y",
        [
            Series("data", x, y, "dots"),
            Series("right", x, scores(solution), "right"),
            Series("yours", x, scores(student), "yours"),
        ],
    )


def paths(title, student, solution, weights_after):
    """The weights after 0 to 6 steps, on their way to the best ones."""
    right, yours = (np.array([weights_after(f, n) for n in range(7)]) for f in (solution, student))
    best = solution.normal_equation(X, y)
    return Plot(
        title,
        "w₀",
        "w₁",
        [
            Series("start", START[:1], START[1:], "dots"),
            Series("least loss", best[:1], best[1:], "crosses"),
            Series("right", *right.T, "right"),
            Series("yours", *yours.T, "yours"),
        ],
    )


@picture("predict")
def scores(student, solution):
    w = np.array([1.5, 0.75])
    return lines("The scores for w = [1.5, 0.75]", student, solution, lambda f: f.predict(X, w))


@picture("train_loss")
def loss_curve(student, solution):
    slopes = np.linspace(-0.5, 2, 16)
    right, yours = (
        [f.train_loss(X, y, np.array([1.5, slope])) for slope in slopes]
        for f in (solution, student)
    )
    series = [Series("right", slopes, right, "right"), Series("yours", slopes, yours, "yours")]
    return Plot("The loss on five points as the slope changes", "w₁", "loss", series)


@picture("fit_univariate")
def closed_form_line(student, solution):
    title = "Your line and the best fit"
    return lines(title, student, solution, lambda f: X @ f.fit_univariate(x, y))


@picture("normal_equation")
def normal_equation_line(student, solution):
    title = "Your line and the best fit"
    return lines(title, student, solution, lambda f: X @ f.normal_equation(X, y))


@picture("gradient_descent")
def descent(student, solution):
    def weights_after(f, steps):
        return f.gradient_descent(lambda w: solution.loss_gradient(X, y, w), START, 0.24, steps)

    return paths("Six steps down a bowl", student, solution, weights_after)


@picture("fit_gradient_descent")
def descent_on_the_loss(student, solution):
    def weights_after(f, steps):
        return f.fit_gradient_descent(X, y, START, 0.24, steps)

    return paths("Six steps of descent on five points", student, solution, weights_after)


@picture("lms_update")
def line_after_a_step(student, solution):
    title = "The line after one step from w = [−1, 3]"
    return lines(title, student, solution, lambda f: X @ f.lms_update(X, y, START, 0.08))


@picture("fit_sgd")
def epochs(student, solution):
    def weights_after(f, count):
        return f.fit_sgd(X, y, START, 0.1, count)

    return paths("Six epochs on five points", student, solution, weights_after)
