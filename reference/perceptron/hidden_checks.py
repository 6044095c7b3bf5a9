"""The hidden checks of the perceptron.

Ties occur only among whole numbers scaled by powers of two, which floats add and multiply exactly.
So every order of summation meets the same ties, through a whole training run.
"""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import generators, numbers, sizes, small, whole_numbers

XOR = (
    np.array([[1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]]),
    np.array([0, 1, 1, 0]),
)


@st.composite
def scales(draw):
    """A unit for the weights, so that rounding, clipping and a tolerance around 0 all show."""
    return 1.0 if draw(small) else draw(st.sampled_from([1.0, 1.0, 2.0**-50, 2.0**-10, 2.0**10]))


@st.composite
def scores(draw):
    z = draw(numbers(draw(sizes(1, 30)))) * draw(scales())
    if draw(st.booleans()):
        z[-1] *= 0  # −0.0 is a zero too
    return z


@st.composite
def labels(draw):
    return draw(whole_numbers(draw(sizes(1, 40)), low=0, high=1))


@st.composite
def problems(draw, most_rows=40):
    """`(X, y, w, alpha)`. In many of them a row lies exactly on the boundary."""
    rows, columns = draw(sizes(1, most_rows)), draw(sizes(2, 6))
    X, w = draw(numbers(rows, columns)), draw(numbers(columns))
    X[:, 0] = 1
    y = draw(whole_numbers(rows, low=0, high=1))
    if not draw(small) and draw(st.booleans()):
        return X, y, w, draw(numbers(low=0.05, high=2))
    X, w = X.round() + 0.0, w.round() + 0.0
    if draw(st.booleans()):
        w[0] -= X[0] @ w
    return X, y, w, draw(st.sampled_from([0.5, 1.0, 2.0, 0.25]))


@st.composite
def clear_problems(draw, most_rows=40):
    """Problems in which no row lies on the boundary, or ever comes to in training."""
    X, y, w, alpha = draw(problems(most_rows))
    w[0] += 1 / 8  # every update moves a score by a multiple of 1/4
    return X, y, w, alpha


@st.composite
def separable(draw):
    """`(X, y, bound)`: two classes with a gap between them, and Novikoff's (R/γ)² for that gap."""
    generator, columns = draw(generators), draw(st.integers(2, 5))
    X = generator.integers(-4, 5, (16, columns)).astype(float)
    X[:, 0] = 1
    teacher = generator.normal(size=columns)
    distances = X @ teacher / np.linalg.norm(teacher)
    clear = np.abs(distances) > 0.5
    X, distances = X[clear], distances[clear]
    y = (distances > 0).astype(int)
    assume(len(set(y)) == 2)
    return X, y, float(np.sum(X**2, axis=1).max() / np.min(distances**2))


@st.composite
def lines(draw):
    """`(w, x1)` with w₂ well away from 0."""
    w = draw(numbers(3))
    if abs(w[2]) < 0.5:
        w[2] -= 2
    unit = 1.0 if draw(small) else draw(st.sampled_from([1.0, 1e-3, 1e3]))
    return w * unit, draw(numbers(draw(sizes(1, 30)))) * draw(scales())


@check("threshold", weight=4)
@settings(max_examples=20)
@given(problem=clear_problems())
def test_threshold_of_clear_scores(student, solution, problem):
    """Every score above 0 gives 1, and every score below 0 gives 0."""
    X, _, w, _ = problem
    assert_close(student.threshold(X @ w), solution.threshold(X @ w))


@check("threshold", weight=2)
@settings(max_examples=80)
@given(z=scores())
def test_threshold_of_arrays(student, solution, z):
    """Every score of at least 0 gives 1, and every other gives 0, however near to 0 it is."""
    assert_close(student.threshold(z), solution.threshold(z))


@check("threshold")
def test_threshold_of_numbers(student):
    """One number gives one class."""
    cases = [(0.0, 1), (2.0, 1), (-2.0, 0), (0.25, 1), (-0.25, 0), (-1e-30, 0), (1e-30, 1)]
    for actual, expected in [(student.threshold(z), expected) for z, expected in cases]:
        assert_close(actual, expected)


@check("classify", weight=4)
@settings(max_examples=30)
@given(problem=clear_problems())
def test_clear_classes(student, solution, problem):
    """A row's class is 1 if its score is above 0, and 0 if it is below."""
    X, _, w, _ = problem
    assert_close(student.classify(X, w), solution.classify(X, w))


@check("classify", weight=2)
@settings(max_examples=70)
@given(problem=problems(), scale=scales())
def test_classes(student, solution, problem, scale):
    """A row on the boundary is in class 1, and scaling `w` up or down changes no class."""
    X, _, w, _ = problem
    classes, scaled = student.classify(X, w), student.classify(X, scale * w)
    assert_close(classes, solution.classify(X, w))
    assert_close(scaled, classes, "Scaling the weights by a positive number changes a class.")


@check("perceptron_update", weight=4)
@settings(max_examples=40)
@given(problem=clear_problems(most_rows=1))
def test_clear_update(student, solution, problem):
    """A mistake moves the weights by α·x, and a right prediction changes nothing."""
    (x,), (y,), w, alpha = problem
    step = x, int(y), w, alpha
    assert_close(student.perceptron_update(*step), solution.perceptron_update(*step))


