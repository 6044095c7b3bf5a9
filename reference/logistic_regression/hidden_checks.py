"""The hidden checks of logistic regression.

Right sigmoids differ at large scores, since some are clipped. So values are compared closely only
for scores within ±12, and cross-entropies, whose logarithms may be guarded, within ±5.
"""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import generators, numbers, sizes, small, whole_numbers

CLIPPING = 1e-6
"""How far a sigmoid may be off at a large score."""

GUARDING = 2e-3
"""How far a guard of 1e-5 in the logarithms moves the loss, for scores within ±5."""

NUMBERS = [0.0, 1.0, -2.0, 0.3, -0.7, 4.5, -6.25, 11.5, -12.0]
X_SPREAD = np.column_stack([np.ones(6), [-1.0, -0.75, -0.04, 0.0, 0.04, 1.0]])
Y_SPREAD = np.array([0, 1, 0, 1, 0, 1])


def within(limit, X, w):
    """The weights, halved until no score is beyond the limit."""
    while np.abs(X @ w.T).max() > limit:
        w = w / 2
    return w


@st.composite
def scores(draw):
    reach = 4 if draw(small) else 12
    return draw(numbers(draw(sizes(1, 30)), low=-reach, high=reach))


@st.composite
def inputs(draw, least_rows=1, most_rows=40):
    X = draw(numbers(draw(sizes(least_rows, most_rows)), draw(sizes(2, 6)), low=-3, high=3))
    X[:, 0] = 1
    return X


@st.composite
def problems(draw, most_rows=40, limit=12):
    """`(X, y, w)`, with every score within the limit."""
    X = draw(inputs(most_rows=most_rows))
    w = within(limit, X, draw(numbers(X.shape[1], low=-2, high=2)))
    return X, draw(whole_numbers(len(X), low=0, high=1)), w


@st.composite
def safe_steps(draw, X):
    """A step size that moves no score by more than 1, and never raises the loss."""
    return float(2 ** np.floor(-np.log2(np.sum(X**2, axis=1).max())) / draw(sizes(1, 2)))


@st.composite
def descents(draw):
    """`(X, y, w0, alpha, steps)`, with every score within ±12 from the first step to the last."""
    X, y, w0 = draw(problems(most_rows=12, limit=6))
    return X, y, w0, draw(safe_steps(X)), draw(sizes(1, 6))


@st.composite
def costs(draw):
    cost = draw(numbers(low=0.1, high=9))
    return cost if draw(small) else cost * draw(st.sampled_from([1.0, 1.0, 1e-2, 1e3]))


@st.composite
def names(draw, count):
    """Distinct labels in no order: counted from 0 or 1, or with gaps and below 0."""
    wide = range(-9, 10) if draw(small) else range(-120, 1200)
    pool = draw(st.sampled_from([wide, wide, range(count), range(1, count + 1)]))
    return draw(generators).choice(pool, count, replace=False)


@st.composite
def labelled(draw):
    """`(X, y, alpha)` with two or more classes, of uneven sizes."""
    labels = draw(names(draw(sizes(2, 6))))
    X = draw(inputs(len(labels), 14))
    generator = draw(generators)
    y = generator.permutation([*labels, *generator.choice(labels, len(X) - len(labels))])
    return X, y, draw(safe_steps(X))


@st.composite
def contests(draw):
    """`(X, classes, W)` in which every row has a clear winner."""
    X, classes = draw(inputs()), np.sort(draw(names(draw(sizes(2, 12)))))
    W = draw(numbers(len(classes), X.shape[1], low=-2, high=2))
    W[:, 0] += draw(st.sampled_from([0, 0, -6, 6]))  # all the classifiers may say no, or all yes
    W = within(12, X, W)
    ranked = np.sort(X @ W.T)
    clear = ranked[:, -1] - ranked[:, -2] > 0.01
    assume(clear.any())
    return X[clear], classes, W


@st.composite
def clusters(draw):
    """`(X, y, renamed)`: tight groups of three around a circle, under two sets of labels."""
    count, generator = draw(st.integers(3, 5)), draw(generators)
    group = generator.permutation(np.repeat(range(count), 3))
    angles = 2 * np.pi * group / count + generator.uniform(0, 2 * np.pi)
    points = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    points += generator.uniform(-0.2, 0.2, points.shape)
    X = np.column_stack([np.ones(len(group)), points])
    return X, draw(names(count))[group], (10 - 3 * np.arange(count))[group]


