"""The hidden checks of model selection."""

import math

import numpy as np
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import generators, numbers, sizes, small, whole_numbers

# `y` may hold labels, which are integers, while the errors are not.
LABELLED = np.array([[1.0, 0.5], [1.0, 1.25], [1.0, 0.25]]), np.array([0, 1, 0])


@st.composite
def scales(draw):
    """A unit for the data, so that clipping and rounding show."""
    return 1.0 if draw(small) else draw(st.sampled_from([1.0, 1.0, 1e-6, 1e6]))


@st.composite
def predictions(draw, most=40):
    """`(y, y_hat)`."""
    n, scale = draw(sizes(1, most)), draw(scales())
    return draw(numbers(n)) * scale, draw(numbers(n)) * scale


@st.composite
def labels(draw):
    """`(y, y_hat)`, with two classes or more."""
    n = draw(sizes(1, 40))
    low, high = draw(st.sampled_from([(0, 1), (0, 3), (-2, 2)]))
    return tuple(draw(whole_numbers(2, n, low=low, high=high)))


@st.composite
def probabilities(draw, n):
    """They add up to 1. In a small case they are tenths, and may be 0."""
    generator = draw(generators)
    p = generator.dirichlet(np.ones(n))
    return generator.multinomial(10, p) / 10 if draw(small) else p


@st.composite
def weighted_predictions(draw):
    y, y_hat = draw(predictions(most=12))
    return y, y_hat, draw(probabilities(len(y)))


@st.composite
def hypotheses(draw):
    """`(likelihoods, priors)` with a clear winner."""
    n = draw(sizes(1, 15))
    unit = 1.0 if draw(small) else draw(st.sampled_from([1.0, 1e-4, 1e-60]))
    likelihoods, priors = draw(numbers(n, low=0, high=1)) * unit, draw(probabilities(n))
    products = np.sort([0, *likelihoods * priors])
    assume(products[-1] > 1.001 * products[-2])
    return likelihoods, priors


@st.composite
def tied_hypotheses(draw):
    """Equal factors, so that the ties are exact in logarithms too."""
    n = draw(st.sampled_from([4, 8]))
    return draw(whole_numbers(n, low=1, high=3)) / 4, np.full(n, 1 / n)


@st.composite
def splits(draw):
    """`(n, val_fraction, test_fraction, seed)`, where no rounding error can decide a size."""
    generator, is_small = draw(generators), draw(small)
    while True:
        n = int(generator.integers(3, 10 if is_small else 200))
        val, test = generator.integers(0, 7, 2) * 10 if is_small else generator.integers(0, 70, 2)
        is_clear = all(n * percent % 100 or not percent for percent in (val, test, val + test))
        if is_clear and math.ceil(n * val / 100) + math.ceil(n * test / 100) < n:
            return n, int(val) / 100, int(test) / 100, draw(sizes(0, 99))


@st.composite
def fold_counts(draw):
    """`(n, k)`."""
    k = draw(sizes(2, 10))
    return k + draw(sizes(0, 50)), k


@st.composite
def datasets(draw, least=2):
    """`(X, y)`."""
    rows = draw(sizes(least, 14))
    X = draw(numbers(rows, 2 if draw(small) else draw(sizes(2, 4))))
    X[:, 0] = 1
    return X, draw(numbers(rows))


@st.composite
def validations(draw, most_folds=6):
    """`(X, y, folds)`. The folds differ in size, and may leave rows out."""
    X, y = draw(datasets(least=3))
    generator, folds = draw(generators), []
    for _ in range(draw(sizes(1, most_folds))):
        cuts = np.sort(generator.choice(len(y), 2, replace=False)) + 1
        folds.append(tuple(np.split(generator.permutation(len(y)), cuts)[:2]))
    return X, y, folds


@st.composite
def selections(draw):
    """`(candidates, X, y, folds)` with a clear winner."""
    X, y, folds = draw(validations(most_folds=3))
    candidates = list(dict.fromkeys(draw(numbers(draw(sizes(2, 5)))).tolist()))
    errors = sorted(
        sum(misfit(fit_shifted(X[train], y[train], c), X[val], y[val]) for train, val in folds)
        for c in candidates
    )
    assume(len(errors) > 1 and errors[1] - errors[0] > 1e-3)
    return candidates, X, y, folds


