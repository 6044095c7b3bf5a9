"""What the desk shows. Nothing here changes the gradebook."""

from autograder.review.pages import groups, overview, questions, similar, students

PAGES = [each.pages for each in (overview, groups, students, questions, similar)]
