import pytest

from autograder.exports.export import export_grades
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import AttemptChoice, Excusal, Override, WrittenMark
from tests.gradebook.spread import ANSWERED, RIGHT, SUMS, blackboard
from tests.intake.downloads import save

ROSTER = (
    "username,name,group\ns001,Student s001,Team 1\ns002,Student s002,team 1\ns003,Student s003,\n"
)


def by_name(week):
    return {each.details.name[-4:]: each.final for each in week.standings().values()}


@pytest.mark.parametrize(
    "files",
    [
        {"s002.py": SUMS},
        {"Team_1.py": SUMS},
        {"s001.py": SUMS, "s002.py": SUMS},
        {"s001/notes.pdf": "", "s002.py": SUMS},
        {"team_1_1001_50001_a.py": SUMS},
        {"Team 1_77_assignsubmission_file/a.py": SUMS},
        {"12-88 - Team 1 - Student s002 - Mar 1, 2027 905 PM - a.py": SUMS},
        blackboard({"s002 03-01 10:00": SUMS}),
    ],
    ids=lambda files: next(iter(files))[:12],
)
def test_every_member_gets_the_mark_on_any_system(week, files):
    assert week.grade(files, roster=ROSTER).strangers == []
    assert by_name(week) == {"s001": 3, "s002": 3, "s003": None}
    with Gradebook(week.out) as book:
        done = export_grades(book, week.course / "given.csv")
    assert [row[-1] for row in done.grades.table.rows] == ["3", "3", ""]


def test_decisions_hold_for_the_team_but_an_excusal_for_one(week):
    week.grade({"s001.py": ANSWERED}, roster=ROSTER)
    week.decide(WrittenMark("s002", "why", "They cancel.", ("cancel",)))
    week.decide(Override("s001", "average", 0, "Copied."))
    week.decide(Override("s002", "average", 1, "Half copied."))
    assert by_name(week) == {"s001": 5, "s002": 5, "s003": None}
    week.decide(Excusal("s001"))
    assert by_name(week) == {"s001": None, "s002": 5, "s003": None}


def test_a_person_chooses_between_members_different_work(week):
    run = week.grade({"s001.py": SUMS, "s002.py": RIGHT}, roster=ROSTER)
    assert "different work" in run.summary.troubles["Student s001 (s001)"]
    week.decide(AttemptChoice("s001", week["s001"].attempts[1].work))
    assert by_name(week) == {"s001": 5, "s002": 5, "s003": None}


def test_the_course_says_which_assignments_are_group_work(week):
    settings = 'roster = "class.csv"\ngroup_work = ["project"]'
    save(week.course, {"course.toml": settings, "class.csv": ROSTER})
    week.grade({"s001.py": SUMS})
    assert by_name(week) == {"s001": 3, "s002": None, "s003": None}


@pytest.mark.parametrize("file", ["s001.py", "Team 1.py"])
def test_any_members_time_is_the_teams(week, file):
    week.grade({file: RIGHT}, roster=ROSTER)
    week.grade(roster="username,submitted at\ns002,2027-03-02 10:00\n")
    assert by_name(week) == {"s001": 4.5, "s002": 4.5, "s003": None}