@st.composite
def curves(draw):
    """`(X_train, y_train, X_test, y_test, sizes)`."""
    X, y = draw(datasets(least=3))
    X_test = draw(numbers(draw(sizes(1, 8)), X.shape[1]))
    X_test[:, 0] = 1
    counts = draw(whole_numbers(draw(sizes(1, 5)), low=1, high=len(y)))
    return X, y, X_test, draw(numbers(len(X_test))), counts.tolist()


# The callbacks name their parameters as the tasks do, since students may pass them by keyword.


def lopsided(y, y_hat):
    """(y, y_hat) ↦ (y + y_hat)·(y − 2·y_hat)"""
    return np.add(y, y_hat) * np.subtract(y, np.multiply(2, y_hat))


def mislabelled(y, y_hat):
    """(y, y_hat) ↦ 0 where they are equal, and 1 elsewhere"""
    return np.not_equal(y, y_hat).astype(int)


def fit_offset(X, y):
    """(X, y) ↦ the mean of y − X[:, -1]"""
    return np.mean(y - np.asarray(X)[:, -1])


def fit_shifted(X, y, candidate):
    """(X, y, candidate) ↦ candidate + the mean of y − X[:, -1]"""
    return candidate + fit_offset(X, y)


def misfit(model, X, y):
    """(model, X, y) ↦ the sum of (model + X[:, -1] − y)², minus 5"""
    return np.sum((model + np.asarray(X)[:, -1] - y) ** 2) - 5


def numbered(rows):
    """`(X, y)` in which each row tells its number."""
    return np.column_stack([np.ones(len(rows)), rows]), np.array(rows, dtype=float)


def memory():
    """A `fit` that memorises numbered rows, and a list of the rows that each call was given."""
    seen = []

    def fit(X, y):
        """(X, y) ↦ y"""
        seen.append({*np.asarray(X)[:, 1].tolist(), *np.ravel(y).tolist()})
        return np.ravel(y)

    return fit, seen


def surprise(model, X, y):
    """(model, X, y) ↦ the sum of the values of y that aren't in the model"""
    return sum(set(np.ravel(y).tolist()) - set(model.tolist()))


def mse(model, X, y):
    """(model, X, y) ↦ the model's mean squared error"""
    return np.mean((model[np.asarray(X, dtype=int)[:, 1]] - y) ** 2)


def rounding_error(y, y_hat):
    """Room for lopsided losses that cancel, on data of any scale."""
    return 1e-12 * np.abs([y, y_hat]).max() ** 2


def assert_partition(parts, n, where):
    indices = np.concatenate(parts).tolist()
    assert set(indices) <= set(range(n)), f"Only the indices 0…n−1 belong in {where}."
    assert len(set(indices)) == len(indices), f"An index appears more than once in {where}."
    assert len(indices) == n, f"An index is missing from {where}."


def assert_folds(folds, n):
    assert_partition([val for _, val in folds], n, "the `val` parts taken together")
    lengths = [len(val) for _, val in folds]
    assert max(lengths) - min(lengths) <= 1, "The `val` parts differ in size by more than 1."
    for fold in folds:
        assert_partition(fold, n, "a fold's `train` and `val` taken together")


@check("absolute_loss", weight=3)
@given(data=predictions())
def test_absolute_errors(student, solution, data):
    """Every example's loss is the size of its error."""
    assert_close(student.absolute_loss(*data), solution.absolute_loss(*data), atol=0)


@check("squared_loss", weight=3)
@settings(max_examples=80)
@given(data=predictions(), c=st.sampled_from([2.0, 0.5, 0.3, 25.0]))
def test_squared_errors(student, solution, data, c):
    """Every example's loss is c times its squared error."""
    assert_close(student.squared_loss(*data, c), solution.squared_loss(*data, c), atol=0)


