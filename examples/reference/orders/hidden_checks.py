"""The hidden checks of a shop's orders."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import generators, sizes


@st.composite
def tables(draw):
    """Untidy orders. The first has a price, so that cleaning leaves something."""
    generator, n = draw(generators), draw(sizes(2, 12))
    columns = {
        "product": generator.choice(["tea", " Tea", "jam ", "JAM", "oat milk"], n),
        "quantity": generator.choice([2, 3, 5, np.nan], n),
        "price": [2.5, *generator.choice([0, 1.5, 4, np.nan], n - 1)],
    }
    return pd.DataFrame(columns)


@check("clean", weight=3)
@settings(max_examples=15)
@given(table=tables())
def test_clean(student, solution, table):
    """Rows without a price go, and the others are tidied and keep their labels."""
    assert_close(student.clean(table), solution.clean(table))


@check("revenue_by_product", weight=3)
@settings(max_examples=15)
@given(table=tables())
def test_revenue(student, solution, table):
    """Every product has the sum of its orders."""
    tidy = solution.clean(table)
    assert_close(student.revenue_by_product(tidy), solution.revenue_by_product(tidy))


@check("best_seller")
def test_best_seller(student, solution):
    """It is the product with the highest revenue."""
    assert student.best_seller == solution.best_seller, "Another product brings in more."
