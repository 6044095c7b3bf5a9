"""Wrong functions that learners write. Each must lose marks, and each has its own message."""

import numpy as np
from perceptron import classify, perceptron_update, threshold

from autograder import mistake


@mistake("threshold", "You give 0 for a score of exactly 0. A tie belongs to class 1.")
def strictly_above(z):
    return np.where(z > 0, 1, 0)


@mistake("threshold", "You give −1 below 0. Here the classes are 0 and 1; signs come later.")
def signed_threshold(z):
    return np.where(z >= 0, 1, -1)


@mistake("threshold", "You return the sign: −1, 0 or 1. The threshold has just two values.")
def sign_for_threshold(z):
    return np.sign(z)


@mistake("threshold", "You cut at 0.5, as for a probability. A score is cut at 0.")
def cut_at_a_half(z):
    return np.where(z >= 0.5, 1, 0)


@mistake(
    "threshold",
    "You handle one number but not an array. `if` needs a single truth value, and an array has "
    "one for each element.",
)
def numbers_only(z):
    return 1 if z >= 0 else 0


@mistake("threshold", "You handle an array but not one number, which has no elements to go over.")
def arrays_only(z):
    return np.array([1 if value >= 0 else 0 for value in z])


@mistake(
    "threshold",
    "You give 1 for everything. If you overwrite the negative scores with 0 first, they then pass "
    "the test for z ≥ 0.",
)
def zeros_overwritten(z):
    return np.ones(np.shape(z))


@mistake(
    "threshold",
    "A tiny negative score gives 1. Compare with 0 exactly, without rounding or a tolerance.",
)
def tiny_counts_as_zero(z):
    return np.where(z >= -1e-8, 1, 0)


@mistake("threshold", "You give 0.5 for a score of exactly 0. A tie belongs to class 1.")
def half_at_zero(z):
    return (np.sign(z) + 1) / 2


@mistake("threshold", "You keep the positive scores as they are. Each should become 1.")
def negatives_cut_off(z):
    return np.maximum(z, 0)


@mistake(
    "threshold",
    "You give 1 for every score but 0, as `bool` does. Negative scores give 0, and 0 gives 1.",
)
def any_but_zero(z):
    return np.where(z != 0, 1, 0)


@mistake(
    "threshold", "You go by the sign bit, so −0.0 gives 0. It equals 0, and belongs to class 1."
)
def sign_bit(z):
    return np.where(np.signbit(z), 0, 1)


@mistake("classify", "You return the scores. Each still has to be turned into a class.")
def scores_for_classes(X, w):
    return X @ w


@mistake("classify", "You put a point on the boundary in class 0. A score of 0 belongs to class 1.")
def boundary_in_class_zero(X, w):
    return np.where(X @ w > 0, 1, 0)


@mistake("classify", "You give −1 for a negative score. Here the classes are 0 and 1.")
def signed_classes(X, w):
    return np.where(X @ w >= 0, 1, -1)


@mistake("classify", "You count the bias twice. The column of ones in `X` already brings it in.")
def bias_twice(X, w):
    return threshold(X @ w + w[0])


@mistake("classify", "You leave out the bias. The first weight counts like any other.")
def bias_left_out(X, w):
    return threshold(X[:, 1:] @ w[1:])


@mistake(
    "classify",
    "You threshold each product of an input and its weight. Add a row's products up first.",
)
def products_not_added(X, w):
    return np.where(X * w >= 0, 1, 0)


@mistake("classify", "You cut the scores at 0.5, as for a probability. A score is cut at 0.")
def scores_cut_at_a_half(X, w):
    return np.where(X @ w >= 0.5, 1, 0)


@mistake("classify", "You threshold the inputs and then weight them. Take the weighted sum first.")
def inputs_thresholded(X, w):
    return np.where(X >= 0, 1, 0) @ w