@check("squared_loss")
@settings(max_examples=20)
@given(data=predictions())
def test_default_factor(student, solution, data):
    """Unless it is given, c is 1."""
    assert_close(student.squared_loss(*data), solution.squared_loss(*data), atol=0)


@check("zero_one_loss", weight=3)
@given(data=labels())
def test_wrong_labels_cost_one(student, solution, data):
    """Every wrong label costs 1, however far off it is, and every right one 0."""
    assert_close(student.zero_one_loss(*data), solution.zero_one_loss(*data))


@check("zero_one_loss")
def test_large_labels(student):
    """Labels that differ by 1 are different, however large they are."""
    y, y_hat = 10**6 + np.array([[0, 1, 2], [1, 1, 0]])
    assert_close(student.zero_one_loss(y, y_hat), [1, 0, 1])


@check("empirical_loss", weight=3)
@settings(max_examples=25)
@given(data=predictions(most=12), classes=labels())
@example(data=(np.arange(130.0), np.full(130, 50.0)), classes=(np.array([1]), np.array([2])))
@example(
    data=(np.array([1.0, 2.0, 1.0]), np.array([3.0, 2.0, 3.0])),
    classes=(np.array([1]), np.array([1])),
)
def test_mean_loss(student, solution, data, classes):
    """The empirical loss is the mean of any loss. With the zero-one loss, it is the error rate."""
    mean = student.empirical_loss(lopsided, *data)
    rate = student.empirical_loss(mislabelled, *classes)
    assert_close(mean, solution.empirical_loss(lopsided, *data), atol=rounding_error(*data))
    assert_close(rate, solution.empirical_loss(mislabelled, *classes))


@check("generalization_loss", weight=2)
@settings(max_examples=25)
@given(data=weighted_predictions())
@example(data=(np.array([1.0, 2.0, 4.0]), np.array([3.0, 0.0, 3.0]), np.array([0.0, 0.25, 0.75])))
@example(data=(np.array([1.0, 2.0, 1.0]), np.array([3.0, 2.0, 3.0]), np.array([0.25, 0.25, 0.5])))
def test_expected_loss(student, solution, data):
    """Every example's loss counts in proportion to its probability."""
    expected = solution.generalization_loss(lopsided, *data)
    assert_close(
        student.generalization_loss(lopsided, *data), expected, atol=rounding_error(*data[:2])
    )


@check("generalization_loss")
@settings(max_examples=10)
@given(data=predictions(most=12))
@example(data=(np.array([1.0, 2.0]), np.array([3.0, 0.0])))
def test_uniform_probabilities(student, solution, data):
    """If all examples are equally likely, the generalization loss is the empirical loss."""
    n = len(data[0])
    loss = student.generalization_loss(lopsided, *data, np.full(n, 1 / n))
    assert_close(loss, solution.empirical_loss(lopsided, *data), atol=rounding_error(*data))


@check("map_hypothesis", weight=2)
@given(data=hypotheses())
@example(data=(np.array([0.5, 0.500001]), np.array([0.5, 0.5])))
def test_most_probable_hypothesis(student, solution, data):
    """The hypothesis with the largest product of likelihood and prior wins, however tiny it is."""
    assert_close(student.map_hypothesis(*data), solution.map_hypothesis(*data))


@check("map_hypothesis")
@settings(max_examples=20)
@given(data=tied_hypotheses())
@example(data=(np.array([0.25, 0.5, 0.25]), np.array([0.25, 0.25, 0.5])))
@example(data=(np.array([0.25, 0.5, 0.25]), np.array([0.5, 0.25, 0.25])))
def test_first_of_tied_hypotheses(student, solution, data):
    """Of hypotheses that tie, the first wins."""
    assert_close(student.map_hypothesis(*data), solution.map_hypothesis(*data))


