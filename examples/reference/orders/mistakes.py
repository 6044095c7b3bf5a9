"""Wrong tables and answers that learners give."""

from orders import clean, orders

from autograder import mistake


@mistake("clean", "You also drop the rows that lack only a quantity.")
def drops_too_much(table):
    whole = table.dropna()
    return whole.assign(product=whole["product"].str.strip().str.lower())


@mistake("best_seller", "This product has the highest price, not the highest revenue.")
def dearest():
    return clean(orders).groupby("product")["price"].max().idxmax()