@check("sigmoid", weight=3)
@given(z=scores())
def test_sigmoid_values(student, solution, z):
    """The sigmoid of an array is 1/(1 + e⁻ᶻ), entry by entry, and g(−z) = 1 − g(z)."""
    values, mirrored = student.sigmoid(z), student.sigmoid(-z)
    assert_close(values, solution.sigmoid(z))
    assert_close(mirrored, 1 - values, "g(−z) isn't 1 − g(z).", atol=1e-7)


@check("sigmoid")
@given(z=st.sampled_from(NUMBERS))
def test_sigmoid_of_numbers(student, solution, z):
    """The sigmoid works on a single number."""
    assert_close(student.sigmoid(z), solution.sigmoid(z))


@check("sigmoid")
def test_sigmoid_of_large_scores(student, solution):
    """The sigmoid is finite, and close to 0 or 1, for scores of up to ±1000."""
    cases = [1000.0, -1000.0, 40.0, -40.0, np.array([-1000.0, -720, -15, 1, 15, 720, 1000])]
    for value, z in zip([student.sigmoid(z) for z in cases], cases, strict=True):
        assert_close(value, solution.sigmoid(z), atol=CLIPPING)


@check("sigmoid_derivative", weight=3)
@given(z=scores())
def test_slope_of_the_sigmoid(student, solution, z):
    """The derivative of an array matches finite differences of the sigmoid."""
    differences = (solution.sigmoid(z + 1e-4) - solution.sigmoid(z - 1e-4)) / 2e-4
    assert_close(student.sigmoid_derivative(z), differences)


@check("sigmoid_derivative")
@given(z=st.sampled_from(NUMBERS))
def test_slope_at_numbers_and_far_out(student, solution, z):
    """The derivative works on a single number, and fades at large scores."""
    far = np.array([3 * z, 8 * z])
    one, faded = student.sigmoid_derivative(z), student.sigmoid_derivative(far)
    assert_close(one, solution.sigmoid_derivative(z))
    assert_close(faded, solution.sigmoid_derivative(far), atol=CLIPPING)


@check("predict_proba", weight=3)
@given(problem=problems())
def test_probabilities(student, solution, problem):
    """Every probability is the sigmoid of its row's score."""
    X, _, w = problem
    assert_close(student.predict_proba(X, w), solution.predict_proba(X, w))


@check("predict_proba")
def test_probabilities_of_large_scores(student, solution):
    """Probabilities are right for scores of up to ±1000."""
    weights = [np.array([0.0, 1000.0]), np.array([1.0, -40.0])]
    for h, w in zip([student.predict_proba(X_SPREAD, w) for w in weights], weights, strict=True):
        assert_close(h, solution.predict_proba(X_SPREAD, w), atol=CLIPPING)


@check("predict", weight=2)
@given(problem=problems())
def test_default_cutoff(student, solution, problem):
    """Without a cutoff, the class is 1 from a probability of 0.5 up, however sure the model is."""
    X, _, w = problem
    assume((X @ w).all())
    unsure, sure = w / 1024, w * 8
    answers = [student.predict(X, weights) for weights in (w, unsure, sure)]
    for classes in answers:
        assert_close(classes, solution.predict(X, w))


@check("predict", weight=3)
@given(problem=problems(), cutoff=numbers(low=0.01, high=0.99))
def test_other_cutoffs(student, solution, problem, cutoff):
    """The class is 1 where the probability is above the cutoff, and 0 where it is below."""
    X, _, w = problem
    assume(np.abs(solution.predict_proba(X, w) - cutoff).min() > 1e-5)
    assert_close(student.predict(X, w, cutoff), solution.predict(X, w, cutoff))


@check("predict")
def test_ties_and_extreme_cutoffs(student, solution):
    """A probability that equals the cutoff gives class 1, and a cutoff may be near 0 or 1."""
    cases = [(X_SPREAD, np.array([0.0, 8.0]), cutoff) for cutoff in (0.5, 0.001, 0.999)]
    cases += [(np.array([[1.0, 2.0], [1.0, 3.0]]), np.array([2.0, -1.0]))]
    for classes, case in zip([student.predict(*case) for case in cases], cases, strict=True):
        assert_close(classes, solution.predict(*case))


