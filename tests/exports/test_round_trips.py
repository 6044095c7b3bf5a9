"""From each system's download to the files that it takes back, through the command line.

Student 1 earns 30 of 33 and student 2 earns 28. Student 3 sent a PDF, student 4 sent nothing,
student 5 is excused, and student 6 isn't on the sheets, whose columns are out of 66.
"""

import csv
import io
import re
import shutil
from functools import cache
from unittest.mock import patch
from zipfile import ZipFile

import pytest

from autograder.cli import app
from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import Excusal
from autograder.runs.pool import record_in_parallel
from tests.exports.lms_sheets import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from tests.intake import downloads
from tests.writing import rewritten


def run(*words):
    app([str(word) for word in words], result_action="return_value")


def rows_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def resaved(sheet, delimiter):
    text = io.StringIO()
    rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows_of(sheet)]
    csv.writer(text, delimiter=delimiter).writerows([["Grades", "spring"], [], *rows, []])
    return text.getvalue()


@pytest.fixture(scope="module")
def graded(tmp_path_factory, linear):
    cases = record_in_parallel(linear)  # once, since it is most of a first run

    @cache
    def graded(system):
        works = dict.fromkeys((1, 5, 6), linear.source)
        works |= {2: rewritten(linear, add_bias="return X"), 3: b"%PDF\0"}
        folder = tmp_path_factory.mktemp(system)
        download = downloads.save(folder / "class.zip", getattr(downloads, system)(works))
        with patch("autograder.runs.pipeline.record_in_parallel", return_value=cases):
            run(
                "grade",
                "linear_regression",
                download,
                "--out",
                folder / "out",
                "--jobs",
                1,
                "--no-repairs",
            )
        with Gradebook(folder / "out") as book:
            book.log.decide(Excusal(book.students()[3]), "staff")
        return folder / "out"

    return graded


@pytest.fixture
def export(graded, tmp_path, capsys):
    """Gives the rows of the written sheet, and what the command said."""

    def export(system, sheet=None, *options, encoding="utf-8"):
        out = shutil.copytree(graded(system), tmp_path / "out", dirs_exist_ok=True)
        if sheet:
            (tmp_path / "sheet.csv").write_bytes(sheet.encode(encoding))
            options = ("--sheet", tmp_path / "sheet.csv", *options)
        capsys.readouterr()
        run("export", out, *options)
        [written] = (out / "export").glob("*.csv")
        return rows_of(written.read_bytes().decode("utf-8-sig")), capsys.readouterr().out

    return export


def listed(said, title):
    return re.search(rf"^{title}.*\n((?:  .*\n)+)", said, re.MULTILINE)[1]


def with_grades(rows, column, first, grades):
    for row, grade in zip(rows[first:], grades, strict=False):
        row[column] = row[column] if grade is None else grade
    return rows


@pytest.mark.parametrize(
    ("system", "sheet", "column", "first", "excused"),
    [
        ("canvas", CANVAS, 6, 3, "EX"),
        ("moodle", MOODLE, 4, 1, None),
        ("brightspace", BRIGHTSPACE, 5, 1, None),
        ("blackboard", BLACKBOARD, 7, 1, None),
        ("gradescope", CANVAS, 6, 3, "EX"),
        ("folder", BRIGHTSPACE, 5, 1, None),
    ],
    ids=lambda value: str(value)[:11],
)
def test_only_the_grades_of_a_systems_sheet_change(export, system, sheet, column, first, excused):
    is_tabbed = sheet is BLACKBOARD
    rows, said = export(system, sheet, encoding="utf-16" if is_tabbed else "utf-8")
    before = rows_of(sheet, "\t" if is_tabbed else ",")
    assert rows == with_grades(before, column, first, ["60", "56", None, None, excused])
    assert "scaled from 33 to the column's 66" in said
    assert "s003" in listed(said, "No mark yet")
    assert re.findall(r"\(\w+\)", listed(said, "Rows with no")) in (
        ["(4004)"],
        ["(504)"],
        ["(s004)"],
    )
    assert "s006" in listed(said, "Submissions that match no row")
    assert excused or "s005" in listed(said, "Excused")


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("canvas", "s002student_4002_9002_feedback.html"),
        ("moodle", "Student s002_502_assignsubmission_file_/feedback.html"),
        ("brightspace", "7002-88 - Student s002 - Mar 1, 2027 905 PM - feedback.html"),
        ("blackboard", "s002.html"),
    ],
)
def test_feedback_is_named_as_the_system_takes_it(export, tmp_path, system, name):
    export(system, {"moodle": MOODLE, "brightspace": BRIGHTSPACE}.get(system))
    with ZipFile(tmp_path / "out/export/feedback.zip") as archive:
        page = archive.read(name).decode()
        assert "s002" in page and "s001" not in page
        assert not any("s003" in each for each in archive.namelist())


