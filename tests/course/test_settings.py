import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal

SHARED = 'timezone = "Asia/Tokyo"\nlate = { percent_per_day = 10 }\n'
DUE = "due = 2027-03-01T23:59:00\n"


def outline(draft, course, own):
    (draft.folder.parents[1] / "course.toml").write_text(course, encoding="utf-8")
    draft.edit("assignment.toml", "seed =", f"{own}seed =")
    return read_assignment(draft.folder).outline


@pytest.mark.parametrize(
    ("own", "offset", "percent"),
    [
        (DUE, "+0900", 10),
        (f'{DUE}timezone = "UTC"\nlate = {{ percent_per_day = 0 }}\n', "+0000", 0),
    ],
)
def test_an_assignment_has_the_courses_policy_unless_it_has_its_own(draft, own, offset, percent):
    found = outline(draft, SHARED, own)
    assert (f"{found.deadline:%z}", found.late.percent_per_day) == (offset, percent)


def test_the_courses_policy_asks_for_no_due_date(draft):
    assert outline(draft, SHARED, "").deadline is None


@pytest.mark.parametrize(
    ("course", "own", "message"),
    [
        ("", "late = { percent_per_day = 10 }\n", r"assignment.toml:2: `late` does nothing"),
        ("", DUE, r"assignment.toml:2: `due` needs a time zone"),
        ("\nslipdays = 2", "", r"course.toml:2: `slipdays` is no key here"),
        ('slip_days = "2"', "", r"course.toml:1: write `slip_days` without quotes"),
        ("slip_days = -1", "", r"course.toml:1: `slip_days`"),
        ('timezone = "Brussels"', "", r"course.toml:1: .* is no time zone"),
        ("[weights]\nspread = 1\nslip_days = 2", "", r"course.toml:3: .* above the first table"),
    ],
)
def test_a_slip_is_refused_with_its_line(draft, course, own, message):
    with pytest.raises(Refusal, match=message):
        outline(draft, course, own)
