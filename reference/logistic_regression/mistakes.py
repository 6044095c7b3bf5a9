"""Wrong functions that learners write. Each must lose marks, and each has its own message."""

import math

import numpy as np
from logistic_regression import (
    cross_entropy_gradient,
    fit_logistic,
    predict,
    predict_proba,
    sigmoid,
    sigmoid_derivative,
    squared_loss_update,
)

from autograder import mistake


@mistake(
    "sigmoid",
    "Your curve falls where it should rise. Check the exponent's sign: one slide misprints it.",
)
def exponent_reversed(z):
    return 1 / (1 + np.exp(z))


@mistake("sigmoid", "You compute 1/1 and then add the exponential. The denominator needs brackets.")
def brackets_missing(z):
    return 1 / 1 + np.exp(-z)


@mistake("sigmoid", "You subtract the exponential in the denominator, which is then 0 at z = 0.")
def minus_in_the_denominator(z):
    return 1 / (1 - np.exp(-z))


@mistake(
    "sigmoid",
    "For a large positive z you get ∞/∞, which is nan. Arrange the fraction so that an overflow "
    "does no harm.",
)
def infinity_over_infinity(z):
    return np.exp(z) / (1 + np.exp(z))


@mistake(
    "sigmoid", "You handle one number but not an array. Do you use `math` where NumPy is needed?"
)
def numbers_only(z):
    return 1 / (1 + math.exp(-z))


@mistake(
    "sigmoid",
    "For a very negative z your exponential overflows, and plain Python raises an error there. "
    "Keep its argument from growing so large.",
)
def overflow_error(z):
    return np.reshape([1 / (1 + math.exp(-value)) for value in np.ravel(z)], np.shape(z))


@mistake("sigmoid", "You clip `z` where the curve still moves. Clip at ±20 or wider.")
def clipped_too_tightly(z):
    return 1 / (1 + np.exp(-np.clip(z, -10, 10)))


@mistake("sigmoid", "You return tanh, which runs from −1 to 1. The sigmoid runs from 0 to 1.")
def tanh_for_sigmoid(z):
    return np.tanh(z)


@mistake(
    "sigmoid",
    "Your curve is twice too steep. If you go through tanh, its argument needs scaling too.",
)
def tanh_not_halved(z):
    return (1 + np.tanh(z)) / 2


@mistake(
    "sigmoid",
    "You divide by a sum over the whole array, as softmax does. Each element is treated on its "
    "own.",
)
def softmax_for_sigmoid(z):
    return np.exp(z - np.max(z)) / np.sum(np.exp(z - np.max(z)))


@mistake(
    "sigmoid",
    "For a negative z you return the value for −z. That side of the curve lies below 0.5.",
)
def negative_side_mirrored(z):
    return 1 / (1 + np.exp(-np.abs(z)))


@mistake("sigmoid", "Your exponential has another base than e.")
def another_base(z):
    return 1 / (1 + np.exp(-z * np.log(10)))


@mistake(
    "sigmoid", "You keep the result too far from 0 and 1. The sigmoid itself needs no such guard."
)
def result_clipped(z):
    return np.clip(1 / (1 + np.exp(-z)), 1e-3, 1 - 1e-3)


@mistake(
    "sigmoid_derivative",
    "You treat `z` as if it were already the sigmoid's output. It is the score that goes in.",
)
def output_for_input(z):
    return z * (1 - z)


@mistake("sigmoid_derivative", "Your second factor is g(1 − z), not 1 − g(z). Check the brackets.")
def one_minus_inside(z):
    return sigmoid(z) * sigmoid(1 - z)


@mistake("sigmoid_derivative", "You compute g·1 − g, which is always 0. Are brackets missing?")
def slope_without_brackets(z):
    return sigmoid(z) * 1 - sigmoid(z)


@mistake("sigmoid_derivative", "Your second factor is 1 − z. It needs the sigmoid too.")
def raw_second_factor(z):
    return sigmoid(z) * (1 - z)


@mistake(
    "sigmoid_derivative",
    "You return 1 − g(z). Is the other factor missing, or the square of a denominator?",
)
def one_factor(z):
    return 1 - sigmoid(z)


@mistake("sigmoid_derivative", "Your second factor is 1 + g(z). Check its sign.")
def one_plus(z):
    return sigmoid(z) * (1 + sigmoid(z))


@mistake(
    "sigmoid_derivative",
    "You return 1 − g(z)², which is the rule for tanh. The sigmoid has its own.",
)
def slope_of_tanh(z):
    return 1 - sigmoid(z) ** 2


