"""The hidden checks of regularization."""

import numpy as np
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import numbers, sizes, small

powers = st.sampled_from([2, 1, 3, 1.5, 4, 2.7])


@st.composite
def scales(draw):
    """A unit for the data, so that clipping, rounding and early stops all show."""
    return 1.0 if draw(small) else draw(st.sampled_from([1.0, 1.0, 1e-3, 1e3]))


@st.composite
def penalties(draw):
    """A positive λ."""
    return draw(st.sampled_from([2.0, 0.5, 3.0] if draw(small) else [0.03, 0.7, 1.0, 6.5, 2000.0]))


@st.composite
def weights(draw):
    return draw(numbers(draw(sizes(2, 12)))) * draw(scales())


@st.composite
def problems(draw, most_rows=30, determined=False):
    """`(X, y, w)`. A determined problem has one best fit at λ = 0, and is well conditioned."""
    columns = draw(sizes(2, 6))
    rows = draw(sizes(columns if determined else 1, most_rows))
    X = draw(numbers(rows, columns))
    if not determined and draw(st.integers(0, 5)) == 5:
        X[:, -1] = X[:, 1] if columns > 2 else 2  # dependent columns
    X[:, 0] = 1
    assume(not determined or np.linalg.cond(X) < 30)
    scale = draw(scales())
    return X, draw(numbers(rows)) * scale, draw(numbers(columns)) * scale


@st.composite
def descents(draw):
    """`(X, y, lam, w0, alpha, steps)` with a safe step."""
    X, y, w0 = draw(problems(most_rows=12))
    lam = draw(penalties() | st.just(0.0))
    alpha = 10 ** np.floor(np.log10(0.5 / (np.sum(X**2) + lam))) * draw(st.sampled_from([1, 2]))
    return X, y, lam, w0, float(alpha), draw(sizes(1, 6))


@st.composite
def lasso_problems(draw):
    """`(X, y, lam)` on which any sound method converges quickly, and λ leaves some weight."""
    columns = draw(sizes(2, 4))
    rows = draw(sizes(columns + 1, 12))
    X, y = draw(numbers(rows, columns, low=-2, high=2)), draw(numbers(rows))
    X[:, 0] = 1
    strongest = np.abs(X.T @ y).max()
    assume(np.linalg.cond(X) < 6 and strongest > 3)
    return X, y, float(np.ceil(strongest * draw(st.sampled_from([0.5, 0.1, 1.0]))))


def with_bias(*features):
    return np.column_stack([np.ones(len(features[0])), *features])


def assert_least_cost(solution, w, X, y, lam):
    assert w.shape == X.shape[1:], "There should be one weight for each column of `X`."
    least = solution.regularized_cost(X, y, solution.fit_lasso(X, y, lam), lam, 1)
    cost = solution.regularized_cost(X, y, w, lam, 1)
    assert cost <= least + 1e-4 * (y @ y), (
        f"These weights cost {cost:.6g}, but the least cost is {least:.6g}."
    )


@check("complexity", weight=3)
@given(w=weights(), p=powers)
def test_sum_of_powers(student, solution, w, p):
    """The complexity adds up the p-th powers of the sizes of all the weights, for any p ≥ 1."""
    assert_close(student.complexity(w, p), solution.complexity(w, p), atol=0)


@check("regularized_cost", weight=3)
@given(problem=problems(), lam=penalties() | st.just(0.0), p=powers)
def test_errors_plus_penalty(student, solution, problem, lam, p):
    """The cost is the sum of the squared errors plus λ times the complexity, for any p ≥ 1."""
    cost = student.regularized_cost(*problem, lam, p)
    assert_close(cost, solution.regularized_cost(*problem, lam, p), atol=1e-15)


@check("fit_ridge", weight=3)
@given(problem=problems(), lam=penalties())
def test_least_ridge_cost(student, solution, problem, lam):
    """With λ > 0, the weights have the least cost, whatever the rank of `X`."""
    X, y, _ = problem
    assert_close(student.fit_ridge(X, y, lam), solution.fit_ridge(X, y, lam))


