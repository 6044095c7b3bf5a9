"""Submission → the program that its graded functions need, and a note of all that is skipped."""
