"""Wrong functions that learners write. Each must lose marks, and each has its own message."""

import numpy as np
from model_selection import cross_validate

from autograder import mistake


def shuffled(n, seed):
    return np.random.default_rng(seed).permutation(n)


def dealt(order, n_val, n_test):
    return order[n_val + n_test :], order[:n_val], order[n_val : n_val + n_test]


def with_the_rest(n, vals):
    return [(np.setdiff1d(np.arange(n), val), val) for val in vals]


def fold_errors(fit, error, X, y, folds):
    return [error(fit(X[train], y[train]), X[val], y[val]) for train, val in folds]


def candidate_errors(candidates, fit, error, X, y, folds):
    return np.array(
        [cross_validate(lambda X, y, c=c: fit(X, y, c), error, X, y, folds) for c in candidates]
    )


def curve(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[:m], y_train[:m]), X_test, y_test) for m in sizes]


@mistake("absolute_loss", "You return y − ŷ with its sign. Too high a guess is a loss too.")
def signed_error(y, y_hat):
    return y - y_hat


@mistake("absolute_loss", "You return ŷ − y with its sign. Too low a guess is a loss too.")
def signed_excess(y, y_hat):
    return y_hat - y


@mistake("absolute_loss", "You average the losses. Return one loss for each example.")
def mean_absolute_loss(y, y_hat):
    return np.mean(np.abs(y - y_hat))


@mistake("absolute_loss", "You add up the losses. Return one loss for each example.")
def total_absolute_loss(y, y_hat):
    return np.sum(np.abs(y - y_hat))


@mistake("absolute_loss", "You drop the signs before you subtract. How far is −1 from 1?")
def difference_of_sizes(y, y_hat):
    return np.abs(np.abs(y) - np.abs(y_hat))


@mistake("absolute_loss", "You return one length for the whole vector of errors, not N losses.")
def length_of_the_errors(y, y_hat):
    return np.linalg.norm(y - y_hat)


@mistake(
    "absolute_loss", "You count only the guesses that are too low. Too high a guess is a loss too."
)
def only_too_low(y, y_hat):
    return np.maximum(y - y_hat, 0)


@mistake("absolute_loss", "You take the sizes first and subtract afterwards. Subtract first.")
def sizes_subtracted(y, y_hat):
    return np.abs(y) - np.abs(y_hat)


@mistake("absolute_loss", "You divide each error by the true value. This loss isn't relative.")
def relative_error(y, y_hat):
    return np.abs((y - y_hat) / y)


@mistake("squared_loss", "Your loss is the same whatever `c` is. It should scale with `c`.")
def factor_ignored(y, y_hat, c=1.0):
    return (y - y_hat) ** 2


@mistake("squared_loss", "You square `c` along with the error. Only the error is squared.")
def factor_squared(y, y_hat, c=1.0):
    return (c * (y - y_hat)) ** 2


@mistake("squared_loss", "Without `c`, your loss is halved. `c` is 1 unless the caller gives it.")
def half_by_default(y, y_hat, c=0.5):
    return c * (y - y_hat) ** 2


@mistake("squared_loss", "You subtract the squares. Take the difference first, then square it.")
def difference_of_squares(y, y_hat, c=1.0):
    return c * (y**2 - y_hat**2)


@mistake("squared_loss", "You double the error instead of squaring it. Check your operator.")
def doubled_error(y, y_hat, c=1.0):
    return c * (y - y_hat) * 2


@mistake("squared_loss", "You average the losses. Return one loss for each example.")
def mean_squared_loss(y, y_hat, c=1.0):
    return c * np.mean((y - y_hat) ** 2)


@mistake("squared_loss", "You add up the losses. Return one loss for each example.")
def total_squared_loss(y, y_hat, c=1.0):
    return c * np.sum((y - y_hat) ** 2)


@mistake(
    "squared_loss",
    "You take the distance between the squares. Take the difference first, then square it.",
)
def distance_between_squares(y, y_hat, c=1.0):
    return c * np.abs(y**2 - y_hat**2)


@mistake("squared_loss", "You use `c` as the power. It is a factor, and the power is always 2.")
def factor_as_the_power(y, y_hat, c=1.0):
    return np.abs(y - y_hat) ** c


@mistake("squared_loss", "Your loss keeps the sign of the error. A square is never negative.")
def sign_kept(y, y_hat, c=1.0):
    return c * (y - y_hat) * np.abs(y - y_hat)


@mistake("squared_loss", "You take the size of the error. This loss takes its square.")
def size_for_square(y, y_hat, c=1.0):
    return c * np.abs(y - y_hat)


@mistake(
    "squared_loss", "You add the squares of y and ŷ. Take the difference first, then square it."
)
def cross_term_missing(y, y_hat, c=1.0):
    return c * (y**2 + y_hat**2)