@mistake(
    "sigmoid_derivative", "You apply the sigmoid twice before you take the slope. Once is enough."
)
def slope_of_the_output(z):
    return sigmoid(sigmoid(z)) * (1 - sigmoid(sigmoid(z)))


@mistake(
    "sigmoid_derivative",
    "You square only the exponential in the denominator. Look at your brackets.",
)
def square_inside(z):
    return np.exp(-z) / (1 + np.exp(-z) ** 2)


@mistake(
    "predict_proba", "You return the scores. The sigmoid still has to make them probabilities."
)
def scores_for_probabilities(X, w):
    return X @ w


@mistake("predict_proba", "You return the probability of class 0. Check the sign in your exponent.")
def probability_of_class_zero(X, w):
    return sigmoid(-X @ w)


@mistake("predict_proba", "You apply the sigmoid to the inputs. Take the weighted sum first.")
def sigmoid_of_the_inputs(X, w):
    return 1 / (1 + np.exp(-X)) @ w


@mistake("predict_proba", "You return classes. Here we want the probabilities, before any cutoff.")
def classes_for_probabilities(X, w):
    return np.where(X @ w >= 0, 1, 0)


@mistake("predict_proba", "You count the bias twice. The column of ones already brings it in.")
def bias_twice(X, w):
    return sigmoid(X @ w + w[0])


@mistake(
    "predict_proba",
    "You return a column for each class, as scikit-learn does. Return only class 1's probability.",
)
def both_classes(X, w):
    return np.column_stack([sigmoid(-X @ w), sigmoid(X @ w)])


@mistake(
    "predict_proba",
    "You apply the sigmoid to each product and then add. Add up a row's products first.",
)
def sigmoid_of_each_product(X, w):
    return np.sum(1 / (1 + np.exp(-X * w)), axis=1)


@mistake(
    "predict_proba",
    "You apply the sigmoid to each product of an input and its weight. Add a row's products up "
    "first.",
)
def products_not_added(X, w):
    return 1 / (1 + np.exp(-X * w))


@mistake(
    "predict_proba",
    "You share the probability out among the rows, as softmax does. Each row has its own.",
)
def softmax_over_the_rows(X, w):
    odds = np.exp(X @ w - np.max(X @ w))
    return odds / odds.sum()


@mistake(
    "predict_proba", "You return the probability of the likelier class. Return that of class 1."
)
def probability_of_the_winner(X, w):
    return sigmoid(np.abs(X @ w))


@mistake("predict", "You compare the raw score with the cutoff. A cutoff applies to a probability.")
def score_against_the_cutoff(X, w, cutoff=0.5):
    return np.where(X @ w >= cutoff, 1, 0)


@mistake("predict", "You give 0 where the probability equals the cutoff. A tie belongs to class 1.")
def strictly_above(X, w, cutoff=0.5):
    return np.where(predict_proba(X, w) > cutoff, 1, 0)


@mistake("predict", "You always cut at 0.5. Use the `cutoff` that you're given.")
def cutoff_ignored(X, w, cutoff=0.5):
    return np.where(predict_proba(X, w) >= 0.5, 1, 0)


@mistake("predict", "You ignore `cutoff` and send exactly 0.5 to class 0, as rounding does.")
def rounded(X, w, cutoff=0.5):
    return np.round(predict_proba(X, w))


@mistake("predict", "You apply the sigmoid twice, so every probability is above 0.5.")
def sigmoid_twice(X, w, cutoff=0.5):
    return np.where(sigmoid(predict_proba(X, w)) >= cutoff, 1, 0)


@mistake("predict", "Your function needs a `cutoff`. Keep the default of 0.5 in its signature.")
def default_dropped(X, w, cutoff):
    return np.where(predict_proba(X, w) >= cutoff, 1, 0)


@mistake("predict", "You compare with 1 − `cutoff`, as if the cutoff were for class 0.")
def cutoff_from_the_other_side(X, w, cutoff=0.5):
    return np.where(predict_proba(X, w) >= 1 - cutoff, 1, 0)


@mistake("predict", "Without a `cutoff`, you give 1 for everything. Its default is 0.5.")
def default_of_zero(X, w, cutoff=0):
    return np.where(predict_proba(X, w) >= cutoff, 1, 0)


@mistake(
    "predict",
    "You set the rows that reach the cutoff to 1, but leave the others as probabilities. They "
    "should be 0.",
)
def probabilities_kept_below(X, w, cutoff=0.5):
    return np.where(predict_proba(X, w) >= cutoff, 1, predict_proba(X, w))