@check("split_indices", weight=3)
@given(split=splits())
@example(split=(8, 0.25, 0.5, 0))
@example(split=(5, 0.3, 0.0, 1))
@example(split=(5, 0.0, 0.3, 1))
@example(split=(1203, 0.125, 0.0625, 2))
def test_three_parts(student, split):
    """Every index is in exactly one part, and `val` and `test` hold their fractions of n."""
    n, val_fraction, test_fraction, _ = split
    train, val, test = student.split_indices(*split)
    assert_partition([train, val, test], n, "the three parts")
    assert abs(len(val) - val_fraction * n) < 1, (
        "The size of `val`, the second part, isn't val_fraction·n rounded up or down."
    )
    assert abs(len(test) - test_fraction * n) < 1, (
        "The size of `test`, the third part, isn't test_fraction·n rounded up or down."
    )


@check("split_indices", weight=3)
def test_seeds(student):
    """A seed always gives the same split, others give others, and any index can land anywhere."""
    # By chance alone, a fair shuffle fails this less than once in ten million times.
    answers = [student.split_indices(40, 0.25, 0.25, seed) for seed in [*range(80), 0, 1, 42]]
    drawn = [tuple(frozenset(part.tolist()) for part in answer) for answer in answers]
    assert drawn[80:] == [drawn[0], drawn[1], drawn[42]], "The same seed gave different splits."
    assert len(set(drawn)) == 80, "Different seeds gave the same split."
    for name, parts in zip(["train", "val", "test"], zip(*drawn, strict=True), strict=True):
        assert set().union(*parts) == set(range(40)), (
            f"Whatever the seed, some indices never land in `{name}`."
        )


@check("k_fold_indices", weight=5)
@settings(max_examples=20)
@given(size=sizes(1, 8), k=sizes(2, 10))
@example(size=1, k=13)
def test_even_folds(student, size, k):
    """Where k divides n, every index is validated once, in folds of one size, and else trains."""
    assert_folds(student.k_fold_indices(size * k, k), size * k)


@check("k_fold_indices", weight=4)
@settings(max_examples=40)
@given(counts=fold_counts())
@example(counts=(5, 3))
@example(counts=(303, 4))
def test_folds(student, counts):
    """Where k doesn't divide n, what is left over is spread over the folds."""
    assert_folds(student.k_fold_indices(*counts), counts[0])


@check("cross_validate", weight=3)
@settings(max_examples=20)
@given(data=validations())
@example(data=(*numbered([1, 2, 4]), [(np.array([2, 0]), np.array([1]))]))
@example(data=(*LABELLED, [(np.array([2, 0]), np.array([1])), (np.array([0, 1]), np.array([2]))]))
def test_mean_over_folds(student, solution, data):
    """The result is the plain mean of the folds' validation errors."""
    mean = student.cross_validate(fit_offset, misfit, *data)
    assert_close(mean, solution.cross_validate(fit_offset, misfit, *data))


@check("cross_validate")
@given(counts=st.sampled_from([(3, 2), (7, 3), (12, 12)]))
def test_validation_rows_stay_unseen(student, solution, counts):
    """`fit` sees the training rows of a fold, and never a validation row."""
    n, k = counts
    folds, (fit, seen) = solution.k_fold_indices(n, k), memory()
    mean = student.cross_validate(fit, surprise, *numbered(range(n)), folds)
    trains = [set(train.tolist()) for train, _ in folds]
    assert all(rows in trains for rows in seen), "`fit` was given rows that aren't a `train`."
    assert_close(mean, sum(range(n)) / k)


@check("select_hyperparameter", weight=3)
@settings(max_examples=20)
@given(data=selections())
@example(data=([0.3, 0.0], *LABELLED, [(np.array([2, 0]), np.array([1]))]))
def test_lowest_error_wins(student, solution, data):
    """The candidate with the lowest cross-validated error wins."""
    candidates, *rest = data
    best = student.select_hyperparameter(candidates, fit_shifted, misfit, *rest)
    assert_close(best, solution.select_hyperparameter(candidates, fit_shifted, misfit, *rest))


