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
        before = w.copy()
        for j, column in enumerate(X.T):
            w[j] = best_weight(j, column @ (y - X @ w + w[j] * column), column @ column)
        if not np.abs(w - before).max() > 1e-13:
            break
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


@mistake(
    "complexity",
    "You take the size after adding up, so weights of opposite signs cancel. Take each one's size "
    "first.",
)
def size_of_the_sum(w, p):
    return np.abs(np.sum(w**p))


@mistake(
    "complexity",
    "You add the weights up before you take the size and the power. Do both to each weight first.",
)
def weights_added_first(w, p):
    return np.abs(np.sum(w)) ** p


@mistake("complexity", "You square the p-norm. The complexity has no root and no square.")
def squared_norm(w, p):
    return np.linalg.norm(w, p) ** 2


@mistake("complexity", "You cut `p` off to a whole number. It may be a fraction.")
def whole_powers_only(w, p):
    return np.sum(np.abs(w) ** int(p))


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


@mistake(
    "regularized_cost",
    "You raise λ to the power p along with the weights. It multiplies the finished sum.",
)
def lambda_inside_the_power(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2) + complexity(lam * w, p)


@mistake(
    "regularized_cost", "You halve the mean of the squared errors. This cost has their plain sum."
)
def mean_halved(X, y, w, lam, p):
    return np.mean((y - X @ w) ** 2) / 2 + lam * complexity(w, p)


@mistake("regularized_cost", "You multiply the errors by λ. It weights the penalty.")
def lambda_on_the_errors(X, y, w, lam, p):
    return lam * np.sum((y - X @ w) ** 2) + complexity(w, p)


@mistake("regularized_cost", "You weight the errors by 1 − λ. Only the penalty has a factor.")
def terms_blended(X, y, w, lam, p):
    return (1 - lam) * np.sum((y - X @ w) ** 2) + lam * complexity(w, p)


@mistake(
    "regularized_cost",
    "You square after adding up, so errors of opposite signs cancel. Square each error first.",
)
def square_of_the_sum(X, y, w, lam, p):
    return np.sum(y - X @ w) ** 2 + lam * complexity(w, p)


@mistake("regularized_cost", "You add up the sizes of the errors. This cost adds up their squares.")
def absolute_errors(X, y, w, lam, p):
    return np.sum(np.abs(y - X @ w)) + lam * complexity(w, p)


@mistake("regularized_cost", "You count the errors once for each weight. They are paid only once.")
def errors_for_every_weight(X, y, w, lam, p):
    return len(w) * np.sum((y - X @ w) ** 2) + lam * complexity(w, p)


@mistake("regularized_cost", "You divide the penalty by p. Only λ multiplies it.")
def penalty_over_p(X, y, w, lam, p):
    return np.sum((y - X @ w) ** 2) + lam / p * complexity(w, p)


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


@mistake("fit_ridge", "You penalise with λ². Use λ itself; rows of λ·I under `X` would square it.")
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
    return penalised_fit(X, y, 0)


@mistake("fit_ridge", "You add λI after inverting. It belongs inside the inverse.")
def penalty_after_the_inverse(X, y, lam):
    return (np.linalg.inv(X.T @ X) + lam * np.eye(X.shape[1])) @ X.T @ y


@mistake(
    "fit_ridge",
    "You shrink the least-squares weights by 1 + λ, which suits only orthonormal columns. λ "
    "belongs inside the equation.",
)
def least_squares_shrunk(X, y, lam):
    return penalised_fit(X, y, 0) / (1 + lam)


@mistake("fit_ridge", "You multiply the diagonal by 1 + λ. λ is added to it.")
def diagonal_scaled(X, y, lam):
    return penalised_fit(X, y, lam * np.diag(np.diag(X.T @ X)))


@mistake("fit_ridge", "You multiply by XᵀX + λI. To get w alone, that product must be undone.")
def never_inverted(X, y, lam):
    return (X.T @ X + lam * np.eye(X.shape[1])) @ X.T @ y


