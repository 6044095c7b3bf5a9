from datetime import UTC, datetime

import pytest

from autograder.errors import Refusal
from tests.intake import downloads
from tests.intake.downloads import MODULE, SYSTEMS, WORK, read, save, zipped

FIRST = {
    "canvas": ("4001", "s001student", {"canvas": "4001"}),
    "moodle": ("501", "Student s001", {"moodle": "501"}),
    "brightspace": ("7001", "Student s001", {"brightspace": "7001"}),
    "blackboard": ("s001", "Student s001", {"username": "s001"}),
    "gradescope": ("s001@example.edu", "Student s001", {"sid": "0101"}),
    "folder": ("s001", "", {}),
}
PACKINGS = {
    "zip": ("class.zip", lambda files: files),
    "unzipped": ("class", lambda files: files),
    "wrapped": ("class", lambda files: {f"a/b/{name}": data for name, data in files.items()}),
    "zip in a zip": ("class.zip", lambda files: {"inner.zip": zipped(files)}),
    "zipped again on a Mac": (
        "class.zip",
        lambda files: (
            {f"a/{name}": data for name, data in files.items()}
            | {f"__MACOSX/a/._{name}": "" for name in files}
            | {"a/.DS_Store": ""}
        ),
    ),
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_is_recognised_however_it_was_packed(tmp_path, system, packing):
    name, pack = PACKINGS[packing]
    download, found = read(save(tmp_path / name, pack(system({1: WORK, 2: WORK + "# 2"}))))
    student, name, ids = FIRST[system.__name__]
    assert (download.system, len(download)) == (system.__name__, 2)
    assert found[student].name == name
    assert found[student].ids.items() >= ids.items()
    assert list(found[student].files.values()) == [WORK.encode()]
    assert download.ignored == (("index.html",) if system is downloads.brightspace else ())


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_student_is_the_same_in_a_class_of_one(tmp_path, system):
    _, alone = read(save(tmp_path / "early.zip", system({1: WORK})))
    _, later = read(save(tmp_path / "late.zip", system({1: WORK, 2: WORK})))
    assert all(later[s] == alone[s] for s in alone)
    assert len(alone) == 1


@pytest.mark.parametrize("system", [downloads.brightspace, downloads.blackboard])
def test_a_time_without_a_zone_stays_so(tmp_path, system):
    [found] = read(save(tmp_path / "class.zip", system({1: WORK})))[1].values()
    assert found.submitted_at == datetime(2027, 3, 1, 21, 5)


@pytest.mark.parametrize("system", [downloads.canvas, downloads.moodle, downloads.folder])
def test_no_time_is_taken_from_a_files_date(tmp_path, system):
    _, found = read(save(tmp_path / "class.zip", system({1: WORK})))
    assert [each.submitted_at for each in found.values()] == [None]


def test_canvas_marks_and_namesakes(tmp_path):
    files = {
        "学生_LATE_11_91_linear_regression-2.py": WORK,
        "学生_LATE_11_92_helpers-1.py": "",
        "学生_12_93_work_2027_3_final.ipynb": "{}",
        "s003_student_13_text.html": "<p>",
        "LATE_anon_Ab3dE_94_work.py": WORK,
        "s005.py": WORK,
        "notes.pdf": "",
    }
    download, found = read(save(tmp_path / "submissions.zip", files))
    assert {s: (list(each.files), each.late) for s, each in found.items()} == {
        "11": (["helpers.py", MODULE], True),
        "12": (["work_2027_3_final.ipynb"], False),
        "13": ([], False),
        "anon_Ab3dE": (["work.py"], True),
        "s005": (["s005.py"], None),
    }
    assert "`text.html`" in found["13"].problem
    assert download.ignored == ("notes.pdf",)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("team_1_1001_50001_a.py", "a.py"),
        ("team_12_345_LATE_1001_50001_2_3_a.py", "2_3_a.py"),
        ("project_2_team_101_1001_50001_week_2_3.py", "week_2_3.py"),
        ("class_2027_1001_50001_a.py", "a.py"),
        ("s001student_1001_50001_20270301_a.py", "20270301_a.py"),
        ("s001student_1001_50001_helpers-0b5c1f0e-7a3d-4c21-9e55-123456789012.py", "helpers.py"),
        ("s001student_1001_50001_helpers-2-0b5c1f0e-7a3d-4c21-9e55-12345678901f.py", "helpers.py"),
    ],
)
def test_canvas_tells_its_own_numbers_from_those_in_names(tmp_path, name, file):
    _, found = read(save(tmp_path / "class.zip", {name: WORK}))
    assert {student: list(each.files) for student, each in found.items()} == {"1001": [file]}


@pytest.mark.parametrize(
    "time", ["Mar {}, 2027 905 PM", "Mar {}, 2027 9_05 PM", "2027-03-0{} 2105"]
)
def test_brightspace_with_underscores_keeps_a_students_attempts_together(tmp_path, time):
    files = {f"7001-88 - 0101_van s001_{time.format(day)}_day_{day}.py": WORK for day in (1, 2)}
    download, found = read(save(tmp_path / "class.zip", files))
    assert (download.system, list(found), len(list(download))) == ("brightspace", ["7001"], 2)
    last = found["7001"]
    assert (last.name, last.ids["id"], list(last.files)) == ("van s001", "0101", ["day_2.py"])
    assert last.submitted_at == datetime(2027, 3, 2, 21, 5)