@mistake("zero_one_loss", "You give 1 to the right labels. A loss counts the wrong ones.")
def hits_for_misses(y, y_hat):
    return (y == y_hat).astype(int)


@mistake(
    "zero_one_loss",
    "You return how far apart the labels are. Any wrong label costs 1, however far off it is.",
)
def distance_between_labels(y, y_hat):
    return np.abs(y - y_hat)


@mistake("zero_one_loss", "You return the error rate. Return a 0 or a 1 for each example.")
def error_rate(y, y_hat):
    return np.mean(y != y_hat)


@mistake("zero_one_loss", "You count the wrong labels. Return a 0 or a 1 for each example.")
def error_count(y, y_hat):
    return np.sum(y != y_hat)


@mistake("zero_one_loss", "You only tell 0 from the other labels. There may be many classes.")
def labels_as_truth_values(y, y_hat):
    return np.logical_xor(y, y_hat).astype(int)


@mistake("zero_one_loss", "You give one verdict on the whole array. Compare example by example.")
def arrays_compared_whole(y, y_hat):
    return 0 if np.array_equal(y, y_hat) else 1


@mistake(
    "zero_one_loss",
    "Large labels that are close count as equal for you. Compare whole numbers exactly, with no "
    "tolerance.",
)
def close_labels_match(y, y_hat):
    return np.where(np.isclose(y, y_hat), 0, 1)


@mistake(
    "zero_one_loss",
    "You give 1 even where the labels are equal. Do you compare with `is`, which asks for the very "
    "same object?",
)
def every_label_wrong(y, y_hat):
    return np.ones(len(y))


@mistake(
    "zero_one_loss",
    "You return the squared difference of the labels. Any wrong label costs 1, however far off it "
    "is.",
)
def squared_distance(y, y_hat):
    return (y - y_hat) ** 2


@mistake(
    "zero_one_loss",
    "You count a label as wrong only if the guess is too low. Any other label is wrong.",
)
def only_low_guesses(y, y_hat):
    return np.where(y > y_hat, 1, 0)


@mistake("zero_one_loss", "You give −1 where the guess is too high. Any wrong label costs 1.")
def sign_of_the_difference(y, y_hat):
    return np.sign(y - y_hat)


@mistake("zero_one_loss", "You compare only the signs of the labels. There may be many classes.")
def signs_compared(y, y_hat):
    return np.where(np.sign(y) == np.sign(y_hat), 0, 1)


@mistake(
    "zero_one_loss",
    "You return the share of right labels. Return a 0 or a 1 for each example, with 1 for a wrong "
    "one.",
)
def accuracy(y, y_hat):
    return np.mean(y == y_hat)


@mistake("empirical_loss", "You add up the losses but never divide by N.")
def sum_for_mean(loss, y, y_hat):
    return np.sum(loss(y, y_hat))


@mistake(
    "empirical_loss",
    "You give `loss` the prediction first. The true value comes first, and the order can matter.",
)
def prediction_first(loss, y, y_hat):
    return np.mean(loss(y_hat, y))


@mistake("empirical_loss", "You always use the squared loss. Use the `loss` that you are given.")
def always_squared(loss, y, y_hat):
    return np.mean((y - y_hat) ** 2)


@mistake("empirical_loss", "You always return the error rate. Use the `loss` that you are given.")
def always_error_rate(loss, y, y_hat):
    return np.mean(y != y_hat)


@mistake("empirical_loss", "You return every example's loss. Combine them into one number.")
def losses_not_averaged(loss, y, y_hat):
    return loss(y, y_hat)


@mistake("empirical_loss", "You take the loss of the two means. Take the losses first.")
def loss_of_the_means(loss, y, y_hat):
    return loss(np.mean(y), np.mean(y_hat))


@mistake(
    "empirical_loss", "You count the examples that have a loss. Average the losses themselves."
)
def losses_counted(loss, y, y_hat):
    return np.mean(loss(y, y_hat) != 0)


@mistake("empirical_loss", "You leave out the negative losses. They count like any other.")
def negative_losses_dropped(loss, y, y_hat):
    return np.mean(np.maximum(loss(y, y_hat), 0))


@mistake("empirical_loss", "You drop the signs of the losses. A loss may be negative.")
def sizes_of_the_losses(loss, y, y_hat):
    return np.mean(np.abs(loss(y, y_hat)))


@mistake("empirical_loss", "You square what `loss` returns. Average it as it is.")
def losses_squared(loss, y, y_hat):
    return np.mean(loss(y, y_hat) ** 2)


@mistake("empirical_loss", "You always use the absolute loss. Use the `loss` that you are given.")
def always_absolute(loss, y, y_hat):
    return np.mean(np.abs(y - y_hat))


@mistake("empirical_loss", "You average over only the examples that have a loss. Divide by all N.")
def over_the_errors(loss, y, y_hat):
    return np.sum(loss(y, y_hat)) / max(np.count_nonzero(loss(y, y_hat)), 1)


