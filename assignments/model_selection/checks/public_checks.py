"""The public checks of model selection. Hidden checks try the same ideas on many more inputs."""

import numpy as np

from . import assert_close, check

# Three true values, and predictions that are too high, too low and right.
y = np.array([1.0, 3.0, -2.0])
y_hat = np.array([1.5, 0.0, -2.0])

# Five examples for the toy models below.
X5 = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 3.0], [1.0, 4.0]])
y5 = np.array([2.0, 1.0, 4.0, 7.0, 5.0])
FOLDS = [(np.array([0, 1, 2]), np.array([3, 4])), (np.array([3, 4]), np.array([0, 1, 2]))]


def shortfall(y, y_hat):
    """(y, y_hat) ↦ max(y − y_hat, 0)"""
    return np.maximum(np.subtract(y, y_hat), 0)


def fit_total(X, y):
    """(X, y) ↦ the sum of X[:, 1] and y"""
    return np.sum(np.asarray(X)[:, 1]) + np.sum(y)


def gap(model, X, y):
    """(model, X, y) ↦ max(model, y[i] + X[i, 1] for all i) − min(y)"""
    return max(model, np.max(np.asarray(X)[:, 1] + y)) - np.min(y)


def together(*parts):
    """All the indices in some parts, in order."""
    return sorted(index for part in parts for index in np.ravel(part).tolist())


@check("absolute_loss")
def test_absolute_loss_of_three_examples(student):
    """Each example's loss is the size of its error, too high or too low."""
    three, one = student.absolute_loss(y, y_hat), student.absolute_loss(y[:1], y[1:2])
    assert_close(three, [0.5, 3, 0])
    assert_close(one, [2])


@check("squared_loss")
def test_squared_loss_of_three_examples(student):
    """Each example's loss is its squared error, times c if c is given."""
    plain, halved = student.squared_loss(y, y_hat), student.squared_loss(y, y_hat, 0.5)
    assert_close(plain, [0.25, 9, 0])
    assert_close(halved, [0.125, 4.5, 0])


@check("zero_one_loss")
def test_zero_one_loss_of_a_few_labels(student):
    """A wrong label costs 1 and a right one 0, with two classes or more."""
    two = student.zero_one_loss(np.array([0, 1, 1]), np.array([1, 1, 0]))
    several = student.zero_one_loss(np.array([2, 0, 5, 1]), np.array([2, 3, 1, 1]))
    assert_close(two, [1, 0, 1])
    assert_close(several, [0, 1, 1, 0])


@check("empirical_loss")
def test_mean_shortfall(student):
    """The empirical loss is the mean of a loss that only counts predictions that are too low."""
    assert_close(student.empirical_loss(shortfall, y, y_hat), 1)
    assert_close(student.empirical_loss(shortfall, y5[:2], y5[1:3]), 0.5)


@check("generalization_loss")
def test_expected_shortfall(student):
    """Each example's loss counts in proportion to its probability."""
    p = np.array([0.7, 0.2, 0.1])
    assert_close(student.generalization_loss(shortfall, y, y_hat, p), 0.6)
    assert_close(student.generalization_loss(shortfall, y5[2:], y_hat, p), 3.85)


@check("map_hypothesis")
def test_likelihood_and_prior_both_count(student):
    """The largest product of likelihood and prior wins, and the first of them on a tie."""
    middle = student.map_hypothesis(np.array([0.9, 0.5, 0.1]), np.array([0.1, 0.3, 0.6]))
    last = student.map_hypothesis(np.array([0.1, 0.2, 0.9]), np.array([0.5, 0.3, 0.2]))
    tied = student.map_hypothesis(np.array([0.5, 0.5]), np.array([0.5, 0.5]))
    assert_close(middle, 1)
    assert_close(last, 2)
    assert_close(tied, 0)


@check("split_indices")
def test_split_of_8_and_of_32(student):
    """The parts share out all the indices, have the right sizes, and follow the seed."""
    calls = [(8, 0), (32, 1), (32, 1), (32, 2)]
    splits = [student.split_indices(n, 0.25, 0.5, seed) for n, seed in calls]
    for (n, _), split in zip(calls, splits, strict=True):
        assert split is not None and len(split) == 3, "Return three parts: (train, val, test)."
        sizes = [len(together(part)) for part in split]
        assert_close(together(*split), range(n), "Every index belongs in exactly one part.")
        assert_close(sizes, [n / 4, n / 4, n / 2], "The sizes of train, val and test are off.")
    _, first, again, other = ([together(part) for part in split] for split in splits)
    assert first == again, "The same seed gave two different splits."
    assert first != other, "The seeds 1 and 2 gave the same split."


@check("k_fold_indices")
def test_folds_of_4_and_of_8(student):
    """Every index is validated once, in folds of nearly equal size, and trains in the others."""
    for n, sizes in [(4, [2, 2]), (8, [2, 3, 3])]:
        answer = student.k_fold_indices(n, len(sizes))
        assert np.iterable(answer), "Return a list of folds."
        folds = list(answer)
        assert [np.iterable(fold) and len(fold) for fold in folds] == [2] * len(sizes), (
            f"Return {len(sizes)} folds, each a pair (train, val)."
        )
        vals = [together(val) for _, val in folds]
        assert together(*vals) == list(range(n)), "Every index belongs in exactly one `val`."
        assert sorted(map(len, vals)) == sizes, "The `val` parts differ in size by more than 1."
        for fold in folds:
            assert together(*fold) == list(range(n)), "A `train` isn't the rest of its `val`."


@check("cross_validate")
def test_two_folds_of_a_toy_model(student):
    """Each fold's model is fitted on `train` and measured on `val`, and the errors are averaged."""
    assert_close(student.cross_validate(fit_total, gap, X5, y5, FOLDS[:1]), 5)
    assert_close(student.cross_validate(fit_total, gap, X5, y5, FOLDS), 11.5)


@check("select_hyperparameter")
def test_best_of_a_few_candidates(student):
    """The candidate with the lowest error wins, and the first of them on a tie."""

    def fit(X, y, candidate):
        """(X, y, candidate) ↦ candidate² · sum(y)"""
        return candidate**2 * np.sum(y)

    for candidates, best in [([4.0, 2.0, 3.0], 2), ([5.0, 3.0, -3.0], 3), ([4.0, -1.0], -1)]:
        assert_close(student.select_hyperparameter(candidates, fit, gap, X5, y5, FOLDS), best)


@check("learning_curve")
def test_curve_of_a_toy_model(student):
    """Each size gives the test error of a model fitted on that many training rows."""
    X_test, y_test = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([-1.0, 1.0])
    for sizes, errors in [([1, 2, 3], [4, 5, 11]), ([5, 2], [30, 5])]:
        assert_close(student.learning_curve(fit_total, gap, X5, y5, X_test, y_test, sizes), errors)
