"""The demo's due date, and a roster that says when each generated student handed in."""

import dataclasses
from datetime import datetime, timedelta

from msgspec.structs import replace

from autograder.course.assignment import Assignment
from autograder.course.outline import LatePolicy

DUE = datetime(2026, 3, 2, 23, 59)
HOURS_LATE = {3: 9, 12: 30, 17: 2, 26: 60}
"""By the student's number."""


def with_due_date(assignment: Assignment) -> Assignment:
    late = LatePolicy(percent_per_day=10)
    outline = replace(assignment.outline, due=DUE, timezone="UTC", late=late)
    return dataclasses.replace(assignment, outline=outline)


def roster_of(students: list[str]) -> bytes:
    rows = ["student,name,submitted at"]
    for number, student in enumerate(students, 1):
        moment = DUE + timedelta(hours=HOURS_LATE.get(number, -1.7 * number))
        rows.append(f"{student},Generated student {number},{moment:%Y-%m-%d %H:%M}")
    return "".join(f"{row}\n" for row in rows).encode()
