"""Find submissions that share what is rare in the class. It is evidence, and changes no mark.

Each submission is a set of `pieces`. The `index` finds the pairs that share rare ones, `ranking`
joins the pairs into circles, and `matches` shows what a pair shares and how rare that is.
"""

from autograder.reports.similarity.matches import matches_of
from autograder.reports.similarity.ranking import Circle, Pair, Ranking, rank_class

__all__ = ["Circle", "Pair", "Ranking", "matches_of", "rank_class"]