@mistake("classify", "You add all the scores into one number. Each row has a class of its own.")
def one_class_for_all(X, w):
    return threshold(np.sum(X @ w))


@mistake(
    "classify",
    "Each score still holds those of the rows before it. Start the sum afresh for each row.",
)
def scores_run_on(X, w):
    return threshold(np.cumsum(X @ w))


@mistake(
    "classify",
    "You compare the other terms with the bias. It is added to them, so on the other side its sign "
    "changes.",
)
def bias_as_the_bar(X, w):
    return threshold(X[:, 1:] @ w[1:] - w[0])


@mistake("classify", "You add the products down each column. A score adds them along one row.")
def added_down_the_columns(X, w):
    return threshold(np.sum(X * w, axis=0))


@mistake(
    "classify", "You leave out the bias, and any feature after the second. Every weight counts."
)
def two_features_without_the_bias(X, w):
    return threshold(X[:, 1:3] @ w[1:3])


@mistake(
    "perceptron_update",
    "You measure the error against the raw score, as in regression. Use the predicted class.",
)
def regression_rule(x, y, w, alpha):
    return w + alpha * (y - w @ x) * x


@mistake(
    "perceptron_update",
    "You move the score further to the wrong side. Which way round is your error?",
)
def error_reversed(x, y, w, alpha):
    return w - alpha * (y - threshold(w @ x)) * x


@mistake(
    "perceptron_update",
    "You learn nothing from class 0. Adding α·y·x is the rule for the labels ±1, but here y is 0 "
    "or 1.",
)
def signed_rule(x, y, w, alpha):
    return w + alpha * y * x if y * (w @ x) <= 0 else w


@mistake(
    "perceptron_update",
    "You correct a 0 that should be 1, but never a 1 that should be 0. Both are mistakes.",
)
def only_upwards(x, y, w, alpha):
    return w + alpha * y * x if threshold(w @ x) != y else w


@mistake("perceptron_update", "You predict 0 at a score of exactly 0. A tie belongs to class 1.")
def tie_predicts_zero(x, y, w, alpha):
    return w + alpha * (y - int(w @ x > 0)) * x


@mistake(
    "perceptron_update",
    "You treat a score of exactly 0 as a mistake for either label. It predicts 1, which may be "
    "right.",
)
def tie_is_a_mistake(x, y, w, alpha):
    return w + alpha * (2 * y - 1) * x if (2 * y - 1) * (w @ x) <= 0 else w


@mistake(
    "perceptron_update",
    "You move every weight by the same amount. Each moves in proportion to its own input.",
)
def inputs_left_out(x, y, w, alpha):
    return w + alpha * (y - threshold(w @ x))


@mistake(
    "perceptron_update",
    "You predict again after moving each weight. Predict once, and move all the weights together.",
)
def one_weight_at_a_time(x, y, w, alpha):
    w = w.copy()
    for j in range(len(w)):
        w[j] += alpha * (y - threshold(w @ x)) * x[j]
    return w


@mistake(
    "perceptron_update",
    "You move the weights even when the class is right. Only a mistake changes them.",
)
def always_moves(x, y, w, alpha):
    return w + alpha * (2 * y - 1) * x


@mistake(
    "perceptron_update",
    "You add α·x after every mistake. The direction depends on which mistake it was.",
)
def always_adds(x, y, w, alpha):
    return w + alpha * x if threshold(w @ x) != y else w


@mistake(
    "perceptron_update", "You predict −1 or +1, but the label is 0 or 1. Both must be of one kind."
)
def signed_prediction(x, y, w, alpha):
    return w + alpha * (y - (1 if w @ x >= 0 else -1)) * x


@mistake(
    "perceptron_update",
    "You predict with the sign, which is −1, 0 or 1. The label is 0 or 1, and so is the threshold.",
)
def sign_as_prediction(x, y, w, alpha):
    return w + alpha * (y - np.sign(w @ x)) * x