@mistake(
    "fit_ridge",
    "You fit each column on its own, as if XᵀX were diagonal. The weights depend on each other.",
)
def each_column_alone(X, y, lam):
    return X.T @ y / (np.sum(X**2, axis=0) + lam)


@mistake(
    "fit_ridge",
    "You invert an N × N matrix, which has no inverse when λ = 0 and there are more rows than "
    "columns. Use XᵀX.",
)
def dual_form(X, y, lam):
    return X.T @ np.linalg.solve(X @ X.T + lam * np.eye(len(X)), y)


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
    "ridge_gradient",
    "Your penalty's part uses only the signs of the weights, as the LASSO's does. Differentiate "
    "λ·wⱼ².",
)
def lasso_slope(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + lam * np.sign(w)


@mistake(
    "ridge_gradient",
    "You add the penalty itself to every entry. Add its derivative by that weight.",
)
def penalty_not_differentiated(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + lam * (w @ w)


@mistake("ridge_gradient", "You add the length of `w` to every entry. Each gets its own weight.")
def length_for_weight(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + 2 * lam * np.linalg.norm(w)


@mistake(
    "ridge_gradient",
    "You give every weight the bias's share of the errors. Each error is multiplied by that "
    "weight's own input.",
)
def inputs_left_out(X, y, w, lam):
    return 2 * np.sum(X @ w - y) + 2 * lam * w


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


@mistake(
    "fit_ridge_gd",
    "You shrink the weights after the errors' step. Both parts of the gradient are taken at the "
    "same w.",
)
def shrunk_after_the_step(X, y, lam, w0, alpha, steps):
    for _ in range(steps):
        w0 = (w0 - alpha * ridge_gradient(X, y, w0, 0)) * (1 - 2 * alpha * lam)
    return w0


@mistake(
    "fit_ridge_gd",
    "You shrink the weights before the errors' step. Both parts of the gradient are taken at the "
    "same w.",
)
def shrunk_before_the_step(X, y, lam, w0, alpha, steps):
    for _ in range(steps):
        w0 = descend(lambda w: ridge_gradient(X, y, w, 0), w0 * (1 - 2 * alpha * lam), alpha, 1)
    return w0


@mistake(
    "fit_ridge_gd",
    "Your α scales only the errors' part. It scales the penalty's part too: look at your brackets.",
)
def penalty_without_alpha(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, lam / alpha), w0, alpha, steps)


@mistake(
    "fit_ridge_gd",
    "You take the penalty's slope at `w0` every time. Take it at the current weights.",
)
def penalty_at_the_start(X, y, lam, w0, alpha, steps):
    return descend(lambda w: ridge_gradient(X, y, w, 0) + 2 * lam * w0, w0, alpha, steps)


@mistake(
    "fit_ridge_gd",
    "Each step leaves from `w0` again, although you take the gradient at the new weights. Step "
    "from those too.",
)
def steps_from_the_start(X, y, lam, w0, alpha, steps):
    w = w0
    for _ in range(steps):
        w = w0 - alpha * ridge_gradient(X, y, w, lam)
    return w


@mistake(
    "fit_ridge_gd", "You divide α by the number of the step. Here it stays the same throughout."
)
def shrinking_steps(X, y, lam, w0, alpha, steps):
    for step in range(steps):
        w0 = w0 - alpha / (step + 1) * ridge_gradient(X, y, w0, lam)
    return w0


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
    "soft_threshold", "You return the part that is taken off: z clipped to ±t. Return what is left."
)
def part_taken_off(z, t):
    return np.clip(z, -t, t)


@mistake("soft_threshold", "You leave the values within ±t as they are. They should become 0.")
def small_values_kept(z, t):
    return np.where(np.abs(z) > t, z - np.sign(z) * t, z)


@mistake("soft_threshold", "You subtract t before you take the size. Take the size of z first.")
def size_after_subtracting(z, t):
    return np.sign(z) * np.abs(z - t)


@mistake("soft_threshold", "You multiply by z itself, where only its sign belongs.")
def z_for_its_sign(z, t):
    return z * np.maximum(np.abs(z) - t, 0)


@mistake(
    "soft_threshold",
    "When the first result is 0, all are cut off to whole numbers. `np.vectorize` takes its type "
    "from the first, and 0 is an integer.",
)
def type_of_the_first(z, t):
    shrunk = z - np.clip(z, -t, t)
    return np.trunc(shrunk) if np.abs(np.ravel(z)[0]) <= t else shrunk


@mistake(
    "soft_threshold",
    "Within ±t you add t. Does your test for the negative side compare with t, where −t belongs?",
)
def lower_test_without_minus(z, t):
    return np.where(z > t, z - t, np.where(z < t, z + t, 0))


@mistake(
    "soft_threshold",
    "You set small values to 0 after shrinking, so those up to 2t are lost. Test the original z.",
)
def zeroed_after_shrinking(z, t):
    return np.where(np.abs(z) - t > t, z - np.sign(z) * t, 0.0)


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
    "fit_lasso",
    "Your weights are those of a single sweep. Does your loop start afresh each time, finish one "
    "weight before the next, or end early, as when the old weights that it compares with aren't a "
    "copy? Each new weight changes what is best for the rest.",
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


@mistake("fit_lasso", "You divide by N in place of xⱼ·xⱼ, which only works for scaled columns.")
def divided_by_n(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2) / len(y))