@mistake(
    "predict",
    "You scale the cutoff by the largest probability. Each row is compared with `cutoff` itself.",
)
def cutoff_of_the_largest(X, w, cutoff=0.5):
    return np.where(predict_proba(X, w) >= cutoff * predict_proba(X, w).max(), 1, 0)


@mistake("predict", "You replace a small `cutoff` by a larger one. Use it as it is given.")
def small_cutoffs_raised(X, w, cutoff=0.5):
    return np.where(predict_proba(X, w) >= max(cutoff, 1e-2), 1, 0)


@mistake(
    "risk_cutoff",
    "You have the costs the wrong way round. If misses are dear, should it be harder or easier to "
    "say 1?",
)
def costs_swapped(cost_fp, cost_fn):
    return cost_fn / (cost_fp + cost_fn)


@mistake("risk_cutoff", "You return the ratio of the costs. That is odds, not a probability.")
def odds(cost_fp, cost_fn):
    return cost_fp / cost_fn


@mistake(
    "risk_cutoff", "You divide by `cost_fp` alone and then add. The denominator needs brackets."
)
def cutoff_without_brackets(cost_fp, cost_fn):
    return cost_fp / cost_fp + cost_fn


@mistake("risk_cutoff", "You always return 0. Do you divide with `//`, which drops the fraction?")
def floor_division(cost_fp, cost_fn):
    return cost_fp // (cost_fp + cost_fn)


@mistake(
    "risk_cutoff", "You always put the smaller cost on top. It matters which error has which cost."
)
def smaller_cost_on_top(cost_fp, cost_fn):
    return min(cost_fp, cost_fn) / (cost_fp + cost_fn)


@mistake(
    "risk_cutoff", "You always put the larger cost on top. It matters which error has which cost."
)
def larger_cost_on_top(cost_fp, cost_fn):
    return max(cost_fp, cost_fn) / (cost_fp + cost_fn)


@mistake(
    "risk_cutoff",
    "You return the logarithm of the odds, which is a cutoff for scores. This one is for "
    "probabilities.",
)
def log_odds(cost_fp, cost_fn):
    return np.log(cost_fp / cost_fn)


@mistake(
    "squared_loss_update",
    "You leave out the sigmoid's slope, h·(1 − h). Under squared loss the chain rule brings it in.",
)
def slope_missing(X, y, w, alpha):
    return w + alpha * X.T @ (y - predict_proba(X, w))


@mistake("squared_loss_update", "You average the rows' corrections. This step adds them up.")
def mean_for_sum(X, y, w, alpha):
    return w + alpha * X.T @ ((y - predict_proba(X, w)) * sigmoid_derivative(X @ w)) / len(y)


@mistake(
    "squared_loss_update",
    "You step away from the labels. Check the order of your subtraction against the sign in front "
    "of α.",
)
def away_from_the_labels(X, y, w, alpha):
    return w - alpha * X.T @ ((y - predict_proba(X, w)) * sigmoid_derivative(X @ w))


@mistake(
    "squared_loss_update",
    "You take the sigmoid's slope at the probability h, so the sigmoid is applied twice. Take it "
    "at the score.",
)
def slope_at_the_probability(X, y, w, alpha):
    h = predict_proba(X, w)
    return w + alpha * X.T @ ((y - h) * sigmoid_derivative(h))


@mistake(
    "squared_loss_update",
    "You move the weights after every row. In a batch step, all the errors come from the same `w`.",
)
def row_by_row(X, y, w, alpha):
    for x, label in zip(X, y, strict=True):
        w = w + alpha * (label - sigmoid(w @ x)) * sigmoid_derivative(w @ x) * x
    return w


@mistake(
    "squared_loss_update",
    "You use the raw scores where h belongs. Pass them through the sigmoid first.",
)
def scores_for_h(X, y, w, alpha):
    return w + alpha * X.T @ ((y - X @ w) * (X @ w) * (1 - X @ w))


@mistake(
    "squared_loss_update",
    "Your error is y minus the raw score. Measure it against the probability h.",
)
def error_of_the_score(X, y, w, alpha):
    return w + alpha * X.T @ ((y - X @ w) * sigmoid_derivative(X @ w))


@mistake(
    "squared_loss_update",
    "Your error is y minus the predicted class. Measure it against the probability h.",
)
def error_of_the_class(X, y, w, alpha):
    return w + alpha * X.T @ ((y - predict(X, w)) * sigmoid_derivative(X @ w))