@mistake("perceptron_update", "You never move the bias. It learns like any other weight.")
def bias_never_moves(x, y, w, alpha):
    return w + alpha * (y - threshold(w @ x)) * np.append(0, x[1:])


@mistake(
    "perceptron_update",
    "You threshold each product of an input and its weight. Add them up first, for one prediction.",
)
def products_thresholded(x, y, w, alpha):
    return w + alpha * (y - threshold(w * x)) * x


@mistake("perceptron_update", "You leave the bias out of the score that you predict with.")
def predicted_without_the_bias(x, y, w, alpha):
    return w + alpha * (y - threshold(w[1:] @ x[1:])) * x


def train(X, y, w, alpha, max_epochs, update=perceptron_update):
    """The last weights, and each epoch's count of updates."""
    counts = []
    while len(counts) < max_epochs and 0 not in counts[-1:]:
        counts.append(0)
        for x, label in zip(X, y, strict=True):
            before, w = w, update(x, label, w, alpha)
            counts[-1] += int(np.any(w != before))
    return w, counts


@mistake("fit_perceptron", "You return the weights alone. Return the pair `(w, updates)`.")
def weights_alone(X, y, w0, alpha, max_epochs):
    return train(X, y, w0, alpha, max_epochs)[0]


@mistake("fit_perceptron", "Your weights are right, but you count epochs. Count the mistakes.")
def epochs_counted(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, w0, alpha, max_epochs)
    return w, len(counts)


@mistake(
    "fit_perceptron",
    "Your weights are right, but you count every row that you visit. Only a mistake is an update.",
)
def visits_counted(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, w0, alpha, max_epochs)
    return w, len(counts) * len(y)


@mistake(
    "fit_perceptron",
    "Your weights are right, but you return only the last epoch's mistakes. Count those of all "
    "the epochs.",
)
def last_epoch_counted(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, w0, alpha, max_epochs)
    return w, sum(counts[-1:])


@mistake(
    "fit_perceptron",
    "You stop after the first epoch, even if it had mistakes. When do you leave the outer loop?",
)
def single_epoch(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, w0, alpha, min(max_epochs, 1))
    return w, sum(counts)


@mistake("fit_perceptron", "You start from zeros. Start from the weights `w0` that you're given.")
def from_zeros(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, np.zeros(len(w0)), alpha, max_epochs)
    return w, sum(counts)


@mistake(
    "fit_perceptron",
    "While training, you predict 0 at a score of exactly 0. A tie belongs to class 1.",
)
def trained_with_ties_at_zero(X, y, w0, alpha, max_epochs):
    def update(x, label, w, alpha):
        return w + alpha * (label - int(w @ x > 0)) * x

    w, counts = train(X, y, w0, alpha, max_epochs, update)
    return w, sum(counts)


@mistake(
    "fit_perceptron",
    "You treat a score of exactly 0 as a mistake for either label. It predicts 1, which may be "
    "right.",
)
def trained_with_ties_as_mistakes(X, y, w0, alpha, max_epochs):
    def update(x, label, w, alpha):
        return w + alpha * (2 * label - 1) * x if (2 * label - 1) * (w @ x) <= 0 else w

    w, counts = train(X, y, w0, alpha, max_epochs, update)
    return w, sum(counts)


