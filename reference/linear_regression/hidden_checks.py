"""The hidden checks of linear regression."""

import numpy as np
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import numbers, sizes, small

# Well conditioned, although the determinant of XᵀX is about 1e-13.
TINY_FEATURES = np.column_stack([np.ones(5), np.eye(5, 3) / 128])


@st.composite
def scales(draw):
    """A unit for the data, so that clipping, rounding and early stops all show."""
    return 1.0 if draw(small) else draw(st.sampled_from([1.0, 1.0, 1e-3, 1e3]))


@st.composite
def features(draw):
    X = draw(numbers(draw(sizes(1, 20)), draw(sizes(1, 5)))) * draw(scales())
    assume((X[:, 0] != 1).any())
    return X


@st.composite
def problems(draw, most_rows=40, determined=False):
    """`(X, y, w)`. A determined problem has one best fit, and is well conditioned."""
    columns = draw(sizes(2, 6))
    rows = draw(sizes(columns if determined else 1, most_rows))
    X = draw(numbers(rows, columns))
    X[:, 0] = 1
    assume(not determined or np.linalg.cond(X) < 30)
    scale = draw(scales())
    return X, draw(numbers(rows)) * scale, draw(numbers(columns)) * scale


@st.composite
def points(draw):
    """`(x, y)` with at least two values of x that are well apart."""
    rows = draw(sizes(2, 40))
    x = draw(numbers(rows))
    if np.ptp(x) < 1:
        x[0] += 2
    return x, draw(numbers(rows))


@st.composite
def descents(draw, most_steps, most_rows=12):
    """`(X, y, w0, alpha, steps)` with a step that is safe for every rule here."""
    X, y, w0 = draw(problems(most_rows))
    alpha = 10 ** np.floor(np.log10(1 / np.sum(X**2))) * draw(st.sampled_from([1, 2]))
    return X, y, w0, float(alpha), draw(sizes(1, most_steps))


@st.composite
def bowls(draw):
    """`(A, b, w0, alpha, steps)` for the gradient Aw − b, in which each weight moves the rest."""
    size = draw(sizes(2, 5))
    root = draw(numbers(size, size, low=-1, high=1))
    scale = draw(scales())
    b, w0 = draw(numbers(size)) * scale, draw(numbers(size)) * scale
    return root @ root.T + 1, b, w0, draw(numbers(low=0.05, high=0.8)), draw(sizes(1, 5))


@st.composite
def easy_lines(draw):
    """`(x, y)` on which descent converges within a hundred steps."""
    x, y = draw(numbers(6)), draw(numbers(6))
    x[0] = x.max() + 1
    return (x - x.mean()) / x.std() + draw(numbers(low=-0.4, high=0.4)), y


def with_bias(x):
    return np.column_stack([np.ones(len(x)), x])


def safe_step(X):
    """The inverse of the loss's greatest curvature."""
    return len(X) / (2 * np.linalg.norm(X, 2) ** 2)


@check("add_bias", weight=3)
@given(X=features())
def test_bias_column(student, solution, X):
    """The first column is all ones, and the features follow it unchanged."""
    assert_close(student.add_bias(X), solution.add_bias(X), rtol=1e-12, atol=0)


@check("add_bias")
def test_features_that_look_like_a_bias(student):
    """A feature that happens to be all ones gets a bias column in front of it too."""
    assert_close(student.add_bias(np.array([[1.0, 2.0], [1.0, 3.0]])), [[1, 1, 2], [1, 1, 3]])
    assert_close(student.add_bias(np.ones((3, 1))), np.ones((3, 2)))


@check("predict", weight=3)
@given(problem=problems())
def test_scores(student, solution, problem):
    """Every score is the weighted sum of its row."""
    X, _, w = problem
    assert_close(student.predict(X, w), solution.predict(X, w))


@check("train_loss", weight=3)
@given(problem=problems())
def test_mean_squared_error(student, solution, problem):
    """The loss is the mean of the squared errors, in whatever order the rows come."""
    X, y, w = problem
    loss, reordered = student.train_loss(X, y, w), student.train_loss(X[::-1], y[::-1], w)
    assert_close(loss, solution.train_loss(X, y, w), atol=1e-15)
    assert_close(reordered, loss, "The order of the rows changes the loss.", atol=1e-15)


