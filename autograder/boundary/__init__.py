"""How a check talks with a student's code: the same under pytest, in a handout and in grading.

Handouts carry this package, so it needs only NumPy.
"""