@check("fit_ridge")
@settings(max_examples=15)
@given(problem=problems(most_rows=12, determined=True))
def test_ridge_path(student, solution, problem):
    """λ = 0 gives least squares, and the length of the weights never rises as λ grows."""
    X, y, _ = problem
    lams = [0.0, 1e-4, 2.0, 50.0]
    path = [student.fit_ridge(X, y, lam) for lam in lams]
    assert_close(path[0], np.linalg.lstsq(X, y)[0], "At λ = 0, this isn't the least-squares fit.")
    lengths = np.linalg.norm(path, axis=1)
    assert all(np.diff(lengths) <= 1e-7 * lengths[0] + 1e-9), "A larger λ gave longer weights."
    for w, lam in zip(path, lams, strict=True):
        assert_close(w, solution.fit_ridge(X, y, lam))


@check("ridge_gradient", weight=2)
@given(problem=problems(), lam=penalties() | st.just(0.0))
def test_gradient_formula(student, solution, problem, lam):
    """The gradient is 2·Xᵀ(Xw − y) + 2λ·w."""
    assert_close(student.ridge_gradient(*problem, lam), solution.ridge_gradient(*problem, lam))


@check("ridge_gradient")
@settings(max_examples=15)
@given(problem=problems(most_rows=12), lam=penalties())
def test_gradient_is_the_slope_of_the_cost(student, solution, problem, lam):
    """The gradient matches finite differences of the cost, and vanishes at the ridge weights."""
    X, y, w = problem
    best = solution.fit_ridge(X, y, lam)
    w = w + 9  # well away from the optimum
    gradient, at_best = (student.ridge_gradient(X, y, each, lam) for each in (w, best))

    def cost(w):
        return solution.regularized_cost(X, y, w, lam, 2)

    # Central differences are exact on a quadratic, whatever their width.
    slopes = [(cost(w + step) - cost(w - step)) / 2 for step in np.eye(len(w))]
    assert_close(gradient, slopes, "The gradient isn't the slope of the cost.")
    assert_close(at_best, 0 * w, "The gradient isn't 0 at the ridge weights.", atol=1e-5)


@check("fit_ridge_gd", weight=3)
@given(descent=descents())
def test_first_steps(student, solution, descent):
    """The weights are right after a few steps."""
    assert_close(student.fit_ridge_gd(*descent), solution.fit_ridge_gd(*descent))


@check("fit_ridge_gd")
@settings(max_examples=6)
@given(problem=problems(most_rows=6))
@example(problem=(with_bias([1.0, 2.0]), np.array([1.0, 3.0]), np.zeros(2)))
def test_descent_reaches_the_closed_form(student, solution, problem):
    """With a safe step, descent ends at the weights of the closed form."""
    X, y, w0 = problem
    lam = float(np.ceil(np.sum(X**2) / 4))  # each step then removes a fifth of the error or more
    descended = student.fit_ridge_gd(X, y, lam, w0, 0.1 / lam, 120)
    closed_form = student.fit_ridge(X, y, lam)
    assert_close(descended, solution.fit_ridge(X, y, lam))
    assert_close(descended, closed_form, "Descent and your closed form disagree.", atol=1e-6)


@check("fit_ridge_gd")
def test_every_step_is_taken(student, solution):
    """Descent takes all of its steps, whether they are none, many, tiny or too long."""
    X, y = with_bias([1.0, 2.0, 4.0]), np.array([1.0, 3.0, 3.0])
    runs = [
        (X, y, 0.5, np.array([2.0, 0.0]), 0.01, 0),
        (X, y, 0.5, np.array([2.0, 0.0]), 1e-4, 1100),
        (X, y * 1e-12, 0.5, np.zeros(2), 0.01, 12),
        (X, y, 0.5, np.zeros(2), 0.1, 12),
    ]
    for w, run in zip([student.fit_ridge_gd(*run) for run in runs], runs, strict=True):
        assert_close(w, solution.fit_ridge_gd(*run), atol=0)