@check("perceptron_update", weight=2)
@settings(max_examples=80)
@given(problem=problems(most_rows=1), scale=scales())
def test_one_update(student, solution, problem, scale):
    """The rule holds for an example on the boundary too, and for weights of any scale."""
    (x,), _, w, alpha = problem
    w, alpha = scale * w, scale * alpha
    predicted = int(solution.threshold(w @ x))
    moved = student.perceptron_update(x, 1 - predicted, w, alpha)
    kept = student.perceptron_update(x, predicted, w, alpha)
    assert_close(moved, solution.perceptron_update(x, 1 - predicted, w, alpha), atol=0)
    assert_close(kept, w, "A right prediction changes the weights.", atol=1e-12 * scale)


@check("fit_perceptron", weight=6)
@settings(max_examples=40)
@given(problem=clear_problems(most_rows=10), max_epochs=sizes(1, 4))
def test_clear_epochs(student, solution, problem, max_epochs):
    """The weights and the count of mistakes are right after a few epochs."""
    run = *problem, max_epochs
    assert_close(student.fit_perceptron(*run), solution.fit_perceptron(*run))


@check("fit_perceptron", weight=2)
@settings(max_examples=60)
@given(problem=problems(most_rows=10), max_epochs=sizes(0, 4))
def test_first_epochs(student, solution, problem, max_epochs):
    """Training is right where rows lie on the boundary too, and after 0 epochs."""
    run = *problem, max_epochs
    assert_close(student.fit_perceptron(*run), solution.fit_perceptron(*run))


@check("fit_perceptron", weight=2)
@settings(max_examples=10)
@given(data=separable(), alpha=st.sampled_from([1.0, 0.25, 2.0**-10]))
def test_convergence(student, solution, data, alpha):
    """On separable data, training from 0 ends with no mistakes, within Novikoff's bound."""
    X, y, bound = data
    run = X, y, np.zeros(X.shape[1]), alpha, int(bound) + 1
    w, updates = student.fit_perceptron(*run)
    assert_close(solution.classify(X, w), y, "The final weights still make a mistake.")
    assert updates <= bound, "There are more updates than Novikoff's bound (R/γ)² allows."
    assert_close((w, updates), solution.fit_perceptron(*run))


@check("fit_perceptron")
def test_inseparable_data(student, solution):
    """Where no line separates the classes, as in XOR, training goes on until `max_epochs`."""
    twins = np.array([[1.0, 2.0], [1.0, 2.0]]), np.array([0, 1])
    many = np.column_stack([np.ones(70), np.arange(70) % 7 - 3]), np.arange(70) % 2
    runs = [
        (*XOR, np.zeros(3), 1.0, 5),
        (*XOR, np.array([1.0, -2.0, 0.5]), 0.5, 25),
        (*XOR, np.array([1.0, -2.0, 0.5]), 2.0**-40, 3),  # updates that hardly move w count too
        (*many, np.zeros(2), 0.5, 2),
        (*twins, np.zeros(2), 1.0, 1010),
    ]
    for fitted, run in zip([student.fit_perceptron(*run) for run in runs], runs, strict=True):
        assert_close(fitted, solution.fit_perceptron(*run))


@check("fit_perceptron")
def test_stops_when_done(student, solution):
    """Training stops after an epoch without a mistake, however large `max_epochs` is."""
    x = np.arange(-10.0, 10.0)
    X, y = np.column_stack([np.ones(len(x)), x]), (x > 1).astype(int)
    for start in ([0.0, 0.0], [-3.0, 2.0]):
        run = X, y, np.array(start), 1.0
        expected = solution.fit_perceptron(*run, 30)
        # The short run comes first, so that a wrong rule fails without having to be stopped.
        assert_close(student.fit_perceptron(*run, 30), expected)
        assert_close(student.fit_perceptron(*run, 10**6), expected)


@check("to_signed", weight=3)
@settings(max_examples=40)
@given(y=labels().filter(np.ptp))
def test_signed_labels(student, solution, y):
    """Every 0 becomes −1, and every 1 stays."""
    assert_close(student.to_signed(y), solution.to_signed(y))


@check("to_signed")
def test_labels_that_are_all_alike(student, solution):
    """That holds where all the labels are alike too, and for a single one."""
    batches = [np.full(count, label) for count in (3, 1) for label in (0, 1)]
    for signed, batch in zip([student.to_signed(each) for each in batches], batches, strict=True):
        assert_close(signed, solution.to_signed(batch))


@check("classify_signed", weight=4)
@settings(max_examples=30)
@given(problem=clear_problems())
def test_clear_signs(student, solution, problem):
    """A row's class is the sign of its score."""
    X, _, w, _ = problem
    assert_close(student.classify_signed(X, w), solution.classify_signed(X, w))


@check("classify_signed", weight=2)
@settings(max_examples=70)
@given(problem=problems(), scale=scales())
def test_signs(student, solution, problem, scale):
    """A row on the boundary gets +1, and no other class depends on the scale of `w`."""
    X, _, w, _ = problem
    assert_close(student.classify_signed(X, scale * w), solution.classify_signed(X, w))


@check("margins", weight=3)
@given(problem=problems(), scale=scales())
def test_margins(student, solution, problem, scale):
    """Every margin is the example's score times its signed label."""
    X, y, w, _ = problem
    example = X, np.where(y, 1, -1), scale * w
    assert_close(student.margins(*example), solution.margins(*example), atol=1e-9 * scale)


@check("decision_boundary", weight=3)
@given(line=lines())
def test_points_on_the_boundary(student, solution, line):
    """Every point (x₁, x₂) has a score of 0."""
    assert_close(student.decision_boundary(*line), solution.decision_boundary(*line))