@mistake("generalization_loss", "You also divide by N, but the probabilities already add up to 1.")
def weighted_then_averaged(loss, y, y_hat, p):
    return np.mean(p * loss(y, y_hat))


@mistake("generalization_loss", "You return the plain mean, as if all examples were as likely.")
def probabilities_ignored(loss, y, y_hat, p):
    return np.mean(loss(y, y_hat))


@mistake(
    "generalization_loss",
    "You give `loss` the prediction first. The true value comes first, and the order can matter.",
)
def weighted_prediction_first(loss, y, y_hat, p):
    return np.sum(p * loss(y_hat, y))


@mistake("generalization_loss", "You weight the losses but never add them up.")
def weighted_losses_not_added(loss, y, y_hat, p):
    return p * loss(y, y_hat)


@mistake("generalization_loss", "You add up the bare losses. Each needs its own probability.")
def bare_total(loss, y, y_hat, p):
    return np.sum(p) * np.sum(loss(y, y_hat))


@mistake("generalization_loss", "You always use the squared loss, not the `loss` you are given.")
def weighted_always_squared(loss, y, y_hat, p):
    return np.sum(p * (y - y_hat) ** 2)


@mistake("generalization_loss", "You weight what goes into `loss`. Weight what comes out.")
def inputs_weighted(loss, y, y_hat, p):
    return np.sum(loss(p * y, p * y_hat))


@mistake(
    "generalization_loss", "You take the loss of the two expected values. Take the losses first."
)
def loss_of_the_expectations(loss, y, y_hat, p):
    return loss(p @ y, p @ y_hat)


@mistake(
    "generalization_loss",
    "You stop at the first probability of 0. The examples after it count too.",
)
def stops_at_zero(loss, y, y_hat, p):
    return np.sum(p * loss(y, y_hat) * np.cumprod(p > 0))


@mistake(
    "generalization_loss",
    "You take the loss of the likeliest example alone. Every example counts, by its probability.",
)
def likeliest_only(loss, y, y_hat, p):
    return loss(y, y_hat)[np.argmax(p)]


@mistake("generalization_loss", "You always use the absolute loss, not the `loss` you are given.")
def weighted_always_absolute(loss, y, y_hat, p):
    return p @ np.abs(y - y_hat)


@mistake("generalization_loss", "You always use the zero-one loss, not the `loss` you are given.")
def weighted_always_zero_one(loss, y, y_hat, p):
    return p @ (y != y_hat)


@mistake(
    "generalization_loss",
    "You take the plain mean over the possible examples. Each is weighted by its probability.",
)
def possible_examples_averaged(loss, y, y_hat, p):
    return np.mean(loss(y, y_hat)[p > 0])


@mistake("map_hypothesis", "You pick the largest likelihood. The priors count too.")
def maximum_likelihood(likelihoods, priors):
    return np.argmax(likelihoods)


@mistake("map_hypothesis", "You pick the largest prior. The data count too.")
def maximum_prior(likelihoods, priors):
    return np.argmax(priors)


@mistake("map_hypothesis", "You return the largest product. Return where it is.")
def product_for_index(likelihoods, priors):
    return np.max(likelihoods * priors)


@mistake("map_hypothesis", "You add likelihood and prior. Only their logarithms may be added.")
def sum_for_product(likelihoods, priors):
    return np.argmax(likelihoods + priors)


@mistake("map_hypothesis", "On a tie you return the last hypothesis. The first should win.")
def last_of_tied_hypotheses(likelihoods, priors):
    return len(priors) - 1 - np.argmax((likelihoods * priors)[::-1])


@mistake("map_hypothesis", "You pick the least probable hypothesis. Here larger is better.")
def least_probable(likelihoods, priors):
    return np.argmin(likelihoods * priors)


@mistake(
    "map_hypothesis",
    "Tiny probabilities all look alike to you. Do you add a small number before a logarithm?",
)
def guarded_logarithms(likelihoods, priors):
    return np.argmax(np.log(likelihoods + 1e-12) + np.log(priors + 1e-12))


@mistake("map_hypothesis", "You multiply the logarithms. The logarithm of a product is a sum.")
def logarithms_multiplied(likelihoods, priors):
    return np.argmax(np.log(likelihoods) * np.log(priors))


@mistake(
    "map_hypothesis",
    "You add the prior itself to the likelihood's logarithm. Take the logarithm of both, or of "
    "neither.",
)
def one_logarithm(likelihoods, priors):
    return np.argmax(np.log(likelihoods) + priors)


@mistake(
    "map_hypothesis",
    "You always return 0. Does a dot product add the products into one number, or a loop end in "
    "its first round?",
)
def products_added_up(likelihoods, priors):
    return np.argmax(likelihoods @ priors)