@check("fit_univariate", weight=3)
@settings(max_examples=50)
@given(data=points())
def test_least_squares_line(student, solution, data):
    """The closed form gives the intercept and the slope of the least-squares line."""
    assert_close(student.fit_univariate(*data), solution.fit_univariate(*data))


@check("fit_univariate")
@settings(max_examples=50)
@given(data=points(), x_unit=scales(), y_unit=scales())
@example(data=(np.array([1.0, 2.0, 4.0]), np.array([3.0, 3.0, 3.0])), x_unit=1.0, y_unit=1.0)
@example(data=(np.array([-1.0, 1.0]), np.array([0.0, 0.0])), x_unit=1.0, y_unit=1.0)
def test_lines_in_any_units(student, solution, data, x_unit, y_unit):
    """The line is right for tiny and for huge values, and where it is flat."""
    x, y = data[0] * x_unit, data[1] * y_unit
    assert_close(student.fit_univariate(x, y), solution.fit_univariate(x, y))


@check("normal_equation", weight=2)
@given(problem=problems(determined=True))
@example(problem=(TINY_FEATURES, np.array([1.0, 3.0, 0.0, 2.0, -1.0]), np.zeros(4)))
def test_no_weights_do_better(student, solution, problem):
    """The weights solve the normal equation, and no others have a lower loss."""
    X, y, other = problem
    w = student.normal_equation(X, y)
    assert_close(w, solution.normal_equation(X, y))
    assert solution.train_loss(X, y, w) <= solution.train_loss(X, y, other) + 1e-9, (
        "Other weights have a lower loss."
    )


@check("normal_equation")
@settings(max_examples=30)
@given(problem=problems(determined=True), offset=st.sampled_from([5.0, -7.0]))
def test_noise_free_data(student, problem, offset):
    """Data without noise give back the weights that made them."""
    X, _, w = problem
    w[0] += offset
    assert_close(student.normal_equation(X, X @ w), w)


@check("loss_gradient", weight=2)
@given(problem=problems())
def test_gradient_formula(student, solution, problem):
    """The gradient is (2/N)·Xᵀ(Xw − y)."""
    assert_close(student.loss_gradient(*problem), solution.loss_gradient(*problem))


@check("loss_gradient")
@settings(max_examples=20)
@given(problem=problems(most_rows=12, determined=True))
def test_gradient_is_the_slope_of_the_loss(student, solution, problem):
    """The gradient matches finite differences of the loss, and vanishes at the optimum."""
    X, y, w = problem
    best = solution.normal_equation(X, y)
    w = w + 9  # well away from the optimum
    gradient, at_best = student.loss_gradient(X, y, w), student.loss_gradient(X, y, best)
    # Central differences are exact on a quadratic, whatever their width.
    slopes = [
        (solution.train_loss(X, y, w + step) - solution.train_loss(X, y, w - step)) / 2
        for step in np.eye(len(w))
    ]
    assert_close(gradient, slopes, "The gradient isn't the slope of the loss.")
    assert_close(at_best, 0 * w, "The gradient isn't 0 at the optimum.", atol=1e-6)


@check("gradient_descent", weight=2)
@settings(max_examples=25)
@given(bowl=bowls())
def test_first_steps(student, solution, bowl):
    """Each step moves all the weights at once, against the gradient at the current weights."""
    A, b, w0, alpha, steps = bowl

    def gradient(w):
        return A @ np.ravel(w) - b

    gradient.__doc__ = f"w ↦ {np.round(A, 4).tolist()} @ w − {np.round(b, 4).tolist()}"
    w = student.gradient_descent(gradient, w0, alpha, steps)
    assert_close(w, solution.gradient_descent(gradient, w0, alpha, steps))