@mistake(
    "squared_loss_update",
    "You move every weight by the same amount. Each row's term is multiplied by that weight's own "
    "input.",
)
def same_change_for_all(X, y, w, alpha):
    return w + alpha * (y - predict_proba(X, w)) @ sigmoid_derivative(X @ w)


@mistake(
    "squared_loss_update",
    "You add the corrections of all the weights into one number. Add over the rows only: check "
    "your axis.",
)
def corrections_added_up(X, y, w, alpha):
    return w + alpha * np.sum(X.T * (y - predict_proba(X, w)) * sigmoid_derivative(X @ w))


@mistake(
    "squared_loss_update",
    "You add up the slopes of all the rows, as a dot product does. Each row has its own h·(1 − h).",
)
def slopes_added_up(X, y, w, alpha):
    h = predict_proba(X, w)
    return w + alpha * X.T @ (y - h) * (h @ (1 - h))


@mistake(
    "squared_loss_update",
    "You update one weight after another, so later weights see errors that have already changed. "
    "All the errors come from the same `w`.",
)
def weight_after_weight(X, y, w, alpha):
    w = w.copy()
    for j in range(len(w)):
        w[j] += alpha * X[:, j] @ ((y - predict_proba(X, w)) * sigmoid_derivative(X @ w))
    return w


def guarded_logs(X, w):
    """ln h and ln(1 − h)."""
    h = np.clip(predict_proba(X, w), 1e-15, 1 - 1e-15)
    return np.log(h), np.log(1 - h)


@mistake("cross_entropy", "You add up the rows' losses but never divide by N.")
def sum_for_mean(X, y, w):
    return -np.sum(np.where(y, *guarded_logs(X, w)))


@mistake(
    "cross_entropy",
    "You return the mean log-likelihood, which is negative. The loss is its opposite.",
)
def log_likelihood(X, y, w):
    return np.mean(np.where(y, *guarded_logs(X, w)))


@mistake("cross_entropy", "You take logarithms to base 10. The loss uses natural ones.")
def base_ten(X, y, w):
    return -np.mean(np.where(y, *guarded_logs(X, w))) / np.log(10)


@mistake("cross_entropy", "You take logarithms to base 2. The loss uses natural ones.")
def base_two(X, y, w):
    return -np.mean(np.where(y, *guarded_logs(X, w))) / np.log(2)


@mistake(
    "cross_entropy",
    "Where h rounds to 0 or 1 you take the logarithm of 0, and the loss isn't finite. Keep the "
    "logarithms away from 0.",
)
def logarithm_of_zero(X, y, w):
    h = 1 / (1 + np.exp(-X @ w))
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


@mistake(
    "cross_entropy",
    "Where h rounds to 1 you take the logarithm of 1 − h = 0, and the loss isn't finite. Keep the "
    "logarithms away from 0, and mind that a guard under 1e-16 is too small to change 1.",
)
def logarithm_of_one_minus_one(X, y, w):
    h = 1 / (1 + np.exp(-np.clip(X @ w, -500, 500)))
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


@mistake(
    "cross_entropy",
    "For a large score s, eˢ overflows and your loss is infinite, although ln(1 + eˢ) is then "
    "about s. Avoid working out eˢ there.",
)
def exponential_overflows(X, y, w):
    return np.mean(np.log(1 + np.exp(X @ w)) - y * (X @ w))


@mistake(
    "cross_entropy",
    "Your loss is never finite. Do you take logarithms of the labels, where h should be?",
)
def labels_and_probabilities_swapped(X, y, w):
    h = predict_proba(X, w)
    return -np.mean(h * np.log(y) + (1 - h) * np.log(1 - y))


@mistake(
    "cross_entropy", "Rows of class 0 add nothing to your loss. They have a term of their own."
)
def class_one_only(X, y, w):
    return -np.mean(y * guarded_logs(X, w)[0])


@mistake(
    "cross_entropy",
    "Rows of class 0 lower your loss when they are wrong. Both terms need the minus sign.",
)
def second_term_added(X, y, w):
    log_one, log_zero = guarded_logs(X, w)
    return np.mean(-y * log_one + (1 - y) * log_zero)


@mistake(
    "cross_entropy",
    "Your exponent has the wrong sign, as in the slides' misprinted simplified form.",
)
def misprinted_exponent(X, y, w):
    return np.mean(np.logaddexp(0, -X @ w) - y * (X @ w))


@mistake(
    "cross_entropy",
    "You pair class 1 with ln(1 − h) and class 0 with ln h. It is the other way round.",
)
def terms_swapped(X, y, w):
    return -np.mean(np.where(1 - y, *guarded_logs(X, w)))


