"""Auto-grading for machine-learning courses. These are the names that a course author imports."""

from autograder.course.checking import assert_close, check
from autograder.course.declaring import Plot, Series, mistake, picture

__all__ = ["Plot", "Series", "assert_close", "check", "mistake", "picture"]