@check("gradient_descent")
def test_every_step_is_taken(student):
    """Descent takes all of its steps, however gentle or steep the slope, be they many or none."""

    def gentle(w):
        """w ↦ [1e-10, −2e-10]"""
        return np.array([1e-10, -2e-10])

    def bowl(w):
        """w ↦ w"""
        return np.ravel(w)

    crept = student.gradient_descent(gentle, np.zeros(2), 0.5, 110)
    overshot = student.gradient_descent(bowl, np.array([1e6, -2e6]), 3.0, 3)
    idle = student.gradient_descent(bowl, np.array([1.0, -2.0]), 2.0, 0)
    assert_close(idle, [1, -2])
    assert_close(crept, [-55e-10, 110e-10], atol=0)
    assert_close(overshot, [-8e6, 16e6])


@check("fit_gradient_descent", weight=3)
@given(descent=descents(most_steps=6))
def test_first_steps_on_the_loss(student, solution, descent):
    """The weights are right after a few steps, and a safe step never raises the loss."""
    X, y, w0, _, _ = descent
    w = student.fit_gradient_descent(*descent)
    assert_close(w, solution.fit_gradient_descent(*descent))
    if descent[3] <= safe_step(X):
        before, after = solution.train_loss(X, y, w0), solution.train_loss(X, y, w)
        assert after <= before * (1 + 1e-9) + 1e-12, "The loss went up."


@check("fit_gradient_descent")
@settings(max_examples=8)
@given(data=easy_lines())
def test_three_ways_agree(student, solution, data):
    """Gradient descent, the closed form and the normal equation find the same line."""
    x, y = data
    X = with_bias(x)
    descended = student.fit_gradient_descent(X, y, np.ones(2), safe_step(X), 120)
    closed_form, normal = student.fit_univariate(x, y), student.normal_equation(X, y)
    assert_close(descended, solution.normal_equation(X, y))
    assert_close(descended, closed_form, "Descent and your closed form disagree.", atol=1e-6)
    assert_close(descended, normal, "Descent and your normal equation disagree.", atol=1e-6)


@check("fit_gradient_descent")
def test_long_slow_descent(student, solution):
    """A long descent with a small step goes on to its last step, and one of 0 steps stays put."""
    X, y = with_bias([1.0, 2.0, 4.0]), np.array([1.0, 3.0, 3.0])
    slow = X, y, np.array([2.0, 0.0]), 1e-4, 1100
    tiny = X, y * 1e-9, np.zeros(2), 0.01, 20
    far, near = student.fit_gradient_descent(*slow), student.fit_gradient_descent(*tiny)
    assert_close(student.fit_gradient_descent(*slow[:-1], 0), [2, 0])
    assert_close(far, solution.fit_gradient_descent(*slow))
    assert_close(near, solution.fit_gradient_descent(*tiny), atol=0)


@check("lms_update", weight=3)
@given(problem=problems(), alpha=numbers(low=0.05, high=1.5))
def test_lms_step(student, solution, problem, alpha):
    """The step adds α times the sum of every row's error times that row."""
    assert_close(student.lms_update(*problem, alpha), solution.lms_update(*problem, alpha))


@check("fit_sgd", weight=3)
@given(descent=descents(most_steps=3))
def test_first_epochs(student, solution, descent):
    """The weights move after every row, in order, for a few epochs."""
    assert_close(student.fit_sgd(*descent), solution.fit_sgd(*descent))


@check("fit_sgd")
def test_long_runs(student, solution):
    """Many epochs or none, many rows and tiny errors are all worked through to the end."""
    x = np.arange(70.0) % 7 - 3
    runs = [
        (with_bias([1.0, 2.0]), np.array([1.0, 3.0]), np.array([2.0, -1.0]), 0.01, 0),
        (with_bias([1.0, 2.0]), np.array([1.0, 3.0]), np.zeros(2), 0.01, 120),
        (with_bias([1.0, 2.0]), np.array([1e-9, 3e-9]), np.zeros(2), 0.01, 12),
        (with_bias(x), x**2, np.zeros(2), 0.01, 2),
    ]
    for w, run in zip([student.fit_sgd(*run) for run in runs], runs, strict=True):
        assert_close(w, solution.fit_sgd(*run), atol=0)