@mistake(
    "cross_entropy",
    "For class 0 you take 1 − ln h, where ln(1 − h) belongs. Look at your brackets.",
)
def one_minus_the_logarithm(X, y, w):
    log_one, _ = guarded_logs(X, w)
    return -np.mean(np.where(y, log_one, 1 - log_one))


@mistake(
    "cross_entropy",
    "You return the entropy of h, whatever the labels are. The factors in front of the logarithms "
    "come from `y`.",
)
def labels_ignored(X, y, w):
    h, (log_one, log_zero) = predict_proba(X, w), guarded_logs(X, w)
    return -np.mean(h * log_one + (1 - h) * log_zero)


@mistake(
    "cross_entropy",
    "You use the form for labels −1 and +1, so every row of class 0 costs ln 2. Here the labels "
    "are 0 and 1.",
)
def signed_formula(X, y, w):
    return np.mean(np.logaddexp(0, -y * (X @ w)))


@mistake(
    "cross_entropy",
    "You return the mean squared error of the probabilities. The cross-entropy takes logarithms.",
)
def squared_errors(X, y, w):
    return np.mean((y - predict_proba(X, w)) ** 2)


@mistake("cross_entropy", "You take the logarithm after averaging. Take it row by row.")
def logarithm_of_the_mean(X, y, w):
    return -np.log(np.mean(np.exp(np.where(y, *guarded_logs(X, w)))))


@mistake(
    "cross_entropy",
    "You clip h too far from 0 and 1, which changes the loss. See how large a guard the task "
    "allows.",
)
def clipped_too_far(X, y, w):
    h = np.clip(predict_proba(X, w), 1e-2, 1 - 1e-2)
    return -np.mean(np.log(np.where(y, h, 1 - h)))


@mistake(
    "cross_entropy",
    "The number that you add inside the logarithms is so large that it changes the loss. See how "
    "large a guard the task allows.",
)
def guard_too_large(X, y, w):
    h = predict_proba(X, w)
    return -np.mean(np.log(np.where(y, h, 1 - h) + 1e-2))


@mistake(
    "cross_entropy",
    "Where a row of class 0 has an h that rounds to 1, you take the logarithm of 0. Guard that "
    "side too, with a number large enough to change 1.",
)
def own_class_rounds_to_zero(X, y, w):
    h = 1 / (1 + np.exp(-np.clip(X @ w, -500, 500)))
    return -np.mean(np.log(np.where(y, h, 1 - h)))


@mistake(
    "cross_entropy",
    "You take logarithms of the predicted classes. The loss needs the probabilities.",
)
def classes_for_h(X, y, w):
    h = np.clip(predict(X, w), 1e-12, 1 - 1e-12)
    return -np.mean(np.log(np.where(y, h, 1 - h)))


@mistake(
    "cross_entropy",
    "You take logarithms of the clipped scores. Pass the scores through the sigmoid first.",
)
def logarithms_of_scores(X, y, w):
    h = np.clip(X @ w, 1e-12, 1 - 1e-12)
    return -np.mean(np.log(np.where(y, h, 1 - h)))


@mistake(
    "cross_entropy_gradient",
    "You leave out the 1/N, as the slides do. The loss is a mean, and so is its gradient.",
)
def gradient_of_the_sum(X, y, w):
    return X.T @ (predict_proba(X, w) - y)


@mistake(
    "cross_entropy_gradient",
    "Your vector points downhill, and a gradient points uphill. Which way round is your error?",
)
def error_reversed(X, y, w):
    return X.T @ (y - predict_proba(X, w)) / len(y)


@mistake(
    "cross_entropy_gradient",
    "You measure errors with the predicted classes. The gradient needs the probabilities.",
)
def hard_labels(X, y, w):
    return X.T @ (predict(X, w) - y) / len(y)


@mistake(
    "cross_entropy_gradient",
    "You measure errors with the raw scores, as in linear regression. Use the probabilities.",
)
def sigmoid_missing(X, y, w):
    return X.T @ (X @ w - y) / len(y)


@mistake(
    "cross_entropy_gradient",
    "You keep the factor h·(1 − h) from the squared loss. In the cross-entropy it cancels.",
)
def slope_kept(X, y, w):
    return X.T @ ((predict_proba(X, w) - y) * sigmoid_derivative(X @ w)) / len(y)


@mistake("cross_entropy_gradient", "You divide by the number of columns. N is the number of rows.")
def gradient_over_columns(X, y, w):
    return X.T @ (predict_proba(X, w) - y) / len(w)