@check("risk_cutoff", weight=3)
@settings(max_examples=60)
@given(cost_fp=costs(), cost_fn=costs())
def test_cheapest_cutoff(student, solution, cost_fp, cost_fn):
    """The cutoff balances the two expected costs, and a dearer false negative lowers it."""
    cutoff = student.risk_cutoff(cost_fp, cost_fn)
    dearer = student.risk_cutoff(cost_fp, 2 * cost_fn)
    assert_close(cutoff, solution.risk_cutoff(cost_fp, cost_fn))
    assert dearer < cutoff, "A dearer false negative doesn't lower the cutoff."


@check("squared_loss_update", weight=3)
@given(problem=problems(), alpha=numbers(low=0.05, high=2))
def test_squared_loss_step(student, solution, problem, alpha):
    """The step adds up every row's error, times the sigmoid's slope, times that row."""
    step = *problem, alpha
    assert_close(student.squared_loss_update(*step), solution.squared_loss_update(*step))


@check("cross_entropy", weight=3)
@given(problem=problems(limit=5))
def test_mean_cross_entropy(student, solution, problem):
    """The loss is the mean cross-entropy, which is ln 2 at w = 0."""
    X, y, w = problem
    loss, at_zero = student.cross_entropy(X, y, w), student.cross_entropy(X, y, np.zeros(len(w)))
    assert_close(loss, solution.cross_entropy(X, y, w), atol=GUARDING)
    # At h = 1/2, a guard moves the loss by at most 2e-5.
    assert_close(at_zero, np.log(2), "The loss at w = 0 isn't ln 2.", atol=3e-5)


@check("cross_entropy")
def test_loss_at_large_scores(student, solution):
    """The loss is right for confident predictions, and finite where h rounds to 0 or 1."""

    def one_row(score, label):
        return np.array([[1.0, 0.0]]), np.array([label]), np.array([score, 0.0])

    confident = [one_row(score, label) for score in (5.0, -5.0) for label in (0, 1)]
    certain = [one_row(score, label) for score in (40.0, -40.0, 1e3, -1e3) for label in (0, 1)]
    mistaken = [one_row(score, int(score < 0)) for score in (14.0, -14.0, 1e3, -1e3)]
    losses, extremes, dear = (
        [student.cross_entropy(*row) for row in rows] for rows in (confident, certain, mistaken)
    )
    for loss, row in zip(losses, confident, strict=True):
        assert_close(loss, solution.cross_entropy(*row), atol=GUARDING)
    assert np.isfinite(extremes).all(), "The loss isn't finite where h rounds to 0 or 1."
    # Every allowed guard leaves these losses above 11.
    assert min(dear) > 9.5, (
        "A confident mistake costs too little. Is its row dropped, or guarded too much?"
    )


@check("cross_entropy_gradient", weight=2)
@given(problem=problems())
def test_gradient_formula(student, solution, problem):
    """The gradient is (1/N)·Xᵀ(h − y)."""
    assert_close(
        student.cross_entropy_gradient(*problem), solution.cross_entropy_gradient(*problem)
    )


@check("cross_entropy_gradient")
@settings(max_examples=20)
@given(problem=problems(most_rows=12), stretch=st.sampled_from([1, 8]))
def test_gradient_is_the_slope_of_the_loss(student, solution, problem, stretch):
    """The gradient matches finite differences of the loss, also at large scores."""
    X, y, w = problem
    w = stretch * w
    gradient = student.cross_entropy_gradient(X, y, w)
    slopes = [
        (solution.cross_entropy(X, y, w + step) - solution.cross_entropy(X, y, w - step)) / 2e-4
        for step in 1e-4 * np.eye(len(w))
    ]
    assert_close(gradient, slopes, "The gradient isn't the slope of the loss.", atol=5 * CLIPPING)


@check("fit_logistic", weight=3)
@given(descent=descents())
def test_first_steps(student, solution, descent):
    """The weights are right after a few steps, and descent lowers the loss."""
    X, y, w0, _, _ = descent
    w = student.fit_logistic(*descent)
    assert_close(w, solution.fit_logistic(*descent))
    before, after = solution.cross_entropy(X, y, w0), solution.cross_entropy(X, y, w)
    assert after <= before + 1e-9, "The loss went up."


