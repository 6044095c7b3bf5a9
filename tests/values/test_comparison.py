import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.values import Mismatch, assert_close, is_close

PRICES = pd.DataFrame({"town": ["a", "b"], "price": [1.0, np.nan]}, [3, 4])
WORDS = np.array(["a"] * 1000)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ({"b": 2.0, "a": 1.0}, {"a": 1.0, "b": 2.0}),
        ({"a": np.float64(1)}, {"a": 1.0}),
        ({"a": 0.1 + 0.2}, {"a": 0.3}),
        ([-np.inf, 0.1 + 0.2], np.array([-np.inf, 0.3])),
        (np.array([np.nan, 1]), np.array([np.nan, 1])),
        (("a", "b"), ["a", "b"]),
        (list(WORDS), WORDS),
        (np.float32(0.1) * 3, np.float32(0.3)),
        (np.eye(2), sparse.eye_array(2).tocsr()),
        (PRICES.astype({"town": "category", "price": "Float64"}), PRICES),
        (PRICES["price"], [1, np.nan]),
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
        (10**9 + 1, 10**9),
        (2**70 + 1, 2**70),
        (np.uint8([255]), [-1]),
        ([*WORDS[1:], "b"], WORDS),
        ([1, 2], {1, 2}),
        (1 + 1j, 1.0),
        (2 * sparse.eye_array(2), sparse.eye_array(2)),
        (list(PRICES), PRICES),
        (PRICES.to_numpy(), PRICES),
        (PRICES[["price"]], PRICES["price"]),
    ],
)
def test_other_answers_are_not(actual, expected):
    assert not is_close(actual, expected)


@pytest.mark.parametrize(
    ("actual", "words"),
    [
        (PRICES.reset_index(drop=True), "The row labels differ."),
        (PRICES[::-1], "The row labels differ."),
        (PRICES.rename(columns={"town": "city"}), "The columns differ."),
        (PRICES.fillna(0), "The values differ."),
    ],
)
def test_a_tables_labels_count(actual, words):
    with pytest.raises(Mismatch, match=words):
        assert_close(actual, PRICES)