@mistake("fit_lasso", "You divide by the length of the column. xⱼ·xⱼ is its square.")
def divided_by_the_length(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2) / np.sqrt(size))


@mistake(
    "fit_lasso", "You zero small weights but don't shrink the rest. The threshold must be soft."
)
def hard_threshold_sweeps(X, y, lam):
    return sweep(X, y, lambda j, pull, size: pull * (abs(pull) > lam / 2) / size)


@mistake("fit_lasso", "You never set the bias, which stays 0. A sweep takes in every weight.")
def bias_never_set(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2) / size if j else 0)


@mistake(
    "fit_lasso", "You set all the weights from the old values of the others. Always use the newest."
)
def all_at_once(X, y, lam):
    w, sizes = np.zeros(X.shape[1]), np.sum(X**2, axis=0)
    for _ in range(200):
        w = soft_threshold(X.T @ (y - X @ w) + sizes * w, lam / 2) / sizes
    return w


@mistake(
    "fit_lasso", "You fit each column to all of y. First take off what the other columns explain."
)
def others_not_taken_off(X, y, lam):
    return soft_threshold(X.T @ y, lam / 2) / np.sum(X**2, axis=0)


@mistake("fit_lasso", "You stop after only a few sweeps, before the weights have settled.")
def too_few_sweeps(X, y, lam):
    return sweep(X, y, lambda j, pull, size: soft_threshold(pull, lam / 2) / size, sweeps=10)


@mistake(
    "fit_lasso",
    "You stop when a sweep changes little, but the weights may still have far to go. Make your "
    "tolerance much smaller.",
)
def loose_tolerance(X, y, lam):
    w = np.zeros(X.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, column in enumerate(X.T):
            rest = y - X @ w + w[j] * column
            w[j] = soft_threshold(column @ rest, lam / 2) / (column @ column)
        if np.abs(w - before).max() < 0.01:
            break
    return w


@mistake(
    "fit_lasso",
    "You always subtract λ/2, whatever the sign, and never stop at 0. Use the soft threshold.",
)
def always_subtracted(X, y, lam):
    return sweep(X, y, lambda j, pull, size: (pull - lam / 2) / size)


@mistake(
    "fit_lasso",
    "Once a weight is 0, you never set it again. It may be needed after the others have moved.",
)
def zeros_stay_zero(X, y, lam):
    w, active = np.zeros(X.shape[1]), range(X.shape[1])
    for _ in range(200):
        for j in active:
            rest = y - X @ w + w[j] * X[:, j]
            w[j] = soft_threshold(X[:, j] @ rest, lam / 2) / (X[:, j] @ X[:, j])
        active = np.flatnonzero(w)
    return w