@mistake("map_hypothesis", "You return the largest posterior probability. Return where it is.")
def posterior_for_index(likelihoods, priors):
    return np.max(likelihoods * priors) / (likelihoods @ priors)


@mistake(
    "map_hypothesis", "You return every posterior probability. Return the index of the largest."
)
def all_posteriors(likelihoods, priors):
    return likelihoods * priors / (likelihoods @ priors)


@mistake(
    "map_hypothesis",
    "You return the last hypothesis that is possible at all. Do you keep track of the largest "
    "product so far?",
)
def best_never_updated(likelihoods, priors):
    return np.flatnonzero(likelihoods * priors)[-1]


@mistake(
    "map_hypothesis",
    "You drop the impossible hypotheses, and return a position among the rest. It must count them "
    "all.",
)
def position_after_filtering(likelihoods, priors):
    products = likelihoods * priors
    return np.argmax(products[products > 0])


@mistake("split_indices", "The same seed gives another split each time. Seed what you draw from.")
def never_seeded(n, val_fraction, test_fraction, seed):
    return dealt(shuffled(n, None), int(val_fraction * n), int(test_fraction * n))


@mistake("split_indices", "Every seed gives the same split. Let `seed` decide the shuffle.")
def fixed_seed(n, val_fraction, test_fraction, seed):
    return dealt(shuffled(n, 42), int(val_fraction * n), int(test_fraction * n))


@mistake(
    "split_indices",
    "Each part is a block of neighbours. Shuffle all the indices before you cut them.",
)
def never_shuffled(n, val_fraction, test_fraction, seed):
    n_val, n_test = int(val_fraction * n), int(test_fraction * n)
    return tuple(np.split(np.arange(n), [n - n_val - n_test, n - n_test]))


@mistake("split_indices", "Some indices turn up twice and others never. Draw without replacement.")
def with_replacement(n, val_fraction, test_fraction, seed):
    order = np.random.default_rng(seed).choice(n, n)
    return dealt(order, int(val_fraction * n), int(test_fraction * n))


@mistake("split_indices", "`val` is a fraction of what `test` left. Both fractions are of all n.")
def fraction_of_the_rest(n, val_fraction, test_fraction, seed):
    n_test = int(test_fraction * n)
    return dealt(shuffled(n, seed), int(val_fraction * (n - n_test)), n_test)


@mistake("split_indices", "`test` is a fraction of what `val` left. Both fractions are of all n.")
def fraction_of_what_val_left(n, val_fraction, test_fraction, seed):
    n_val = int(val_fraction * n)
    return dealt(shuffled(n, seed), n_val, int(test_fraction * (n - n_val)))


@mistake("split_indices", "Your second part has the size of `test`. The order is train, val, test.")
def val_and_test_swapped(n, val_fraction, test_fraction, seed):
    return dealt(shuffled(n, seed), int(test_fraction * n), int(val_fraction * n))


@mistake(
    "split_indices",
    "Some indices are in no part, as when all three sizes are rounded down or a slice starts one "
    "too late.",
)
def all_sizes_rounded_down(n, val_fraction, test_fraction, seed):
    train, val, test = dealt(shuffled(n, seed), int(val_fraction * n), int(test_fraction * n))
    return train[: int((1 - val_fraction - test_fraction) * n)], val, test


@mistake(
    "split_indices",
    "When `test` should be empty, it holds every index. What does a slice from −0 give?",
)
def slice_from_minus_zero(n, val_fraction, test_fraction, seed):
    order, n_val, n_test = shuffled(n, seed), int(val_fraction * n), int(test_fraction * n)
    return order[n_val : n - n_test], order[:n_val], order[-n_test:]


@mistake(
    "split_indices",
    "`val` and `test` can share indices, as when each is drawn on its own. Deal all the parts from "
    "one shuffle.",
)
def drawn_separately(n, val_fraction, test_fraction, seed):
    random = np.random.default_rng(seed)
    val, test = (random.permutation(n)[: int(f * n)] for f in (val_fraction, test_fraction))
    return np.setdiff1d(np.arange(n), [*val, *test]), val, test


@mistake(
    "split_indices",
    "For some seeds the split changes each time. Do you test `seed` with `if`, which takes 0 for "
    "none?",
)
def zero_taken_for_no_seed(n, val_fraction, test_fraction, seed):
    return dealt(shuffled(n, seed or None), int(val_fraction * n), int(test_fraction * n))


@mistake("split_indices", "You deal out an index that doesn't exist. They run from 0 to n − 1.")
def counted_from_one(n, val_fraction, test_fraction, seed):
    return dealt(shuffled(n, seed) + 1, int(val_fraction * n), int(test_fraction * n))


