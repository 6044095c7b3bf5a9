"""Auto-grading for machine-learning courses. These are the names that a course author imports."""

from autograder.boundary.checks import check
from autograder.course.declarations import Plot, Series, mistake, picture
from autograder.values import assert_close

__all__ = ["Plot", "Series", "assert_close", "check", "mistake", "picture"]
