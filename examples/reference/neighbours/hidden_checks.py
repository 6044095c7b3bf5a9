"""The hidden checks of nearest neighbours."""

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import generators, sizes


@st.composite
def samples(draw):
    """`(X, y, Q)`. The numbers are never round, so no two distances tie."""
    generator, n, d = draw(generators), draw(sizes(5, 20)), draw(sizes(1, 4))
    X, Q = generator.normal(size=(n, d)), generator.normal(size=(draw(sizes(1, 6)), d))
    return X, generator.integers(0, 3, n), Q


@check("Scaler", weight=3)
@settings(max_examples=20)
@given(sample=samples())
def test_scale_of_the_last_fit(student, solution, sample):
    """New points are put on the scale of the data that was fitted last."""
    X, _, Q = sample
    scaled = student.Scaler().fit(X + 1).fit(X).transform(Q)
    assert_close(scaled, solution.Scaler().fit(X).transform(Q))


@check("KNN.distances", weight=3)
@settings(max_examples=20)
@given(sample=samples())
def test_all_distances(student, solution, sample):
    """Every point of `Q` has its distance to every training point."""
    X, y, Q = sample
    assert_close(student.KNN(1).fit(X, y).distances(Q), solution.KNN(1).fit(X, y).distances(Q))


@check("KNN.predict", weight=3)
@settings(max_examples=30)
@given(sample=samples(), k=sizes(1, 5))
def test_majority(student, solution, sample, k):
    """The commonest label of the k nearest points wins, and the smallest on a tie."""
    X, y, Q = sample
    assert_close(student.KNN(k).fit(X, y).predict(Q), solution.KNN(k).fit(X, y).predict(Q))
