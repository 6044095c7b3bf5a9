"""A generated class, made of an assignment's own solution, alternatives and mistakes."""

from autograder.demo.roster import with_due_date
from autograder.demo.submissions import prepare_folder

__all__ = ["prepare_folder", "with_due_date"]