@check("fit_logistic", weight=2)
def test_every_step_is_taken(student, solution):
    """Descent takes every step, if any: to convergence, on separable data, on a gentle slope."""
    separable, gentle = np.array([[1.0, -1.0], [1.0, 1.0]]), np.array([[1.0, -1e-8], [1.0, 1e-8]])
    runs = [
        (X_SPREAD, Y_SPREAD, np.array([2.0, -1.0]), 4.0, 0),
        (X_SPREAD, Y_SPREAD, np.array([2.0, -1.0]), 4.0, 60),
        (separable, np.array([0, 1]), np.array([1.0, 0.0]), 0.5, 1010),
        (X_SPREAD, Y_SPREAD, np.zeros(2), 1e-9, 12),
        (gentle, np.array([0, 1]), np.zeros(2), 1.0, 12),
    ]
    for w, run in zip([student.fit_logistic(*run) for run in runs], runs, strict=True):
        assert_close(w, solution.fit_logistic(*run), rtol=1e-6, atol=1e-14)


@check("fit_one_vs_rest", weight=3)
@settings(max_examples=60)
@given(data=labelled(), steps=sizes(1, 4))
def test_classes_and_weights(student, solution, data, steps):
    """The classes are the sorted labels, and each has weights fitted against all the others."""
    assert_close(student.fit_one_vs_rest(*data, steps), solution.fit_one_vs_rest(*data, steps))


@check("fit_one_vs_rest")
@settings(max_examples=4)
@given(data=clusters())
def test_rows_are_the_binary_fits(student, solution, data):
    """Each row of `W` is what your `fit_logistic` learns for that class against the rest."""
    X, y, _ = data
    classes, W = student.fit_one_vs_rest(X, y, 1.5, 12)
    binary = [
        student.fit_logistic(X, np.where(y == label, 1, 0), np.zeros(3), 1.5, 12)
        for label in np.unique(y)
    ]
    assert_close((classes, W), solution.fit_one_vs_rest(X, y, 1.5, 12))
    assert_close(W, np.array(binary), "The rows of `W` aren't your binary fits.")


@check("fit_one_vs_rest")
def test_many_classes_and_many_steps(student, solution):
    """There may be any number of classes, and any number of steps from 0 up."""
    X = np.column_stack([np.ones(12), np.arange(12) % 5 - 2])
    runs = [(X, np.arange(12)[::-1], 0.5, 2), (X_SPREAD, Y_SPREAD + 1, 0.05, 120)]
    runs += [(X_SPREAD, Y_SPREAD, 0.5, 0)]
    for fitted, run in zip([student.fit_one_vs_rest(*run) for run in runs], runs, strict=True):
        assert_close(fitted, solution.fit_one_vs_rest(*run))


@check("predict_one_vs_rest", weight=3)
@given(contest=contests())
def test_strongest_response(student, solution, contest):
    """Every row gets the label of the classifier that responds most."""
    assert_close(student.predict_one_vs_rest(*contest), solution.predict_one_vs_rest(*contest))


@check("predict_one_vs_rest")
@settings(max_examples=6)
@given(data=clusters())
def test_separated_clusters(student, data):
    """Separated clusters are classified right, and renaming the classes renames the predictions."""
    X, y, renamed = data
    model, other = (student.fit_one_vs_rest(X, labels, 0.5, 8) for labels in (y, renamed))
    assert_close(student.predict_one_vs_rest(X, *model), y, "A cluster gets a wrong label.")
    assert_close(student.predict_one_vs_rest(X, *other), renamed, "The new names aren't followed.")


@check("predict_one_vs_rest")
@settings(max_examples=10)
@given(data=clusters())
def test_two_classes_agree_with_the_binary_model(student, solution, data):
    """With two classes, one-vs-rest predicts what the binary model does."""
    X, labels, _ = data
    y = np.where(labels == labels[0], 1, 0)
    w = solution.fit_logistic(X, y, np.zeros(3), 0.5, 8)
    chosen = student.predict_one_vs_rest(X, *solution.fit_one_vs_rest(X, y, 0.5, 8))
    binary = student.predict(X, w)
    assert_close(chosen, solution.predict(X, w))
    assert_close(chosen, binary, "One-vs-rest and your `predict` disagree.")
