"""Keeps submissions, results and the staff's decisions, and works out final marks from them."""

from autograder.gradebook.book import Gradebook
from autograder.gradebook.standing import Standing

__all__ = ["Gradebook", "Standing"]
