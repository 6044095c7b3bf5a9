"""The staff's page of a term: who is falling behind, and everyone's marks."""

from collections.abc import Iterator
from statistics import mean

from autograder.gradebook.term import Record, Term
from autograder.reports.blocks import counted
from autograder.reports.pages import render

LOW_SHARE = 0.5
SHARP_FALL = 0.3
"""Of the points, from the mean of a student's earlier marks to their latest."""
OFTEN_LATE = 3


def term_page(term: Term) -> str:
    concerns = [(record, found) for record in term.records if (found := [*_concerns(record, term)])]
    concerns.sort(key=lambda pair: (-len(pair[1]), mean(_shares(pair[0], term) or [0])))
    return render("term.html", term=term, concerns=concerns)


def _shares(record: Record, term: Term) -> list[float]:
    """Of the points, in order. Missing work is 0, and other marks that wait are left out."""
    marks = ((record.marks[part.name], part.points) for part in term.parts if part.weight)
    return [
        (mark.final or 0) / points
        for mark, points in marks
        if mark.final is not None or not (mark.handed_in or mark.excused)
    ]


def _concerns(record: Record, term: Term) -> Iterator[str]:
    marks, shares = record.marks, _shares(record, term)
    graded = (part.name for part in term.parts if part.weight)
    absent = [n for n in graded if not (marks[n].handed_in or marks[n].excused or marks[n].final)]
    if absent:
        yield f"Handed in nothing for {', '.join(absent)}."
    if shares and mean(shares) < LOW_SHARE:
        yield f"Has {mean(shares):.0%} on average."
    if len(shares) > 1 and shares[-1] and mean(shares[:-1]) - shares[-1] >= SHARP_FALL:
        yield f"Fell from {mean(shares[:-1]):.0%} to {shares[-1]:.0%}."
    if (late := sum(mark.days_late != 0 for mark in marks.values())) >= OFTEN_LATE:
        yield f"Was late {counted(late, 'time')}."
