"""Pages for students and staff, made from the gradebook alone."""

from autograder.reports.pages import student_page

__all__ = ["student_page"]
