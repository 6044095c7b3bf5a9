"""A shop's orders, which are made up. A table has the columns product, quantity and price."""

import pandas as pd

# BEGIN GIVEN
orders = pd.read_csv("data/orders.csv")
# END GIVEN


def clean(table: pd.DataFrame) -> pd.DataFrame:
    """A new table, without the rows that lack a price. The other rows keep their labels.

    A missing quantity becomes 1. Products are in lower case, without spaces around them.
    """
    priced = table.dropna(subset=["price"]).fillna({"quantity": 1})
    return priced.assign(product=priced["product"].str.strip().str.lower())


def revenue_by_product(table: pd.DataFrame) -> pd.Series:
    """Each product's sum of quantity times price in a clean table, in alphabetical order."""
    return (table["quantity"] * table["price"]).groupby(table["product"]).sum()


best_seller = revenue_by_product(clean(orders)).idxmax()