@mistake(
    "split_indices",
    "`test` is too small, and some indices are in no part. Does its slice end at its size, rather "
    "than at its start plus its size?",
)
def size_as_the_end(n, val_fraction, test_fraction, seed):
    order, n_val, n_test = shuffled(n, seed), int(val_fraction * n), int(test_fraction * n)
    return order[n_val + n_test :], order[:n_val], order[n_val:n_test]


@mistake(
    "split_indices",
    "`val` and `test` overlap, and some indices are in no part. Do both slices start at the same "
    "place?",
)
def both_from_the_start(n, val_fraction, test_fraction, seed):
    order, n_val, n_test = shuffled(n, seed), int(val_fraction * n), int(test_fraction * n)
    return order[n_val + n_test :], order[:n_val], order[:n_test]


@mistake(
    "split_indices",
    "When `test` should be empty, it holds every index and another part none. What does a slice at "
    "−0 give?",
)
def slices_to_minus_zero(n, val_fraction, test_fraction, seed):
    order, n_val, n_test = shuffled(n, seed), int(val_fraction * n), int(test_fraction * n)
    return order[n_val:-n_test], order[:n_val], order[-n_test:]


@mistake("k_fold_indices", "When k doesn't divide n, the leftover indices are never validated.")
def remainder_dropped(n, k):
    return with_the_rest(n, np.arange(n // k * k).reshape(k, -1))


@mistake("k_fold_indices", "Your last fold takes all the leftover indices. Spread them out.")
def remainder_in_the_last_fold(n, k):
    return with_the_rest(n, np.split(np.arange(n), n // k * np.arange(1, k)))


@mistake(
    "k_fold_indices", "You round the fold size up, which leaves too little for the last folds."
)
def size_rounded_up(n, k):
    return with_the_rest(n, np.split(np.arange(n), -(-n // k) * np.arange(1, k)))


@mistake("k_fold_indices", "Your pairs are (val, train). The training part comes first.")
def val_first(n, k):
    return [(val, train) for train, val in with_the_rest(n, np.array_split(np.arange(n), k))]


@mistake("k_fold_indices", "`train` holds every index, so the model would see its validation rows.")
def train_holds_everything(n, k):
    return [(np.arange(n), val) for val in np.array_split(np.arange(n), k)]


@mistake("k_fold_indices", "You return only the `val` parts. Pair each with its `train`.")
def only_the_val_parts(n, k):
    return np.array_split(np.arange(n), k)


@mistake(
    "k_fold_indices",
    "Some indices are validated twice and others never, as when each fold is drawn afresh. Cut all "
    "the folds from one order.",
)
def shuffled_for_every_fold(n, k):
    return with_the_rest(n, [np.array_split(shuffled(n, i), k)[i] for i in range(k)])


@mistake(
    "k_fold_indices",
    "`train` lacks some of the indices outside `val`. It takes those before `val` and those after "
    "it.",
)
def trained_on_what_follows(n, k):
    return [(np.arange(val[-1] + 1, n), val) for val in np.array_split(np.arange(n), k)]


@mistake("k_fold_indices", "You make folds of k indices each. k is the number of folds.")
def k_as_the_size(n, k):
    return with_the_rest(n, np.split(np.arange(n), range(k, n, k)))


@mistake(
    "k_fold_indices",
    "`train` holds only as many indices as come before `val`. It takes those after it too.",
)
def trained_on_what_precedes(n, k):
    return [(np.arange(val[0]), val) for val in np.array_split(np.arange(n), k)]


@mistake(
    "k_fold_indices",
    "`train` overlaps `val`, and lacks other indices. Do you take out positions in a shuffled "
    "order, where values are meant?",
)
def deleted_by_position(n, k):
    return [(np.delete(shuffled(n, 1), val), val) for val in np.array_split(shuffled(n, 1), k)]


@mistake("cross_validate", "You add up the folds' errors but never divide by their number.")
def folds_added_up(fit, error, X, y, folds):
    return np.sum(fold_errors(fit, error, X, y, folds))


@mistake("cross_validate", "You fit on all the rows, so the model has seen its validation rows.")
def fitted_on_everything(fit, error, X, y, folds):
    return np.mean([error(fit(X, y), X[val], y[val]) for _, val in folds])


@mistake("cross_validate", "You measure each model on the rows that it was fitted on, not `val`.")
def training_error(fit, error, X, y, folds):
    return np.mean(fold_errors(fit, error, X, y, [(train, train) for train, _ in folds]))


@mistake("cross_validate", "You fit on `val` and measure on `train`. A fold is (train, val).")
def parts_swapped(fit, error, X, y, folds):
    return np.mean(fold_errors(fit, error, X, y, [(val, train) for train, val in folds]))


@mistake("cross_validate", "You weight the folds by their size. Here each fold counts the same.")
def folds_weighted_by_size(fit, error, X, y, folds):
    weights = [len(val) for _, val in folds]
    return np.average(fold_errors(fit, error, X, y, folds), weights=weights)


@mistake("cross_validate", "Only the first fold counts. Does your loop end too early?")
def first_fold_only(fit, error, X, y, folds):
    return fold_errors(fit, error, X, y, folds)[0]


@mistake("cross_validate", "Only the last fold counts. Keep the errors of the earlier ones too.")
def last_fold_only(fit, error, X, y, folds):
    return fold_errors(fit, error, X, y, folds)[-1]


@mistake("cross_validate", "You return every fold's error. Combine them into one number.")
def errors_not_averaged(fit, error, X, y, folds):
    return fold_errors(fit, error, X, y, folds)


@mistake("cross_validate", "You fit on all the rows outside `val`. Use the `train` you are given.")
def train_taken_as_the_rest(fit, error, X, y, folds):
    return np.mean(fold_errors(fit, error, X, y, with_the_rest(len(y), [v for _, v in folds])))


@mistake("cross_validate", "You measure each model on all the rows. Use only its `val` rows.")
def measured_on_everything(fit, error, X, y, folds):
    return np.mean([error(fit(X[train], y[train]), X, y) for train, _ in folds])


@mistake("cross_validate", "You fit each model on its `val` rows. Fit it on `train`.")
def fitted_on_val(fit, error, X, y, folds):
    return np.mean(fold_errors(fit, error, X, y, [(val, val) for _, val in folds]))


@mistake(
    "cross_validate",
    "You fit once, on the first fold, and reuse that model. Each fold needs its own.",
)
def first_model_reused(fit, error, X, y, folds):
    return np.mean(fold_errors(fit, error, X, y, [(folds[0][0], val) for _, val in folds]))


@mistake(
    "cross_validate", "You measure the last fold's model on every fold. Each fold needs its own."
)
def last_model_reused(fit, error, X, y, folds):
    return np.mean(fold_errors(fit, error, X, y, [(folds[-1][0], val) for _, val in folds]))


@mistake(
    "cross_validate", "You measure on all the rows outside `train`. Use the `val` you are given."
)
def val_taken_as_the_rest(fit, error, X, y, folds):
    pairs = with_the_rest(len(y), [train for train, _ in folds])
    return np.mean(fold_errors(fit, error, X, y, [(train, rest) for rest, train in pairs]))


@mistake("cross_validate", "You make folds of your own. Use the `folds` that you are given.")
def own_folds(fit, error, X, y, folds):
    vals = np.array_split(np.arange(len(y)), len(folds))
    return np.mean(fold_errors(fit, error, X, y, with_the_rest(len(y), vals)))


@mistake("cross_validate", "You return the lowest of the folds' errors. Take their mean.")
def best_fold(fit, error, X, y, folds):
    return np.min(fold_errors(fit, error, X, y, folds))


@mistake("cross_validate", "You return the highest of the folds' errors. Take their mean.")
def worst_fold(fit, error, X, y, folds):
    return np.max(fold_errors(fit, error, X, y, folds))


@mistake(
    "cross_validate",
    "You divide each fold's error by the size of its `val`. Use what `error` returns as it is.",
)
def errors_divided_by_size(fit, error, X, y, folds):
    return np.mean(np.divide(fold_errors(fit, error, X, y, folds), [len(v) for _, v in folds]))


@mistake("cross_validate", "You drop the signs of the errors. An error may be negative.")
def sizes_of_the_errors(fit, error, X, y, folds):
    return np.mean(np.abs(fold_errors(fit, error, X, y, folds)))


@mistake(
    "cross_validate",
    "You measure against the first targets of `y`. Pick its rows with `val`, as you do for `X`.",
)
def targets_out_of_step(fit, error, X, y, folds):
    return np.mean([error(fit(X[t], y[t]), X[val], y[: len(val)]) for t, val in folds])


@mistake("select_hyperparameter", "You return the winner's position. Return the candidate itself.")
def index_for_candidate(candidates, fit, error, X, y, folds):
    return np.argmin(candidate_errors(candidates, fit, error, X, y, folds))


@mistake("select_hyperparameter", "You return the lowest error. Return the candidate that has it.")
def error_for_candidate(candidates, fit, error, X, y, folds):
    return np.min(candidate_errors(candidates, fit, error, X, y, folds))


@mistake("select_hyperparameter", "You pick the highest error. For an error, lower is better.")
def highest_error(candidates, fit, error, X, y, folds):
    return candidates[np.argmax(candidate_errors(candidates, fit, error, X, y, folds))]


@mistake("select_hyperparameter", "On a tie you return the last candidate. The first should win.")
def last_of_tied_candidates(candidates, fit, error, X, y, folds):
    backwards = candidates[::-1]
    return backwards[np.argmin(candidate_errors(backwards, fit, error, X, y, folds))]


@mistake("select_hyperparameter", "On a tie you return the smallest candidate, not the first.")
def smallest_of_tied_candidates(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return min(zip(errors, candidates, strict=True))[1]


@mistake(
    "select_hyperparameter",
    "You fit and measure on the same rows, which rewards memorising. Use the folds.",
)
def chosen_by_training_error(candidates, fit, error, X, y, folds):
    return min(candidates, key=lambda candidate: error(fit(X, y, candidate), X, y))


@mistake("select_hyperparameter", "You judge the candidates on the first fold only. Use them all.")
def chosen_on_the_first_fold(candidates, fit, error, X, y, folds):
    return candidates[np.argmin(candidate_errors(candidates, fit, error, X, y, folds[:1]))]


@mistake("select_hyperparameter", "You judge each candidate by its best fold. Take the mean.")
def chosen_on_the_best_fold(candidates, fit, error, X, y, folds):
    errors = [candidate_errors(candidates, fit, error, X, y, [fold]) for fold in folds]
    return candidates[np.argmin(np.min(errors, axis=0))]


@mistake(
    "select_hyperparameter",
    "You always return the last candidate. Do you keep track of the lowest error so far?",
)
def always_the_last(candidates, fit, error, X, y, folds):
    return candidates[-1]


@mistake(
    "select_hyperparameter",
    "You always return the first candidate. Does each one reach `fit`, and get compared? Functions "
    "that are made in a loop and called after it all see the last.",
)
def always_the_first(candidates, fit, error, X, y, folds):
    return candidates[0]


@mistake(
    "select_hyperparameter",
    "You always return the smallest candidate. Compare their errors, not the candidates "
    "themselves.",
)
def always_the_smallest(candidates, fit, error, X, y, folds):
    return min(candidates)


@mistake(
    "select_hyperparameter",
    "Each candidate's mean still holds the errors of the candidates before it. Start afresh for "
    "each.",
)
def errors_never_emptied(candidates, fit, error, X, y, folds):
    totals = np.cumsum(candidate_errors(candidates, fit, error, X, y, folds))
    return candidates[np.argmin(totals / np.arange(1, len(totals) + 1))]


@mistake(
    "select_hyperparameter",
    "Each candidate's total still holds the errors of the candidates before it. Start afresh for "
    "each.",
)
def total_never_reset(candidates, fit, error, X, y, folds):
    return candidates[np.argmin(np.cumsum(candidate_errors(candidates, fit, error, X, y, folds)))]


@mistake(
    "select_hyperparameter",
    "You drop a best candidate of 0. Do you test it with `not`, which takes 0 for nothing yet?",
)
def zero_taken_for_none(candidates, fit, error, X, y, folds):
    best, lowest = None, None
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    for candidate, each in zip(candidates, errors, strict=True):
        if not best or each < lowest:
            best, lowest = candidate, each
    return best


@mistake(
    "select_hyperparameter",
    "You stop as soon as the error doesn't fall. A later candidate may still be better.",
)
def stops_when_it_rises(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmax(np.diff(errors, append=np.inf) >= 0)]


@mistake(
    "select_hyperparameter",
    "You pick the error that is nearest to 0. Errors may be negative, and lower is better.",
)
def error_nearest_zero(candidates, fit, error, X, y, folds):
    return candidates[np.argmin(np.abs(candidate_errors(candidates, fit, error, X, y, folds)))]


@mistake("select_hyperparameter", "You judge the candidates on the last fold only. Use them all.")
def chosen_on_the_last_fold(candidates, fit, error, X, y, folds):
    return candidates[np.argmin(candidate_errors(candidates, fit, error, X, y, folds[-1:]))]


@mistake(
    "select_hyperparameter",
    "You treat errors that are very close as tied. Compare them without rounding or a tolerance.",
)
def errors_rounded(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmax(errors < errors.min() + 1e-6)]


@mistake(
    "select_hyperparameter",
    "You fall back on the first candidate when all the errors are large. What does your lowest "
    "error so far start from?",
)
def lowest_starts_too_low(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmin(np.minimum(errors, 1))]


@mistake(
    "select_hyperparameter",
    "You fall back on the first candidate when all the errors are huge. Start your lowest error so "
    "far from infinity.",
)
def lowest_starts_at_a_large_number(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmin(np.minimum(errors, 100))]


@mistake(
    "select_hyperparameter",
    "You fall back on the first candidate unless an error is negative. What does your lowest error "
    "so far start from?",
)
def only_negative_errors_win(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmin(np.minimum(errors, 0))]


@mistake(
    "select_hyperparameter",
    "You stop at the first error of 0 or less. Errors may be negative, so a later one may be "
    "lower.",
)
def stops_at_zero_error(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmin(np.maximum(errors, 0))]


@mistake("select_hyperparameter", "On a tie you return the largest candidate, not the first.")
def largest_of_tied_candidates(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return np.max(np.array(candidates)[errors == errors.min()])


@mistake("select_hyperparameter", "You judge each candidate by its worst fold. Take the mean.")
def chosen_on_the_worst_fold(candidates, fit, error, X, y, folds):
    errors = [candidate_errors(candidates, fit, error, X, y, [fold]) for fold in folds]
    return candidates[np.argmin(np.max(errors, axis=0))]


@mistake(
    "select_hyperparameter",
    "You return None unless an error is negative. What does your lowest error so far start from?",
)
def lowest_starts_at_zero(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.argmin(errors)] if errors.min() < 0 else None


@mistake(
    "select_hyperparameter",
    "You compare each error with the one before it. Compare it with the lowest so far.",
)
def beats_the_one_before(candidates, fit, error, X, y, folds):
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    return candidates[np.flatnonzero(np.diff(errors, prepend=np.inf) < 0)[-1]]


@mistake(
    "select_hyperparameter",
    "You find the winner among the sorted candidates, but look its position up in the unsorted "
    "ones.",
)
def position_in_the_sorted_list(candidates, fit, error, X, y, folds):
    return candidates[np.argmin(candidate_errors(sorted(candidates), fit, error, X, y, folds))]


@mistake("select_hyperparameter", "You return a fitted model. Return the candidate itself.")
def model_for_candidate(candidates, fit, error, X, y, folds):
    return fit(X, y, candidates[np.argmin(candidate_errors(candidates, fit, error, X, y, folds))])


@mistake(
    "select_hyperparameter",
    "You drop a lowest error of 0. Do you test it with `not`, which takes 0 for nothing yet?",
)
def zero_error_taken_for_none(candidates, fit, error, X, y, folds):
    best, lowest = None, None
    errors = candidate_errors(candidates, fit, error, X, y, folds)
    for candidate, each in zip(candidates, errors, strict=True):
        if not lowest or each < lowest:
            best, lowest = candidate, each
    return best


@mistake("learning_curve", "You measure each model on its own training rows. Use the test set.")
def training_curve(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[:m], y_train[:m]), X_train[:m], y_train[:m]) for m in sizes]


@mistake("learning_curve", "You fit on all the training rows every time, so your curve is flat.")
def always_all_rows(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train, y_train), X_test, y_test) for _ in sizes]


@mistake("learning_curve", "You cut the test set to m rows too. Measure on all of it.")
def measured_on_m_rows(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[:m], y_train[:m]), X_test[:m], y_test[:m]) for m in sizes]


@mistake("learning_curve", "You fit on m + 1 rows. A slice stops just before its end.")
def one_row_too_many(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[: m + 1], y_train[: m + 1]), X_test, y_test) for m in sizes]


@mistake("learning_curve", "You fit on the last m training rows. Take the first m.")
def last_rows(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[-m:], y_train[-m:]), X_test, y_test) for m in sizes]