@mistake(
    "cross_entropy_gradient",
    "You subtract the labels inside the sigmoid. Find h first, and then its error.",
)
def labels_inside_the_sigmoid(X, y, w):
    return X.T @ sigmoid(X @ w - y) / len(y)


@mistake(
    "cross_entropy_gradient",
    "You give every weight the bias's slope. Each error is multiplied by that weight's own input.",
)
def inputs_left_out(X, y, w):
    return np.full(len(w), np.mean(predict_proba(X, w) - y))


@mistake(
    "cross_entropy_gradient",
    "You multiply the mean error by the mean input. Multiply row by row, and average afterwards.",
)
def means_multiplied(X, y, w):
    return np.mean(predict_proba(X, w) - y) * X.mean(axis=0)


@mistake(
    "cross_entropy_gradient",
    "You average along the wrong axis, and get a value for each row. A gradient has one for each "
    "weight.",
)
def averaged_along_the_rows(X, y, w):
    return (predict_proba(X, w) - y) * X.mean(axis=1)


@mistake(
    "cross_entropy_gradient",
    "You use the gradient for labels −1 and +1, so rows of class 0 count for nothing. Here the "
    "labels are 0 and 1.",
)
def signed_gradient(X, y, w):
    return -X.T @ (y * sigmoid(-y * (X @ w))) / len(y)


@mistake(
    "cross_entropy_gradient",
    "Where h rounds to 0 or 1 you divide by h or 1 − h, and get nan. Cancel those factors on paper "
    "first.",
)
def chain_rule_not_cancelled(X, y, w):
    h = predict_proba(X, w)
    return X.T @ ((h - y) / (h * (1 - h)) * h * (1 - h)) / len(y)


def descend(X, y, w, alpha, steps):
    for _ in range(steps):
        w = w - alpha * cross_entropy_gradient(X, y, w)
    return w


@mistake("fit_logistic", "You step along the gradient, which raises the loss. Step against it.")
def ascent(X, y, w0, alpha, steps):
    return descend(X, y, w0, -alpha, steps)


@mistake("fit_logistic", "Your steps are N times too long. The slides' gradient lacks the 1/N.")
def steps_on_the_sum(X, y, w0, alpha, steps):
    return descend(X, y, w0, alpha * len(y), steps)


@mistake("fit_logistic", "Your steps are N times too short. Do you divide by N twice?")
def divided_twice(X, y, w0, alpha, steps):
    return descend(X, y, w0, alpha / len(y), steps)


@mistake("fit_logistic", "You start from zeros. Start from the weights `w0` that you're given.")
def from_zeros(X, y, w0, alpha, steps):
    return descend(X, y, np.zeros(len(w0)), alpha, steps)


@mistake(
    "fit_logistic", "You take the gradient at `w0` every time. Take it at the current weights."
)
def gradient_at_the_start(X, y, w0, alpha, steps):
    return w0 - steps * alpha * cross_entropy_gradient(X, y, w0)


@mistake("fit_logistic", "You take steps under the squared loss. Descend the cross-entropy.")
def squared_loss_steps(X, y, w0, alpha, steps):
    for _ in range(steps):
        w0 = squared_loss_update(X, y, w0, alpha)
    return w0


@mistake(
    "fit_logistic",
    "You update one weight after another, so later weights see errors that have already changed. "
    "Work out the whole gradient before you move any weight.",
)
def one_weight_at_a_time(X, y, w0, alpha, steps):
    w = w0.copy()
    for _ in range(steps):
        for j in range(len(w)):
            w[j] -= alpha * cross_entropy_gradient(X, y, w)[j]
    return w


@mistake(
    "fit_logistic",
    "Each step leaves from `w0` again, although you take the gradient at the new weights. Step "
    "from those too.",
)
def steps_from_the_start(X, y, w0, alpha, steps):
    w = w0
    for _ in range(steps):
        w = w0 - alpha * cross_entropy_gradient(X, y, w)
    return w


@mistake(
    "fit_logistic", "You move the weights after every row. Here one step uses all the rows at once."
)
def a_step_for_every_row(X, y, w0, alpha, steps):
    for i in [*range(len(y))] * steps:
        w0 = w0 - alpha * (sigmoid(w0 @ X[i]) - y[i]) * X[i]
    return w0


@mistake(
    "fit_logistic",
    "You move the weights by each row's share in turn. Add up the whole gradient before you step.",
)
def a_share_for_every_row(X, y, w0, alpha, steps):
    for i in [*range(len(y))] * steps:
        w0 = w0 - alpha * (sigmoid(w0 @ X[i]) - y[i]) * X[i] / len(y)
    return w0