@check("select_hyperparameter")
def test_ties_and_extremes(student):
    """The first of tied candidates wins, and errors may be huge, tiny or negative."""

    def fit(X, y, candidate):
        """(X, y, candidate) ↦ |candidate|"""
        return abs(candidate)

    def error(model, X, y):
        """(model, X, y) ↦ model · y[0]"""
        return model * y[0]

    cases = [
        ([3.0, 2.0, -2.0], 1.0, 2),
        ([3.0, -2.0, 2.0], 1.0, -2),
        ([2.0, 1.0, 4.0, 3.0], 0.0, 2),
        ([2.5], 1.0, 2.5),
        ([1.0, 0.0, 2.0], 1.0, 0),
        ([1.0, 3.0, 2.0], -1.0, 3),
        ([3.0, 1.0, 2.0], 1e12, 1),
        ([3.0, 1.0, 2.0], 1e-14, 1),
        ([2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 0.5], 1.0, 0.5),
    ]
    X, folds = np.ones((2, 2)), [(np.array([0]), np.array([1]))]
    chosen = [
        student.select_hyperparameter(candidates, fit, error, X, np.full(2, unit), folds)
        for candidates, unit, _ in cases
    ]
    assert_close(chosen, [best for _, _, best in cases], rtol=0)


@check("select_hyperparameter")
def test_generalising_beats_memorising(student):
    """A model that generalises beats one that memorises, unless the data have no noise."""

    def fit(X, y, candidate):
        """(X, y, candidate) ↦ a model that averages y over that many nearest rows"""
        distances = np.abs(np.arange(12)[:, None] + 0.1 - np.asarray(X)[:, 1])
        return np.asarray(y)[np.argsort(distances)[:, : int(candidate)]].mean(axis=1)

    X, x = numbered(range(12))
    folds = [(np.flatnonzero(x % 3 != j), np.flatnonzero(x % 3 == j)) for j in range(3)]
    on_noise = student.select_hyperparameter([1.0, 4.0], fit, mse, X, (-1) ** x, folds)
    on_a_line = student.select_hyperparameter([8.0, 1.0], fit, mse, X, x, folds)
    assert_close(on_noise, 4)
    assert_close(on_a_line, 1)


@check("select_hyperparameter")
def test_all_folds_count_alike(student):
    """Every fold has the same say in the choice, whatever its size and its place in the list."""

    def guess(X, y, candidate):
        """(X, y, candidate) ↦ a model that always predicts the candidate"""
        return np.full(12, candidate)

    X, x = numbered(range(12))
    singles = [(np.delete(np.arange(12), j), np.array([j])) for j in range(12)]
    last_differs = np.where(x == 11, 12.0, 0.0)
    of_many = student.select_hyperparameter([0.0, 1.0], guess, mse, X, last_differs, singles)

    # Each fold alone, their median, the worst of them and weights by size all choose otherwise.
    X, y = X[:5], np.array([1.0, 0.0, 8.0, 8.0, 8.0])
    folds = [(np.setdiff1d(range(5), val), np.array(val)) for val in ([0], [1], [2, 3, 4])]
    guesses = [0.0, 1.0, 3.0, 4.0, 5.0, 8.0]
    of_uneven = student.select_hyperparameter(guesses, guess, mse, X, y, folds)
    assert_close(of_many, 1)
    assert_close(of_uneven, 3)


@check("learning_curve", weight=3)
@settings(max_examples=20)
@given(data=curves())
@example(data=(*LABELLED, *LABELLED, [1, 2, 3]))
def test_error_at_every_size(student, solution, data):
    """Each size gives the error, on the whole test set, of a model fitted on the first rows."""
    errors = student.learning_curve(fit_offset, misfit, *data)
    assert_close(errors, solution.learning_curve(fit_offset, misfit, *data))


@check("learning_curve")
@given(counts=st.sampled_from([[3, 1, 1], [2, 120]]))
def test_test_rows_stay_unseen(student, counts):
    """`fit` sees the first training rows, in whatever order the sizes come, and no test row."""

    def error(model, X, y):
        """(model, X, y) ↦ sum(y) − sum(model)"""
        return np.sum(y) - np.sum(model)

    train, (fit, seen) = range(max(counts)), memory()
    errors = student.learning_curve(fit, error, *numbered(train), *numbered([-4, -6]), counts)
    assert all(rows <= set(train) for rows in seen), "`fit` was given a test row."
    assert_close(errors, [-10 - sum(train[:m]) for m in counts])