@check("soft_threshold", weight=4)
@settings(max_examples=25)
@given(z=st.integers(2, 9).flatmap(numbers), t=numbers(low=0.5, high=3))
def test_threshold_of_ordinary_values(student, solution, z, t):
    """Every value of an array moves towards 0 by t, and stops there."""
    z = z + 0.25  # no longer exactly 0 or ±t
    assert_close(student.soft_threshold(z, t), solution.soft_threshold(z, t))


@check("soft_threshold", weight=2)
@settings(max_examples=75)
@given(z=st.integers(1, 9).flatmap(numbers), t=numbers(low=0, high=3), scale=scales())
@example(z=np.array([-1.0, 0.0, 1.0, 1.5]), t=1.0, scale=1.0)
@example(z=np.array([-1.0, 0.0, 2.0]), t=0.0, scale=1.0)
def test_threshold_of_arrays(student, solution, z, t, scale):
    """That holds at 0 and at ±t too, for t = 0, and on any scale."""
    z, t = z * scale, t * scale
    assert_close(student.soft_threshold(z, t), solution.soft_threshold(z, t), atol=1e-12 * scale)


@check("soft_threshold")
@settings(max_examples=40)
@given(z=numbers(), t=numbers(low=0, high=3))
@example(z=0.0, t=1.0)
@example(z=-2.0, t=2.0)
@example(z=2.0, t=2.0)
@example(z=-2.5, t=1.0)
def test_threshold_of_numbers(student, solution, z, t):
    """A single number moves towards 0 by t, and stops there."""
    assert_close(student.soft_threshold(z, t), solution.soft_threshold(z, t))


@check("fit_lasso", weight=3)
@settings(max_examples=6)
@given(problem=lasso_problems())
@example(problem=(with_bias([0.0, 2.0]), np.array([2.0, 6.0]), 2.0))
@example(problem=(with_bias([-1.0, 0.0, 2.0]), np.array([-1.0, -3.0, -8.0]), 4.0))
def test_least_lasso_cost(student, solution, problem):
    """No other weights have a clearly lower cost."""
    assert_least_cost(solution, student.fit_lasso(*problem), *problem)


@check("fit_lasso", weight=2)
def test_awkward_columns(student, solution):
    """The cost is least with columns that are alike, dependent, small or many, at any λ and y."""
    x, other = np.array([-2.0, -1.0, 0.0, 1.0, 3.0]), np.array([1.0, -1.0, 0.0, -1.0, 1.0])
    alike = with_bias(x, x + other, x + 1 - 2 * other**2)
    wide = with_bias([1.0, 0, -1], [0, 2, 1], [-1, 1, 0], [2, 0, 1], [0, -1, 2], [1, 1, -2])
    problems = [
        (with_bias([0.0, 1.0, 3.0]), np.array([4.0, 1.0, -3.0]), 0.0),
        (with_bias([1.0, 2.0]), np.array([1.0, 2.0]), 12.0),
        (with_bias(2 * x, x), 2 * x + other + 1, 3.0),
        (with_bias(x / 4), 20 * x - 30, 4.0),
        (alike, alike @ [1.0, 4.0, -3.0, -1.0], 0.5),
        # A weight that the first sweep leaves at 0 is needed later: the bias, and then a feature's.
        (with_bias([0.0, 1.0, 2.0]), np.array([-3.0, 0.0, 3.0]), 0.5),
        (with_bias([1.0, -1, 0, 0], [1, -1, 1, -1]), np.array([0.0, 0.0, 4.0, -4.0]), 1.0),
        # The weights are small, so a stop at steps of 0.001 is too early. One at 0.0001 isn't.
        (with_bias([1.0, 2.0, 2.0]), np.array([0.1, 0.2, 0.3]), 0.0),
        (wide, np.array([3.0, -2.0, 5.0]), 2.0),
    ]
    for w, problem in zip([student.fit_lasso(*each) for each in problems], problems, strict=True):
        assert_least_cost(solution, w, *problem)
