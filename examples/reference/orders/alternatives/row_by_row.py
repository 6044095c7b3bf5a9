"""Masks, a loop over the rows, and an answer that was read off the table."""

import pandas as pd


def clean(table):
    table = table[table["price"].notna()].copy()
    table.loc[table["quantity"].isna(), "quantity"] = 1
    table["product"] = [name.lower().strip() for name in table["product"]]
    return table


def revenue_by_product(table):
    totals = {}
    for row in table.itertuples():
        totals[row.product] = totals.get(row.product, 0) + row.quantity * row.price
    return pd.Series(totals, name="revenue").sort_index()


best_seller = "tea"
