"""Wrong functions that learners write. Each must lose marks, and each has its own message."""

import numpy as np
from regularization import complexity, fit_ridge, ridge_gradient, soft_threshold

from autograder import mistake


def but_the_bias(X):
    """0 for the bias and 1 for every other weight."""
    return np.minimum(np.arange(X.shape[1]), 1)


def penalised_fit(X, y, penalty):
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def descend(gradient, w, alpha, steps):
    for _ in range(steps):
        w = w - alpha * gradient(w)
    return w


def sweep(X, y, best_weight, sweeps=200):
    """Coordinate descent, in which weight j becomes `best_weight(j, xⱼ·r, xⱼ·xⱼ)`."""
    w = np.zeros(X.shape[1])
    for _ in range(sweeps):
        for j, column in enumerate(X.T):
            w[j] = best_weight(j, column @ (y - X @ w + w[j] * column), column @ column)
    return w


@mistake("complexity", "You take the p-th root, which gives the norm. The complexity has no root.")
def norm_for_its_power(w, p):
    return np.linalg.norm(w, p)


@mistake("complexity", "Negative weights keep their sign. Take each one's size before the power.")
def no_absolute_value(w, p):
    return np.sum(w**p)


@mistake("complexity", "You leave out the first weight. In this course the bias is penalised too.")
def complexity_without_the_bias(w, p):
    return np.sum(np.abs(w[1:]) ** p)


@mistake("complexity", "You raise the whole sum to the power p. Raise each term, then add.")
def power_of_the_sum(w, p):
    return np.sum(np.abs(w)) ** p


@mistake("complexity", "You always square the weights. The power is `p`.")
def always_squares(w, p):
    return np.sum(w**2)


@mistake("complexity", "You treat every p but 1 as 2. `p` may be any number from 1 up.")
def only_one_and_two(w, p):
    return np.sum(np.abs(w) if p == 1 else w**2)


@mistake("complexity", "You average over the weights. The complexity is their sum.")
def mean_over_the_weights(w, p):
    return np.mean(np.abs(w) ** p)


@mistake(
    "complexity",
    "You take the power before the size, and a negative weight has no fractional power.",
)
def power_before_size(w, p):
    return np.sum(np.abs(w**p))


@mistake("regularized_cost", "You average the squared errors. In this cost they are added up.")
def mean_for_sum(X, y, w, lam, p):
    return np.mean((y - X @ w) ** 2) + lam * complexity(w, p)


@mistake("regularized_cost", "You halve the squared errors. This cost has no factor ½.")
def errors_halved(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2) / 2 + lam * complexity(w, p)


@mistake("regularized_cost", "Your penalty leaves out the bias. Here every weight is penalised.")
def cost_without_the_bias(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2) + lam * complexity(w[1:], p)


@mistake("regularized_cost", "You use the length of the errors. The cost has its square.")
def length_of_the_errors(X, y, w, lam, p):
    return np.linalg.norm(y - X @ w) + lam * complexity(w, p)


@mistake("regularized_cost", "Your penalty is the p-norm of the weights. It should have no root.")
def norm_as_penalty(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2) + lam * np.linalg.norm(w, p)


@mistake("regularized_cost", "Your penalty always squares the weights. Its power is `p`.")
def always_ridge(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2) + lam * (w @ w)


@mistake("regularized_cost", "You raise the errors to the power p. They are always squared.")
def errors_to_the_power_p(X, y, w, lam, p):
    return complexity(y - X @ w, p) + lam * complexity(w, p)


@mistake("regularized_cost", "You count the penalty once for each row. It is paid only once.")
def penalty_for_every_row(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2 + lam * complexity(w, p))


@mistake("fit_ridge", "You leave the bias unpenalised. Many books do, but here every weight pays.")
def ridge_without_the_bias(X, y, lam):
    return penalised_fit(X, y, lam * np.diag(but_the_bias(X)))