@mistake("learning_curve", "Your errors come in order of size. Keep the order of `sizes`.")
def sizes_sorted(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_train, y_train, X_test, y_test, sorted(sizes))


@mistake(
    "learning_curve",
    "Your training set never grows again after a small size. Do you store the slice under the name "
    "of the whole?",
)
def slices_overwrite(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_train, y_train, X_test, y_test, np.minimum.accumulate(sizes))


@mistake(
    "learning_curve", "You add each size to those before it. Each m counts from the first row."
)
def sizes_added_up(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_train, y_train, X_test, y_test, np.cumsum(sizes))


@mistake(
    "learning_curve",
    "You fit on 1, 2, 3, … rows, whatever `sizes` holds. Use its values, not their positions.",
)
def positions_for_sizes(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_train, y_train, X_test, y_test, range(1, len(sizes) + 1))


@mistake(
    "learning_curve",
    "You fit on the rows after the first m. Check which side of the colon m is on.",
)
def rows_after_m(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[m:], y_train[m:]), X_test, y_test) for m in sizes]


@mistake("learning_curve", "You fit on rows of the test set. `fit` must never see them.")
def fitted_on_the_test_set(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_test, y_test, X_test, y_test, sizes)


@mistake("learning_curve", "You measure each model on the training set. Use the test set.")
def measured_on_all_training_rows(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_train, y_train, X_train, y_train, sizes)


@mistake(
    "learning_curve",
    "You measure each model on the training rows that it didn't use. Use the test set.",
)
def measured_on_unused_rows(fit, error, X_train, y_train, X_test, y_test, sizes):
    return [error(fit(X_train[:m], y_train[:m]), X_train[m:], y_train[m:]) for m in sizes]


@mistake(
    "learning_curve",
    "You sort `sizes` and drop its repeats. Give one error for each, in its order.",
)
def sizes_made_unique(fit, error, X_train, y_train, X_test, y_test, sizes):
    return curve(fit, error, X_train, y_train, X_test, y_test, np.unique(sizes))