@mistake(
    "fit_logistic",
    "Each of your steps still holds the gradients of the steps before. Start the sum afresh.",
)
def gradients_pile_up(X, y, w0, alpha, steps):
    total = 0
    for _ in range(steps):
        total = total + cross_entropy_gradient(X, y, w0)
        w0 = w0 - alpha * total
    return w0


@mistake(
    "fit_logistic", "You divide α by the number of the step. Here it stays the same throughout."
)
def shrinking_steps(X, y, w0, alpha, steps):
    for step in range(steps):
        w0 = descend(X, y, w0, alpha / (step + 1), 1)
    return w0


def fit_each(X, targets, alpha, steps):
    return np.array([fit_logistic(X, 1 * y, np.zeros(X.shape[1]), alpha, steps) for y in targets])


@mistake(
    "fit_one_vs_rest",
    "You train row k on the label k. Labels need not be 0, 1, 2, …: row k belongs to `classes[k]`.",
)
def index_for_label(X, y, alpha, steps):
    classes = np.unique(y)
    return classes, fit_each(X, [y == k for k in range(len(classes))], alpha, steps)


@mistake("fit_one_vs_rest", "You always train three classifiers. Read the classes from `y`.")
def three_classes(X, y, alpha, steps):
    return np.arange(3), fit_each(X, [y == k for k in range(3)], alpha, steps)


@mistake("fit_one_vs_rest", "Your classes come in the order in which they first appear. Sort them.")
def order_of_appearance(X, y, alpha, steps):
    classes = list(dict.fromkeys(y))
    return np.array(classes), fit_each(X, [y == label for label in classes], alpha, steps)


@mistake("fit_one_vs_rest", "Your `W` has a column for each class. It should have a row for each.")
def transposed(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [y == label for label in np.unique(y)], alpha, steps).T


@mistake(
    "fit_one_vs_rest",
    "You fit every classifier to the original labels. Each needs 1 for its class, else 0.",
)
def labels_not_binary(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [y for _ in np.unique(y)], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "You label the rest −1. The cross-entropy needs the labels 0 and 1.",
)
def rest_labelled_minus_one(X, y, alpha, steps):
    classes = np.unique(y)
    return classes, fit_each(X, [np.where(y == label, 1, -1) for label in classes], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "Each of your classifiers starts where the one before it ended. Start each from fresh zeros.",
)
def warm_start(X, y, alpha, steps):
    W = [np.zeros(X.shape[1])]
    for label in np.unique(y):
        W.append(fit_logistic(X, np.where(y == label, 1, 0), W[-1], alpha, steps))
    return np.unique(y), np.array(W[1:])


@mistake(
    "fit_one_vs_rest",
    "Your classes come in the order of a set, which need not be rising. Sort them.",
)
def order_of_a_set(X, y, alpha, steps):
    classes = list(set(y.tolist()))
    return np.array(classes), fit_each(X, [y == label for label in classes], alpha, steps)


@mistake("fit_one_vs_rest", "You label each class 0 and the rest 1. It is the other way round.")
def rest_labelled_one(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [y != label for label in np.unique(y)], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "Each classifier sees only the rows of its own class. It needs the rest too, labelled 0.",
)
def own_rows_only(X, y, alpha, steps):
    W = [fit_each(X[y == c], [y[y == c] == c], alpha, steps)[0] for c in np.unique(y)]
    return np.unique(y), np.array(W)


@mistake(
    "fit_one_vs_rest",
    "For a class called 0, every row gets the label 1. If you relabel in two passes, the second "
    "sees the zeros of the first.",
)
def class_zero_takes_all(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [(y == c) | (c == 0) for c in np.unique(y)], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "Only a class called 1 keeps any rows labelled 1. If you relabel in two passes, the second "
    "sees the ones of the first.",
)
def relabelled_in_two_passes(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [(y == c) & (c == 1) for c in np.unique(y)], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "You overwrite `y` with the first class's 0s and 1s, so later classes never see the real "
    "labels.",
)
def labels_overwritten(X, y, alpha, steps):
    classes, targets = np.unique(y), [y]
    for label in classes:
        targets.append(targets[-1] == label)
    return classes, fit_each(X, targets[1:], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "For two classes you train just one classifier. `W` has a row for each class, also then.",
)
def one_classifier_for_two(X, y, alpha, steps):
    classes = np.unique(y)
    trained = classes[1:] if len(classes) == 2 else classes
    return classes, fit_each(X, [y == label for label in trained], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "You take the classes to be 0, 1, 2, … up to the largest label. Use those that `y` holds.",
)
def classes_up_to_the_largest(X, y, alpha, steps):
    classes = np.arange(y.max() + 1)
    return classes, fit_each(X, [y == label for label in classes], alpha, steps)


