"""A generated class, made of an assignment's own solution, alternatives and mistakes."""

from autograder.demo.repairs import REPAIRED, repair_some
from autograder.demo.roster import with_due_date
from autograder.demo.submissions import prepare_folder

__all__ = ["REPAIRED", "prepare_folder", "repair_some", "with_due_date"]