@mistake("fit_ridge", "You add λ to every entry of XᵀX. It belongs on the diagonal only.")
def penalty_on_every_entry(X, y, lam):
    return penalised_fit(X, y, lam)


@mistake("fit_ridge", "Your λ is N times too strong, as if the cost had a mean of the errors.")
def ridge_for_a_mean(X, y, lam):
    return penalised_fit(X, y, len(y) * lam * np.eye(X.shape[1]))


@mistake(
    "fit_ridge", "Your λ is twice too strong. Both terms of the gradient have a 2: it cancels."
)
def ridge_penalty_doubled(X, y, lam):
    return penalised_fit(X, y, 2 * lam * np.eye(X.shape[1]))


@mistake("fit_ridge", "You penalise with λ², as when rows of λ·I are put under `X`. Use λ itself.")
def ridge_penalty_squared(X, y, lam):
    return penalised_fit(X, y, lam**2 * np.eye(X.shape[1]))


@mistake("fit_ridge", "You subtract λ from the diagonal, which rewards large weights.")
def ridge_penalty_subtracted(X, y, lam):
    return penalised_fit(X, y, -lam * np.eye(X.shape[1]))


@mistake("fit_ridge", "You take the reciprocal of each entry, which isn't a matrix's inverse.")
def reciprocal_for_inverse(X, y, lam):
    return 1 / (X.T @ X + lam * np.eye(X.shape[1])) @ X.T @ y


@mistake("fit_ridge", "You return the least-squares weights, whatever λ is. Where is the penalty?")
def plain_least_squares(X, y, lam):
    return np.linalg.pinv(X) @ y


@mistake("ridge_gradient", "The penalty's part is half of what it should be. Differentiate λ·wⱼ².")
def penalty_slope_halved(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + lam * w


@mistake("ridge_gradient", "The errors' part is half of what it should be. This cost has no ½.")
def error_slope_halved(X, y, w, lam):
    return X.T @ (X @ w - y) + 2 * lam * w


@mistake("ridge_gradient", "You divide the errors' part by N. This cost is a sum, not a mean.")
def gradient_of_a_mean(X, y, w, lam):
    return 2 / len(y) * X.T @ (X @ w - y) + 2 * lam * w


@mistake("ridge_gradient", "Your gradient has no penalty on the bias. Here every weight pays.")
def gradient_without_the_bias(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + 2 * lam * w * but_the_bias(X)


@mistake("ridge_gradient", "The errors' part has the wrong sign: check the order of Xw and y.")
def errors_reversed(X, y, w, lam):
    return 2 * X.T @ (y - X @ w) + 2 * lam * w


@mistake("ridge_gradient", "You subtract the penalty's part, so descent would grow the weights.")
def penalty_slope_subtracted(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) - 2 * lam * w


@mistake("ridge_gradient", "You add the sum of the weights to each entry. Each gets only its own.")
def penalty_slope_summed(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + 2 * lam * np.sum(w)


@mistake(
    "fit_ridge_gd", "You take the gradient at `w0` every time. Take it at the current weights."
)
def gradient_at_the_start(X, y, lam, w0, alpha, steps):
    return w0 - steps * alpha * ridge_gradient(X, y, w0, lam)


@mistake("fit_ridge_gd", "You step along the gradient, which points uphill. Go against it.")
def ascent(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, lam), w0, -alpha, steps)


@mistake("fit_ridge_gd", "You start from zeros. Start from `w0`.")
def start_ignored(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, lam), np.zeros(len(w0)), alpha, steps)


@mistake("fit_ridge_gd", "You take one step too few. Where does your count start and end?")
def one_step_short(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, lam), w0, alpha, steps - 1)


@mistake("fit_ridge_gd", "You divide each step by N. This cost is a sum, so nothing is averaged.")
def step_divided_by_n(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, lam), w0, alpha / len(y), steps)


@mistake("fit_ridge_gd", "You descend on the squared errors alone. The penalty has a slope too.")
def descent_without_the_penalty(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, 0), w0, alpha, steps)