@pytest.mark.parametrize("pattern", ["s00{}_2027_3_work.py", "hw_1_{}_work.py"])
def test_plain_names_with_numbers_are_not_canvas(tmp_path, pattern):
    download, _ = read(save(tmp_path / "class", {pattern.format(n): WORK for n in (1, 2, 3)}))
    assert (download.system, len(download)) == ("folder", 3)


def test_moodle_in_old_and_flat_layouts(tmp_path):
    files = {
        "Студент_1_assignsubmission_file_/src/a.py": WORK,
        "Студент_1_assignsubmission_onlinetext_/onlinetext.html": "",
        "Студент_2_assignsubmission_file_my_work.py": WORK,
    }
    _, found = read(save(tmp_path / "class.zip", files))
    assert {s: list(each.files) for s, each in found.items()} == {
        "1": ["src/a.py"],
        "2": ["my_work.py"],
    }


@pytest.mark.parametrize(
    ("spelling", "hour"),
    [
        ("Mar 9, 2027 1205 AM", 0),
        ("Mar 9, 2027 1205 PM", 12),
        ("March 9, 2027 105\u202fPM", 13),
        ("09 March, 2027 1_05 PM", 13),
        ("9 maart 2027 1305", 13),
        ("9 mars 2027 13 h 05", 13),
        ("9. März 2027 1305", 13),
    ],
)
@pytest.mark.parametrize("joint", [" - ", "/"])
def test_brightspace_dates(tmp_path, spelling, hour, joint):
    files = {f"1-8 - Student s001-b - {spelling}{joint}a - 2027 b.py": WORK}
    _, found = read(save(tmp_path / "class.zip", files))
    assert found["1"].submitted_at == datetime(2027, 3, 9, hour, 5)
    assert (found["1"].name, list(found["1"].files)) == ("Student s001-b", ["a - 2027 b.py"])


def attempts(tmp_path, files):
    named = {f"1-8 - Student s001 - {name}": content for name, content in files.items()}
    return read(save(tmp_path / "class.zip", named))[1]["1"]


def test_the_last_attempt_counts(tmp_path):
    last = attempts(tmp_path, {"Apr 1, 2027 900 AM/b.py": "", "Mar 9, 2027 900 PM/a.py": ""})
    assert (list(last.files), last.doubts) == (["b.py"], ())


def test_a_last_attempt_without_code_is_flagged(tmp_path):
    last = attempts(tmp_path, {"Apr 1, 2027 900 AM/b.pdf": "", "Mar 9, 2027 900 PM/a.py": ""})
    assert list(last.files) == ["a.py"]
    assert "`b.pdf`" in last.doubts[0]


def test_attempts_in_an_unknown_order_are_flagged(tmp_path):
    last = attempts(tmp_path, {"01-04-2027 0900/b.py": "", "09-03-2027 2100/a.py": ""})
    assert len(last.files) == 2
    assert "which is the last" in last.doubts[0]


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard_titles_and_usernames_with_underscores(tmp_path, receipts):
    files = {}
    for user, day in [("s_001", 1), ("s_001", 2), ("t002", 1)]:
        attempt = f"Lab_2_{user}_attempt_2027-03-0{day}-10-00-00"
        files[f"{attempt}_day_{day}.py"] = WORK
        files |= {f"{attempt}.txt": f"Name: Student (x) ({user})\n"} if receipts else {}
    _, found = read(save(tmp_path / "class.zip", files))
    assert {s: list(each.files) for s, each in found.items()} == {
        "s_001": ["day_2.py"],
        "t002": ["day_1.py"],
    }


def test_gradescope_gives_each_member_of_a_group_the_work(tmp_path):
    metadata = """\
submission_1:
  :submitters:
  - {':name': !binary 5a2m55SfIHMwMDE=, ':sid': 007, ':email': S001@example.edu}
  - {':name': Student s002, ':sid': null, ':email': s002@example.edu}
  :created_at: 2027-03-01 12:00:00.123456000 -08:00
submission_2:
  :submitters:
  - :email: s003@example.edu
"""
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": WORK}
    first, second, third = read(save(tmp_path / "class.zip", files))[1].values()
    assert (first.name, first.ids["sid"]) == ("学生 s001", "007")
    assert first.submitted_at == datetime(2027, 3, 1, 20, 0, 0, 123456, tzinfo=UTC)
    assert first.files == second.files == {"a.py": WORK.encode()}
    assert third.problem == "The submission is empty."


@pytest.mark.parametrize("metadata", ["", "a: [", "- 1", "a: b", "[" * 100_000], ids=len)
def test_damaged_gradescope_metadata_is_refused(tmp_path, metadata):
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": WORK}
    with pytest.raises(Refusal, match="from Gradescope again"):
        read(save(tmp_path / "class.zip", files))
