"""The hidden checks of k-means."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import generators, numbers, sizes, whole_numbers


@st.composite
def clusterings(draw):
    """`(X, centres)`. Small cases hold whole numbers, so their ties are exact."""
    d = draw(sizes(1, 4))
    return draw(numbers(draw(sizes(1, 30)), d)), draw(numbers(draw(sizes(1, 5)), d))


@st.composite
def clouds(draw):
    """`(X, centres)` that are never round: after a mean, a tie would be left to rounding."""
    generator, d = draw(generators), draw(sizes(1, 4))
    X = generator.normal(size=(draw(sizes(3, 30)), d))
    return X, generator.normal(size=(draw(sizes(2, 5)), d))


@check("assign", weight=3)
@given(data=clouds())
def test_nearest_centre(student, solution, data):
    """Every point gets its nearest centre."""
    assert_close(student.assign(*data), solution.assign(*data))


@check("assign", weight=2)
@given(data=clusterings())
def test_ties(student, solution, data):
    """On a tie, a point gets the first of its nearest centres."""
    assert_close(student.assign(*data), solution.assign(*data))


@check("move_centres", weight=3)
@given(data=clusterings(), picks=whole_numbers(30, low=0, high=59))
def test_means(student, solution, data, picks):
    """A centre moves to the mean of its points, and stays if it has none."""
    X, centres = data
    labels = picks[: len(X)] % len(centres)
    moved = student.move_centres(X, labels, centres)
    assert_close(moved, solution.move_centres(X, labels, centres))


@check("fit_kmeans", weight=3)
@given(data=clouds(), steps=sizes(0, 4))
def test_first_rounds(student, solution, data, steps):
    """The centres are right after 0, 1 and a few rounds."""
    assert_close(student.fit_kmeans(*data, steps), solution.fit_kmeans(*data, steps))


@check("choose_centres", weight=3)
@settings(max_examples=20)
@given(k=sizes(1, 8), seed=st.integers(0, 99))
def test_random_rows(student, k, seed):
    """The centres are k different rows, and the seed decides which."""
    X = np.arange(24.0).reshape(12, 2)
    first, *others = (student.choose_centres(X, k, seed + n) for n in range(12))
    again = student.choose_centres(X, k, seed)
    for centres in (first, *others):
        assert len(set(map(tuple, centres)) & set(map(tuple, X))) == k, "These aren't k rows of X."
    assert_close(again, first, "The same seed gave other centres.")
    assert any(set(other.flat) != set(first.flat) for other in others), "The seed changes nothing."