@mistake(
    "fit_ridge_gd",
    "You update the weights one after another, so the later ones see a changed w. "
    "Find the whole gradient first.",
)
def one_weight_after_another(X, y, lam, w0, alpha, steps):
    w = w0.copy()
    for _ in range(steps):
        for j in range(len(w)):
            w[j] -= alpha * ridge_gradient(X, y, w, lam)[j]
    return w


@mistake("fit_ridge_gd", "You return the optimum. Return where descent is after `steps` steps.")
def closed_form_for_descent(X, y, lam, w0, alpha, steps):
    return np.linalg.pinv(X.T @ X + lam * np.eye(len(w0))) @ X.T @ y


@mistake("soft_threshold", "You zero small values but don't shrink the rest: a hard threshold.")
def hard_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0)


@mistake("soft_threshold", "You lose the sign. A negative z should stay negative, or become 0.")
def sign_lost(z, t):
    return np.maximum(np.abs(z) - t, 0)


@mistake("soft_threshold", "Small values overshoot to the other side of 0. They should stop at 0.")
def overshoots_zero(z, t):
    return np.sign(z) * (np.abs(z) - t)


@mistake("soft_threshold", "Every negative z becomes 0. Compare the size of z with t.")
def positive_side_only(z, t):
    return np.maximum(z - t, 0)


@mistake("soft_threshold", "You move negative values away from 0. They should move towards it.")
def negatives_pushed_away(z, t):
    return np.where(np.abs(z) > t, z - t, 0)


@mistake("soft_threshold", "At z = 0 you get nan. Do you divide by |z| to find the sign?")
def sign_by_division(z, t):
    return z / np.abs(z) * np.maximum(np.abs(z) - t, 0)


@mistake(
    "soft_threshold",
    "You use the array's largest size for every element. `np.max` finds one maximum, and its "
    "second argument is an axis. You need a maximum for each element.",
)
def maximum_over_the_array(z, t):
    return np.sign(z) * np.max(np.abs(z) - t, 0)


@mistake(
    "fit_lasso",
    "Your weights are the best for twice this λ. The squared errors have no ½, so what "
    "should the threshold be?",
)
def lasso_penalty_doubled(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam) / size)


@mistake("fit_lasso", "Your weights are the best for half this λ. Do you halve it twice?")
def lasso_penalty_halved(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 4) / size)


@mistake(
    "fit_lasso", "Your weights are the best for N times this λ. The cost is a sum, not a mean."
)
def lasso_for_a_mean(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, len(y) * lam / 2) / size)


@mistake("fit_lasso", "You leave the bias unpenalised. Many books do, but here every weight pays.")
def lasso_without_the_bias(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2 if j else 0) / size)


@mistake(
    "fit_lasso", "You divide by xⱼ·xⱼ before you threshold. Then the threshold must shrink too."
)
def divided_before_the_threshold(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull / size, lam / 2))


@mistake("fit_lasso", "You never divide by xⱼ·xⱼ, which only works for columns of length 1.")
def columns_taken_as_unit(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2))


@mistake(
    "fit_lasso", "You stop after one sweep. Each new weight changes what is best for the rest."
)
def one_sweep(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2) / size, sweeps=1)


@mistake("fit_lasso", "Your r has column j's own part taken off too. Take off only the others.")
def own_column_taken_off(X, y, lam):
    w = np.zeros(X.shape[1])
    for _ in range(200):
        for j, column in enumerate(X.T):
            w[j] = soft_threshold(column @ (y - X @ w), lam / 2) / (column @ column)
    return w


@mistake(
    "fit_lasso",
    "You threshold the least-squares weights once. The LASSO has no such closed form, "
    "because its weights depend on each other.",
)
def thresholded_least_squares(X, y, lam):
    return soft_threshold(np.linalg.pinv(X) @ y, lam / 2)


@mistake("fit_lasso", "These are the ridge weights. The LASSO pays for sizes, not for squares.")
def ridge_for_lasso(X, y, lam):
    return fit_ridge(X, y, lam)
