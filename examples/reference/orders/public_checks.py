"""The public checks of a shop's orders."""

import pandas as pd

from autograder import assert_close, check


@check("clean")
def test_two_orders(student):
    """The order without a price goes, and the other is tidied."""
    raw = pd.DataFrame({"product": ["jam", " Tea"], "quantity": [2, None], "price": [None, 3]})
    tidy = pd.DataFrame({"product": ["tea"], "quantity": [1], "price": [3]}, index=[1])
    assert_close(student.clean(raw), tidy)


@check("revenue_by_product")
def test_one_product_twice(student):
    """2 teas at 3 and 1 tea at 4 bring in 10."""
    table = pd.DataFrame({"product": ["tea", "tea"], "quantity": [2, 1], "price": [3.0, 4.0]})
    assert_close(student.revenue_by_product(table), pd.Series({"tea": 10.0}))


@check("best_seller", weight=0)
def test_a_name(student):
    """The answer is a product's name."""
    assert isinstance(student.best_seller, str), "Give the name as a string."