def test_canvas_and_blackboard_need_no_sheet(export, tmp_path):
    assert export("canvas")[0] == [
        ["Student", "ID", "Section", "Linear regression"],
        ["Points Possible", "", "", "33"],
        ["s001student", "4001", "", "30"],
        ["s002student", "4002", "", "28"],
        ["s005student", "4005", "", "EX"],
        ["s006student", "4006", "", "30"],
    ]
    shutil.rmtree(tmp_path / "out")
    rows, said = export("blackboard")
    assert rows[1:] == [["s001", "30"], ["s002", "28"], ["s006", "30"]]
    assert "s005" in listed(said, "Excused")


def test_gradescope_gets_a_plain_list(export):
    rows, _ = export("gradescope")
    assert rows[1] == [
        "s001@example.edu",
        "Student s001",
        "0101",
        "s001@example.edu",
        "30",
        "33",
        "",
    ]
    assert [row[4] for row in rows[2:]] == ["28", "", "", "30"]


@pytest.mark.parametrize(
    ("system", "sheet", "options", "cause"),
    [
        ("moodle", None, (), "Download grading worksheet"),
        ("brightspace", None, (), "--sheet FILE"),
        ("moodle", MOODLE.replace("Participant 5", "Participant 6"), (), "No row"),
        ("moodle", MOODLE.replace("Maximum grade", "Scale"), (), "no column that takes points"),
        ("canvas", CANVAS.replace("regression", "regression quiz"), (), "--column"),
        ("canvas", CANVAS.replace("regression (8)", "regression"), (), "--column"),
        ("canvas", CANVAS, ("--column", "Exam"), r"Quiz \(7\)"),
        ("canvas", CANVAS.replace("66.00", '"1,000"'), (), "two ways"),
        ("canvas", re.sub(".*Points Possible.*", "", CANVAS), (), "Points Possible"),
        ("blackboard", BLACKBOARD.replace("66 Score", "66 Letter"), (), "primary display"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_is_unclear_is_refused(export, tmp_path, system, sheet, options, cause):
    with pytest.raises(Refusal, match=cause):
        export(system, sheet, *options)
    assert not (tmp_path / "out/export").exists()


def test_grades_in_the_sheet_stay_unless_told_otherwise(export):
    rows, said = export("canvas", CANVAS, "--column", "quiz")
    assert rows == rows_of(CANVAS)
    assert "-1.50 stays, ours is 4.55" in listed(said, "Cells that hold")
    rows, _ = export("canvas", CANVAS, "--column", "quiz", "--overwrite")
    assert [row[5] for row in rows[3:8]] == ["4.55", "4.24", "-1.50", "-1.50", "EX"]


def test_a_translated_and_resaved_worksheet(export):
    header = (
        "Tunniste,Koko nimi,Posti,Tila,Arvosana,Enintään,Muutettavissa,Palautettu,Arvioitu,Palaute"
    )
    sheet = header + MOODLE[MOODLE.index("\n") :].replace("Participant ", "Osallistuja")
    rows, _ = export("moodle", resaved(sheet + "Total", ";"), encoding="cp1252")
    assert [row[4] for row in rows] == ["Arvosana", "60", "56", "", "", "", ""]


def test_decimal_commas_are_followed(export):
    rows, _ = export("brightspace", resaved(BRIGHTSPACE.replace(":66", ":10"), ";"))
    assert [row[5] for row in rows[1:3]] == ["9,09", "8,48"]


def test_namesakes_get_no_grade(export):
    rows, said = export("brightspace", BRIGHTSPACE.replace("s004,Student", "s001,Student"))
    assert [row[5] for row in rows[1:]] == ["", "56", "", "", ""]
    assert "s001" in listed(said, "Submissions that could be in several rows")


def test_a_moodle_folder_with_another_persons_number_reaches_nobody(export, tmp_path):
    rows, _ = export("moodle", MOODLE.replace("Student s001", "学生 t001"))
    assert rows[1][4] == ""
    with ZipFile(tmp_path / "out/export/feedback.zip") as archive:
        assert [name[:16] for name in archive.namelist()] == ["Student s002_502"]


def test_a_list_of_the_staffs_own_gains_a_column_and_names_stay_text(export):
    rows, _ = export("folder", "id,name,phone\ns001,=1+1,+32\ns002,-,-\n")
    assert rows == [
        ["id", "name", "phone", "Linear regression"],
        ["s001", "'=1+1", "+32", "30"],
        ["s002", "-", "-", "28"],
    ]
