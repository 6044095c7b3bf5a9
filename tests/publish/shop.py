"""The files of an assignment with one of everything that a handout must show."""

SHOP = {
    "assignment.toml": """\
title = "A shop"
seed = 1

[[exercise]]
name = "total"
title = "The bill"
points = 2
forbid = ["for", "numpy.dot"]

[[exercise]]
name = "discount"
title = "A sale"
points = 0
changes_arguments = true
memory_limit = 300

[[exercise]]
name = "Till.ring"
title = "Ringing up"
points = 2

[[exercise]]
name = "Till.mean"
title = "The mean bill"
points = 2

[[exercise]]
name = "dearest"
title = "The highest price"
points = 1

[[exercise]]
name = "season"
title = "The best season"
points = 1

[[question]]
name = "histogram"
text = "Plot the prices."
points = 1
kind = "code"
""",
    "data/prices.csv": "2.5\n73.219\n4\n",
    "hidden_data/more.csv": "7919\n",
    "provided/tax.py": "RATE = 0.25\n",
    "sales.py": '''\
def discount(prices, share):
    """Lower the prices by a share, in place."""
    prices *= 1 - share
''',
    "shop.py": '''\
"""A shop."""

import numpy as np
from sales import discount
from tax import RATE

# BEGIN GIVEN
prices = np.loadtxt("data/prices.csv")
# END GIVEN


def total(prices, counts):
    """Σᵢ pᵢ·nᵢ, with tax."""
    factor = 1 + RATE
    # BEGIN SOLUTION
    return factor * (prices @ counts)
    # END SOLUTION


class Till:
    def __init__(self):
        self.bills = []

    def ring(self, prices, counts):
        """Note a bill."""
        self.bills.append(total(prices, counts))

    def mean(self):
        """Of the bills so far."""
        return sum(self.bills) / len(self.bills)


dearest = prices.max()
season = "autumn"
''',
    "public_checks.py": '''\
from pathlib import Path

import numpy as np

from autograder import assert_close, check

PRICES, COUNTS = np.array([2.0, 4.0]), np.array([3.0, 2.0])
LISTED = np.loadtxt(Path(__file__).parent / "data/prices.csv")


@check("total")
def test_bill(student):
    """Two things, with tax."""
    assert_close(student.total(PRICES, COUNTS), 17.5)


@check("discount")
def test_half(student):
    """The listed prices are halved."""
    prices = np.loadtxt("data/prices.csv")
    student.discount(prices, 0.5)
    assert_close(prices, LISTED / 2)


@check("Till.ring")
def test_one_bill(student):
    """A bill is noted."""
    till = student.Till()
    till.ring(PRICES, COUNTS)
    assert_close(till.bills, [17.5])


@check("Till.mean")
def test_two_bills(student):
    """Two bills have a mean."""
    till = student.Till()
    till.ring(PRICES, COUNTS)
    till.ring(PRICES, 3 * COUNTS)
    assert_close(till.mean(), 35)


@check("dearest")
def test_dearest(student):
    """It is right to a tenth."""
    assert_close(student.dearest, 73.22, atol=0.1)


@check("season")
def test_season(student):
    """It is the right season."""
    assert student.season.lower() == "autumn"
''',
    "hidden_checks.py": '''\
from pathlib import Path

import numpy as np

from autograder import assert_close, check


@check("total")
def test_more(student):
    """A dear thing."""
    prices = np.loadtxt(Path(__file__).parent / "hidden_data/more.csv", ndmin=1)
    assert_close(student.total(prices, np.ones(1)), 1.25 * prices[0])
''',
    "mistakes.py": """\
from shop import prices

from autograder import mistake


@mistake("total", "You leave out the tax.")
def untaxed(prices, counts):
    return prices @ counts


@mistake("Till.mean", "You give the sum of the bills.")
def summed(self):
    return sum(self.bills)


@mistake("dearest", "That is the lowest price.")
def cheapest():
    return prices.min()


@mistake("Till.ring", "You never finish.")
def endless(self, prices, counts):
    while True:
        pass
""",
}
