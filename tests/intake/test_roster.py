from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import Refusal
from autograder.intake.matches import match
from autograder.intake.roster import Person, read_roster
from autograder.intake.table import parse_number

CLEAN = "Name,Student ID\nÉlève s001,0101\nStudent s002,0102\n"


@pytest.fixture
def roster(tmp_path):
    def roster(content):
        path = tmp_path / "roster.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path)

    return roster


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", ",,\r,,,\r"),
        CLEAN.replace(",", " , ").replace("Student ID", "STUDENT_ID"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        'Class list, "spring" term\nName,Machine learning\n\n' + CLEAN,
        "Voornaam;Naam;Studentnummer\nÉlève;s001;0101\nStudent;s002;0102",
        CLEAN + "Student s002,0102\n",
        CLEAN.replace("0101", "0101.0") + "Total,2\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(roster, saved):
    assert roster(saved) == [
        Person("0101", "Élève s001", {"sid": "0101"}),
        Person("0102", "Student s002", {"sid": "0102"}),
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"PK\3\4", "Save it as CSV"),
        ("s001\ns002\n", "no header row"),
        ("", "no header row"),
        ("name\n", "lists no students"),
        ('name,id\n"Student s001,1\nStudent s002,2\n', "isn't valid CSV"),
        ("name,id\ns001, Student,1\n", "line 2"),
    ],
)
def test_an_unclear_roster_is_refused(roster, saved, cause):
    with pytest.raises(Refusal, match=cause):
        roster(saved)


@given(st.lists(st.sampled_from([*',;"\n\0 1', "name", "id", "Participant 1", "Section", "é"])))
def test_any_text_gives_a_roster_or_a_refusal(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("".join(pieces), encoding="utf-8")
    with suppress(Refusal):
        people = read_roster(path)
        assert len({person.student for person in people}) == len(people) > 0


@pytest.mark.parametrize(
    ("cell", "number"),
    [("8,5", 8.5), ("1.000,50", 1000.5), ("1,000.00", 1000), ("27.00000", 27), ("1,000", None)],
)
def test_numbers(cell, number):
    assert parse_number(cell) == number


@pytest.mark.parametrize(
    ("text", "submission"),
    [
        ("student\ns001", Person("S001", "", {})),
        ("student\nStudent s001", Person("s001_student", "", {})),
        ("email\ns001@example.edu", Person("s001", "", {})),
        ("sid\n101", Person("x", "", {"sid": "0101"})),
        ("OrgDefinedId\n#101", Person("101", "", {})),
        ("name\nÉlève van s001", Person("1", "vans001eleve", {"canvas": "1"})),
        ('name\n"s001, 学生"', Person("1", "学生 s001", {"brightspace": "1"})),
        ("id\n4001", Person("4001", "s001student", {"canvas": "4001"})),
    ],
)
def test_what_matches(roster, text, submission):
    assert match(roster(text), [submission]).pairs == {0: submission}


@pytest.mark.parametrize(
    ("text", "submission"),
    [
        ("sid\n4001", Person("4001", "s001", {"canvas": "4001"})),
        ("name,id\nStudent s002,4001", Person("4001", "s001student", {"canvas": "4001"})),
        ("Student,ID,Section\ns001,4002,A", Person("4001", "s001", {"canvas": "4001"})),
        ("name,username\nStudent,s002", Person("s001", "Student", {"username": "s001"})),
        ("email\ns001@example.edu", Person("x", "", {"email": "s001@example.org"})),
        ("name\nがく", Person("かく", "", {})),
    ],
)
def test_what_only_looks_alike_matches_nobody(roster, text, submission):
    people = roster(text)
    matching = match(people, [submission])
    assert (matching.pairs, matching.strangers, matching.absent) == ({}, [submission], people)


def test_namesakes_are_never_guessed(roster):
    twins = [Person(n, "Student A", {"brightspace": n}) for n in "12"]
    for text, handed_in in [("name\nStudent A\nA Student", twins[:1]), ("name\nStudent A", twins)]:
        matching = match(roster(text), handed_in)
        assert (matching.pairs, matching.absent, matching.ambiguous) == ({}, [], handed_in)


def test_an_id_column_tells_namesakes_apart(roster):
    twins = [Person(n, "Student A", {"brightspace": n}) for n in "12"]
    matching = match(roster("name,id\nStudent A,2\nStudent A,1"), twins)
    assert matching.pairs == {0: twins[1], 1: twins[0]}


def times_in(tmp_path, *cells):
    rows = "".join(f's00{n},"{cell}"\n' for n, cell in enumerate(cells))
    (tmp_path / "times.csv").write_text(f"student,Submitted at\n{rows}", encoding="utf-8")
    return [person.submitted_at for person in read_roster(tmp_path / "times.csv")]


@pytest.mark.parametrize(
    "cells",
    [
        ("2027-03-02 21:05",),
        ("2027-03-02T21:05:00",),
        ("2027/3/2 21:05",),
        ("02.03.2027 21:05",),
        ("2/3/2027 21:05", "13/3/2027 9:00"),
        ("3/2/27 9:05 PM", "3/13/27 9:00 AM"),
        ("Tuesday, 2 March 2027, 9:05 PM",),
        ("mardi 2 mars 2027, 21:05",),
    ],
)
def test_a_column_of_times_as_people_and_spreadsheets_spell_it(tmp_path, cells):
    first, *_, blank = times_in(tmp_path, *cells, "")
    assert (first, blank) == (datetime(2027, 3, 2, 21, 5), None)


def test_a_time_keeps_its_zone(tmp_path):
    expected = datetime(2027, 3, 2, 20, 5, tzinfo=UTC)
    assert times_in(tmp_path, "2027-03-02 12:05:00 -0800", "2027-03-02T20:05Z") == [expected] * 2


@pytest.mark.parametrize("cell", ["2/3/2027 21:05", "2027-03-02", "21:05", "46448.88"])
def test_a_time_that_is_unclear_is_refused(tmp_path, cell):
    with pytest.raises(Refusal, match=r"of s000 .* Write it like"):
        times_in(tmp_path, cell)