@mistake("fit_one_vs_rest", "Your classifiers start from ones. Start each from zeros.")
def started_from_ones(X, y, alpha, steps):
    W = [fit_logistic(X, 1 * (y == c), np.ones(X.shape[1]), alpha, steps) for c in np.unique(y)]
    return np.unique(y), np.array(W)


@mistake(
    "fit_one_vs_rest",
    "Every row of your `W` is the last class's. Do the rows share one array, or the loop one "
    "label?",
)
def last_classifier_everywhere(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [y == y.max() for _ in np.unique(y)], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "Your `W` is right, but your `classes` are the positions 0, 1, 2, … Return the labels that `y` "
    "holds.",
)
def positions_for_classes(X, y, alpha, steps):
    classes = np.unique(y)
    return np.arange(len(classes)), fit_each(X, [y == label for label in classes], alpha, steps)


@mistake(
    "fit_one_vs_rest",
    "You label a class and all the higher ones 1. Only the class itself counts as 1.",
)
def higher_classes_count_too(X, y, alpha, steps):
    return np.unique(y), fit_each(X, [y >= label for label in np.unique(y)], alpha, steps)


@mistake("predict_one_vs_rest", "You return the winner's position. Look its label up in `classes`.")
def position_for_label(X, classes, W):
    return np.argmax(X @ W.T, axis=1)


@mistake(
    "predict_one_vs_rest",
    "You return the highest probability itself, as the slides do. Return the label that has it.",
)
def maximum_for_label(X, classes, W):
    return sigmoid(np.max(X @ W.T, axis=1))


@mistake("predict_one_vs_rest", "You choose the classifier that responds least, not most.")
def weakest_response(X, classes, W):
    return classes[np.argmin(X @ W.T, axis=1)]


@mistake(
    "predict_one_vs_rest",
    "You take the first classifier that says yes. Several may say yes, or none: compare their "
    "probabilities, with no cutoff.",
)
def first_to_say_yes(X, classes, W):
    return classes[np.argmax(X @ W.T >= 0, axis=1)]


@mistake(
    "predict_one_vs_rest",
    "You find the best row for each class. Find the best class for each row: check your axis.",
)
def wrong_axis(X, classes, W):
    return classes[np.argmax(X @ W.T, axis=0)]


@mistake(
    "predict_one_vs_rest",
    "You fall back on the first class when every score is negative. The highest score wins, even "
    "if it is below 0.",
)
def best_starts_at_zero(X, classes, W):
    return classes[np.argmax(np.maximum(X @ W.T, 0), axis=1)]


@mistake(
    "predict_one_vs_rest",
    "You take the last classifier that says yes. Several may say yes, or none: compare their "
    "probabilities, with no cutoff.",
)
def last_to_say_yes(X, classes, W):
    return classes[np.max((X @ W.T >= 0) * np.arange(len(W)), axis=1)]


@mistake(
    "predict_one_vs_rest",
    "You find one winner in the whole table of scores. Each row has its own: give an axis.",
)
def one_winner_for_all(X, classes, W):
    return classes[np.argmax(X @ W.T)]


@mistake(
    "predict_one_vs_rest",
    "Each row has to beat the best score of the rows before it. Start the search afresh for each "
    "row.",
)
def best_never_reset(X, classes, W):
    best, label, labels = -np.inf, classes[0], []
    for scores in X @ W.T:
        if scores.max() > best:
            best, label = scores.max(), classes[scores.argmax()]
        labels.append(label)
    return labels


@mistake(
    "predict_one_vs_rest",
    "You count on from the first label, as if the labels had no gaps. Look the winner up in "
    "`classes`.",
)
def position_from_the_first_label(X, classes, W):
    return classes[0] + np.argmax(X @ W.T, axis=1)


@mistake(
    "predict_one_vs_rest",
    "You give −1 when no classifier says yes. The highest probability wins, even below 0.5.",
)
def nobody_says_yes(X, classes, W):
    return np.where(np.max(X @ W.T, axis=1) >= 0, classes[np.argmax(X @ W.T, axis=1)], -1)


@mistake(
    "predict_one_vs_rest",
    "You compare each score with the one before it. Compare it with the best so far.",
)
def beats_the_one_before(X, classes, W):
    rises = np.diff(X @ W.T, prepend=-np.inf) > 0
    return classes[np.max(rises * np.arange(len(W)), axis=1)]