@mistake(
    "fit_perceptron",
    "You classify all the rows with the weights from the start of the epoch. Each row must meet "
    "the weights that the row before it left.",
)
def batch_epochs(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in range(max_epochs):
        errors = y - classify(X, w)
        if not errors.any():
            break
        w, updates = w + alpha * X.T @ errors, updates + np.count_nonzero(errors)
    return w, updates


@mistake(
    "fit_perceptron",
    "You go on until there are no mistakes, which never happens if no line separates the classes. "
    "Stop after `max_epochs` too.",
)
def no_limit(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, w0, alpha, np.inf)
    return w, sum(counts)


@mistake(
    "fit_perceptron",
    "You go on after an epoch without a mistake, which takes too long when `max_epochs` is large. "
    "Do you look at that epoch's own mistakes?",
)
def no_early_stop(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in range(max_epochs):
        w, (count,) = train(X, y, w, alpha, 1)
        updates += count
    return w, updates


@mistake(
    "fit_perceptron",
    "You stop when an epoch ends with the weights that it began with. Its updates may have "
    "cancelled out: stop only if it had no mistake.",
)
def stops_when_updates_cancel(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in range(max_epochs):
        before, (w, (count,)) = w, train(X, y, w, alpha, 1)
        updates += count
        if np.array_equal(w, before):
            break
    return w, updates


@mistake(
    "fit_perceptron",
    "Your weights are right, but you count each epoch's mistakes with the weights from its start. "
    "Count them as they happen.",
)
def counted_before_the_epoch(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in train(X, y, w0, alpha, max_epochs)[1]:
        updates += np.sum(classify(X, w) != y)
        w = train(X, y, w, alpha, 1)[0]
    return w, updates


@mistake(
    "fit_perceptron",
    "Your weights are right, but you count the epochs that had a mistake. Count every mistake.",
)
def bad_epochs_counted(X, y, w0, alpha, max_epochs):
    w, counts = train(X, y, w0, alpha, max_epochs)
    return w, np.count_nonzero(counts)


@mistake(
    "fit_perceptron",
    "Your weights are right, but you count the rows that they still get wrong. Count the mistakes "
    "made in training.",
)
def final_errors_counted(X, y, w0, alpha, max_epochs):
    w, _ = train(X, y, w0, alpha, max_epochs)
    return w, np.sum(classify(X, w) != y)


@mistake(
    "fit_perceptron",
    "You stop when an epoch's last row is right. Stop only if all of its rows were.",
)
def last_row_decides(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in range(max_epochs):
        w, (count,) = train(X[:-1], y[:-1], w, alpha, 1)
        w, (last,) = train(X[-1:], y[-1:], w, alpha, 1)
        updates += count + last
        if not last:
            break
    return w, updates


@mistake("fit_perceptron", "You end an epoch at its first mistake. Go on to the next row.")
def restarts_after_a_mistake(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    while updates < max_epochs and (wrong := np.flatnonzero(classify(X, w) != y)).size:
        w, updates = perceptron_update(X[wrong[0]], y[wrong[0]], w, alpha), updates + 1
    return w, updates


@mistake(
    "fit_perceptron",
    "You stop at the first row that is right. Stop only after a whole epoch without a mistake.",
)
def stops_at_a_right_row(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    while updates < max_epochs * len(y):
        i = updates % len(y)
        if threshold(w @ X[i]) == y[i]:
            break
        w, updates = perceptron_update(X[i], y[i], w, alpha), updates + 1
    return w, updates


@mistake(
    "fit_perceptron",
    "You look for a mistake after the update, which may have mended it. Look before.",
)
def judged_after_the_update(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in range(max_epochs):
        before = updates
        for x, label in zip(X, y, strict=True):
            w = perceptron_update(x, label, w, alpha)
            updates += int(threshold(w @ x) != label)
        if updates == before:
            break
    return w, updates


@mistake(
    "fit_perceptron",
    "You stop when an epoch's signed errors add up to 0. Mistakes of the two kinds cancel in that "
    "sum.",
)
def errors_cancel(X, y, w0, alpha, max_epochs):
    w, updates = w0, 0
    for _ in range(max_epochs):
        before, (w, (count,)) = w, train(X, y, w, alpha, 1)
        updates += count
        if abs(w[0] - before[0]) < alpha / 2:
            break
    return w, updates


@mistake("to_signed", "You leave the zeros as they are. Each 0 should become −1.")
def zeros_kept(y):
    return np.sign(y)


@mistake("to_signed", "You shift both labels down, so 1 becomes 0. It should stay +1.")
def shifted(y):
    return y - 1


@mistake(
    "to_signed",
    "You give +1 for both labels. Either your test doesn't tell 0 from 1, or you store −1 in an "
    "array of booleans, where it becomes True.",
)
def zero_counts_as_positive(y):
    return np.where(y >= 0, 1, -1)


@mistake(
    "to_signed",
    "You treat `y` as one label, but it is an array of them, and `if` needs a single truth value.",
)
def one_label_only(y):
    return 1 if y == 1 else -1


@mistake(
    "to_signed",
    "You give −2 and 0. Look at your brackets: which comes first, doubling or subtracting?",
)
def one_inside_the_bracket(y):
    return 2 * (y - 1)


@mistake(
    "to_signed",
    "When all the labels are 1, you give −1. Go by each label's value, not by which is the "
    "smallest.",
)
def smallest_is_negative(y):
    return np.where(y == y.min(), -1, 1)


@mistake(
    "to_signed",
    "When all the labels are 0, you give +1. Go by each label's value, not by which is the "
    "largest.",
)
def largest_is_positive(y):
    return np.where(y == y.max(), 1, -1)


@mistake(
    "to_signed",
    "When all the labels are alike, you give 0. Go by each label's value, not by their mean.",
)
def centred_on_the_mean(y):
    return np.sign(y - y.mean())


@mistake("classify_signed", "You give 0 for a score of 0, as `np.sign` does. Here it gives +1.")
def sign_of_zero(X, w):
    return np.sign(X @ w)


@mistake("classify_signed", "You give −1 for a score of exactly 0. A tie is the positive class.")
def tie_is_negative(X, w):
    return np.where(X @ w > 0, 1, -1)


@mistake("classify_signed", "You give 0 for a negative score. The signed classes are −1 and +1.")
def unsigned_classes(X, w):
    return classify(X, w)


@mistake(
    "classify_signed",
    "You divide each score by its size, which is 0/0 on the boundary. A score of 0 gives +1.",
)
def score_over_its_size(X, w):
    return X @ w / np.abs(X @ w)


@mistake(
    "classify_signed",
    "You give +1 for every row. Do you test a class for ≥ 0, where the score belongs?",
)
def everything_positive(X, w):
    return np.ones(len(X))


@mistake(
    "classify_signed",
    "A tiny negative score gives +1. Compare with 0 exactly, without a nudge, rounding or a "
    "tolerance.",
)
def tiny_counts_as_positive(X, w):
    return np.where(X @ w >= -1e-9, 1, -1)


@mistake(
    "classify_signed",
    "You convert the scores as if they were classes of 0 and 1. Threshold them first.",
)
def scores_converted(X, w):
    return 2 * (X @ w) - 1


@mistake(
    "classify_signed",
    "You take the sign of each product of an input and its weight. Add a row's products up first.",
)
def signs_of_the_products(X, w):
    return np.where(X * w >= 0, 1, -1)


@mistake("margins", "You return the scores. A margin also takes the true label into account.")
def labels_ignored(X, y_signed, w):
    return X @ w


@mistake(
    "margins",
    "Your margins are never negative. One on the wrong side of the boundary must be.",
)
def sizes_only(X, y_signed, w):
    return np.abs(X @ w)


@mistake(
    "margins",
    "You multiply the label by the predicted class. Use the score, which also says how far.",
)
def classes_for_scores(X, y_signed, w):
    return np.where(X @ w >= 0, 1, -1) * y_signed


@mistake("margins", "You divide by the length of `w`, which gives a distance. This margin doesn't.")
def geometric_margins(X, y_signed, w):
    return (X @ w) * y_signed / np.linalg.norm(w)


@mistake("margins", "You add the margins up, as a dot product does. Return one for each example.")
def margins_added_up(X, y_signed, w):
    return (X @ w) @ y_signed


@mistake("margins", "You convert the labels again, so −1 becomes −3. They are signed already.")
def signed_twice(X, y_signed, w):
    return (X @ w) * (2 * y_signed - 1)


@mistake(
    "margins",
    "You multiply the label by the predicted class, 0 or 1. Use the score, which also says how "
    "far.",
)
def unsigned_classes_for_scores(X, y_signed, w):
    return classify(X, w) * y_signed


@mistake(
    "margins",
    "You drop the score's sign before you multiply by the label. It says which side the example is "
    "on.",
)
def sizes_times_labels(X, y_signed, w):
    return np.abs(X @ w) * y_signed


@mistake(
    "margins",
    "You divide by the length of the features' weights, which gives a distance. This margin "
    "doesn't.",
)
def over_the_features_length(X, y_signed, w):
    return (X @ w) * y_signed / np.linalg.norm(w[1:])


@mistake("margins", "You add the bias after multiplying by the label. It is part of the score.")
def bias_outside(X, y_signed, w):
    return (X[:, 1:] @ w[1:]) * y_signed + w[0]


@mistake("margins", "You subtract the label from the score. A margin multiplies them.")
def residuals_for_margins(X, y_signed, w):
    return X @ w - y_signed


@mistake("margins", "You return the hinge loss of each margin. Return the margin itself.")
def hinge_loss(X, y_signed, w):
    return np.maximum(1 - (X @ w) * y_signed, 0)


@mistake(
    "decision_boundary",
    "Your line is mirrored. Terms change their sign when they move across the equals sign.",
)
def minus_missing(w, x1):
    return (w[0] + w[1] * x1) / w[2]


@mistake("decision_boundary", "Your line always passes through the origin. Where did w₀ go?")
def through_the_origin(w, x1):
    return -w[1] * x1 / w[2]


@mistake("decision_boundary", "You swap w₁ and w₂. You are solving for x₂, whose weight is w₂.")
def solved_for_x1(w, x1):
    return -(w[0] + w[2] * x1) / w[1]


@mistake("decision_boundary", "You take the last weight as the bias. Here the bias comes first.")
def bias_last(w, x1):
    return -(w[2] + w[0] * x1) / w[1]


@mistake("decision_boundary", "You don't divide w₀ by w₂. Look at your brackets.")
def brackets_missing(w, x1):
    return -w[0] - w[1] * x1 / w[2]


@mistake(
    "decision_boundary",
    "Your line slopes the wrong way. The minus sign belongs to both terms, not just to w₀.",
)
def slope_reversed(w, x1):
    return (-w[0] + w[1] * x1) / w[2]


@mistake(
    "decision_boundary",
    "You get nan when w₀ is 0. Do you go through the points where the line meets the axes? Only w₂ "
    "is safe to divide by.",
)
def through_the_intercepts(w, x1):
    across, up = -w[0] / w[1], -w[0] / w[2]
    return up - up / across * x1


@mistake(
    "decision_boundary",
    "You replace a negative w₂ by a tiny number. It is never 0, so it needs no guard.",
)
def negative_weight_clamped(w, x1):
    return -(w[0] + w[1] * x1) / max(w[2], 1e-12)


@mistake("decision_boundary", "You don't divide w₁ by w₂. Both terms are divided.")
def slope_not_divided(w, x1):
    return -w[0] / w[2] - w[1] * x1


@mistake("decision_boundary", "Your slope is upside down: w₁ and w₂ have changed places in it.")
def slope_upside_down(w, x1):
    return -w[0] / w[2] - w[2] / w[1] * x1


@mistake("decision_boundary", "You swap w₀ and w₁. The bias stands alone, and w₁ goes with x₁.")
def slope_and_intercept_swapped(w, x1):
    return -(w[1] + w[0] * x1) / w[2]


@mistake(
    "decision_boundary",
    "Your line crosses the axis on the wrong side. The minus sign belongs to w₀ too.",
)
def intercept_reversed(w, x1):
    return (w[0] - w[1] * x1) / w[2]
