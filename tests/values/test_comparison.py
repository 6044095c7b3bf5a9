import numpy as np
import pytest

from autograder.values import is_close


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ({"b": 2.0, "a": 1.0}, {"a": 1.0, "b": 2.0}),
        ({"a": np.float64(1)}, {"a": 1.0}),
        ({"a": 0.1 + 0.2}, {"a": 0.3}),
        ([-np.inf, 0.1 + 0.2], np.array([-np.inf, 0.3])),
        (np.array([np.nan, 1]), np.array([np.nan, 1])),
        (("a", "b"), ["a", "b"]),
    ],
)
def test_equal_answers_are_close(actual, expected):
    assert is_close(actual, expected)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ({"a": 1.0}, {"a": 1.0, "b": 2.0}),
        ({"a": 1.1}, {"a": 1.0}),
        ([np.inf, 0.3], np.array([-np.inf, 0.3])),
        ([np.nan, 1], [0, 1]),
        ([0, 1], [np.nan, 1]),
        (["1", "2"], [1, 2]),
        ([[1, 2], [3, 4]], [1, 2, 3, 4]),
        (1, [1, 1]),
        (0.9, 1),
    ],
)
def test_other_answers_are_not(actual, expected):
    assert not is_close(actual, expected)
