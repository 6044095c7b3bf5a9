"""The public checks of logistic regression. Hidden checks try the same ideas on more inputs."""

import numpy as np

from . import assert_close, check

# A score of ln 3 means odds of 3 to 1, which is a probability of 3/4.
LN3 = float(np.log(3))

# These weights give the rows the probabilities 1/4, 1/2 and 9/10.
X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 3.0]])
y = np.array([0, 1, 1])
w = np.array([-LN3, LN3])


@check("sigmoid")
def test_sigmoid_of_arrays_and_numbers(student):
    """The sigmoid works on an array and on a number, and at ±1000."""
    several, one = student.sigmoid(np.array([-2.0, 0.0, 1.0])), student.sigmoid(LN3)
    extremes = student.sigmoid(np.array([-1000.0, 1000.0]))
    assert_close(several, [0.119202922, 0.5, 0.731058579])
    assert_close(one, 0.75)
    assert_close(extremes, [0, 1], atol=1e-6)


@check("sigmoid_derivative")
def test_slope_of_arrays_and_numbers(student):
    """The slope is 1/4 at 0, and smaller to either side."""
    several = student.sigmoid_derivative(np.array([-2.0, 0.0, 1.0]))
    one = student.sigmoid_derivative(LN3)
    assert_close(several, [0.104993585, 0.25, 0.196611933])
    assert_close(one, 3 / 16)


@check("predict_proba")
def test_probabilities_of_three_rows(student):
    """Each row's probability is the sigmoid of its score."""
    rising = student.predict_proba(X, np.array([-1.0, 1.0]))
    falling = student.predict_proba(X, -w)
    assert_close(rising, [0.268941421, 0.5, 0.880797078])
    assert_close(falling, [0.75, 0.5, 0.1])


@check("predict")
def test_classes_at_three_cutoffs(student):
    """The cutoff is 0.5 unless another is given, and a probability equal to it gives 1."""
    weights = np.array([-1.0, 1.0])
    usual = student.predict(X, weights)
    strict, lenient = student.predict(X, weights, 0.8), student.predict(X, weights, 0.2)
    assert_close(usual, [0, 1, 1])
    assert_close(strict, [0, 0, 1])
    assert_close(lenient, [1, 1, 1])


@check("risk_cutoff")
def test_cutoffs_for_three_pairs_of_costs(student):
    """Equal costs give 0.5, and the cutoff moves to avoid the dearer mistake."""
    low, high = student.risk_cutoff(1.0, 9.0), student.risk_cutoff(6.0, 2.0)
    even = student.risk_cutoff(3.0, 3.0)
    assert_close(low, 0.1)
    assert_close(high, 0.75)
    assert_close(even, 0.5)


@check("squared_loss_update")
def test_step_on_three_rows(student):
    """One step adds up the corrections of all three rows."""
    from_zero = student.squared_loss_update(X, y, np.array([0.0, 0.0]), 0.5)
    from_w = student.squared_loss_update(X, y, w, 2.0)
    assert_close(from_zero, [0.0625, 0.25])
    assert_close(from_w, [-LN3 + 0.17425, LN3 + 0.304])


@check("cross_entropy")
def test_loss_of_three_rows(student):
    """The loss is ln 2 at w = 0, lower for better weights, and finite at huge scores."""
    at_zero, better = student.cross_entropy(X, y, np.zeros(2)), student.cross_entropy(X, y, w)
    huge = student.cross_entropy(X, y, np.array([900.0, -600.0]))
    assert_close(at_zero, np.log(2), atol=2e-3)
    assert_close(better, 0.3621, atol=2e-3)
    assert np.isfinite(huge).all(), "The loss isn't finite where a probability rounds to 0 or 1."


@check("cross_entropy_gradient")
def test_gradient_of_three_rows(student):
    """The gradient is right at two points."""
    at_zero = student.cross_entropy_gradient(X, y, np.array([0.0, 0.0]))
    at_w = student.cross_entropy_gradient(X, y, w)
    assert_close(at_zero, [-1 / 6, -2 / 3])
    assert_close(at_w, [-0.35 / 3, -0.8 / 3])


@check("fit_logistic")
def test_first_steps_on_three_rows(student):
    """Descent is right after 0, 1 and 2 steps."""
    start = np.array([1.0, -1.0])
    none, one, two = (student.fit_logistic(X, y, start, 0.6, steps) for steps in (0, 1, 2))
    assert_close(one, [1.1299477, -0.371521753])
    assert_close(two, [1.141810365, -0.010031452])
    assert_close(none, [1, -1])


@check("fit_one_vs_rest")
def test_one_step_for_each_class(student):
    """The labels come sorted, and each has its own row of weights."""
    three = student.fit_one_vs_rest(X, np.array([7, -2, 4]), 0.6, 1)
    two = student.fit_one_vs_rest(X, y, 0.6, 1)
    assert_close(three, ([-2, 4, 7], [[-0.1, -0.2], [-0.1, 0.2], [-0.1, -0.4]]))
    assert_close(two, ([0, 1], [[-0.1, -0.4], [0.1, 0.4]]))


@check("predict_one_vs_rest")
def test_labels_of_three_rows(student):
    """Each row gets the label of the classifier that responds most, even if none reaches 0.5."""
    W = np.array([[-0.5, 0.0], [-4.0, 2.0], [1.0, -3.0]])
    three = student.predict_one_vs_rest(X, np.array([-2, 4, 7]), W)
    two = student.predict_one_vs_rest(X, np.array([1, 2]), W[:2])
    assert_close(three, [7, -2, 4])
    assert_close(two, [1, 1, 2])
