import os
import sys

import pytest

from autograder.errors import Refusal
from autograder.intake import open_download, read_submission
from tests.intake.downloads import MODULE, WORK, read, save, zipped

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def files_by_student(path):
    return {student: sorted(each.files) for student, each in read(path)[1].items()}


@pytest.fixture(params=["class", "class.zip"])
def place(request, tmp_path):
    return tmp_path / request.param


def test_each_file_or_folder_is_a_student_named_by_its_stem(place):
    files = {"s001.py": "", "s001.ipynb": "", "s.002/a.PY": "", "s003.py.txt": "", "s004.pdf": ""}
    files |= {"s005 (1).ipynb": "", "s006.zip": zipped({"a.py": ""}), "s007.txt": WORK}
    files |= {"README.md": "", "roster.csv": ""}
    assert files_by_student(save(place, files)) == {
        "s001": ["s001.ipynb", "s001.py"],
        "s.002": ["a.PY"],
        "s003": ["s003.py.txt"],
        "s004": [],
        "s005 (1)": ["s005 (1).ipynb"],
        "s006": ["s006.zip/a.py"],
        "s007": ["s007.txt"],
    }
    assert read(place)[0].ignored == ("README.md", "roster.csv")


def test_clutter_is_left_out_and_its_sender_is_not(place):
    clutter = [".ipynb_checkpoints/a-checkpoint.ipynb", "__MACOSX/._a.py", ".git/hooks/a.py"]
    clutter += ["pyvenv.cfg", "bin/activate_this.py", "x/lib/site-packages/numpy/a.py"]
    files = {f"env/{name}": "" for name in [*clutter, MODULE]} | {"s002/.git/config": ""}
    assert files_by_student(save(place, files)) == {"env": [MODULE], "s002": []}


@pytest.mark.parametrize(
    "files",
    [
        {MODULE: WORK, "draft.py": WORK, "tests/predict.py": ""},
        {f"handout/{MODULE}": WORK, "handout/tests/predict.py": "", "handout/draft.py": WORK},
        {"linear_regression (1).ipynb": WORK, "draft.py": WORK},
        {"work.zip": zipped({MODULE: WORK, "helpers.py": ""})},
        {"work.py": WORK},
        {"work.py": WORK, "report.pdf": "", "figures/loss.png": ""},
    ],
)
def test_a_class_of_one_is_not_a_wrapping_folder(place, files):
    save(place, {f"s001/{name}": content for name, content in files.items()})
    assert list(read(place)[1]) == ["s001"]


def test_one_students_project_is_not_a_class(tmp_path):
    files = {"s001/work.py": WORK, "s001/helpers.py": "def helper(): ..."}
    assert list(read(save(tmp_path / "class", files))[1]) == ["s001"]


def test_a_wrapped_class_keeps_those_who_sent_no_code(place):
    files = {"all/s001.py": WORK, "all/s002.pdf": "", "all/s003.py": WORK}
    assert list(read(save(place, files))[1]) == ["s001", "s002", "s003"]


def test_a_stub_left_in_a_wrapped_class_hides_nobody(place):
    files = {f"all/s00{n}.py": WORK for n in range(8)} | {f"all/{MODULE}": WORK}
    assert len(read(save(place, files))[1]) == 9


def test_names_that_a_disk_could_confuse_stay_apart(tmp_path):
    names = ["s001", "S001", "\u00e9", "e\u0301", "a:b", "a?b", "CON", "s002.", "x" * 300]
    _, found = read(save(tmp_path / "class.zip", {f"{name}/a.py": name for name in names}))
    assert len({student.casefold() for student in found}) == len(names)
    assert {each.files["a.py"].decode() for each in found.values()} == set(names)


def test_a_name_is_the_same_from_a_mac(tmp_path):
    data = zipped({"sXXX01.py": WORK}).replace(b"sXXX01", "se\u030101".encode())
    (tmp_path / "class.zip").write_bytes(data)
    assert list(read(tmp_path / "class.zip")[1]) == ["s\u00e901"]


@posix
def test_links_and_pipes_are_never_read(tmp_path):
    place = save(tmp_path / "class", {"s001.py": WORK, "s004/a.py": WORK})
    (place / "s002.py").symlink_to("s001.py")
    os.mkfifo(place / "s003.py")
    (place / "s004/loop").symlink_to("..")
    _, found = read(place)
    assert "link" in found["s002"].problem
    assert "pipe" in found["s003"].problem
    assert list(found["s004"].files) == ["a.py"]
    assert "link" in found["s004"].doubts[0]


def test_files_are_read_only_when_their_turn_comes(tmp_path):
    place = save(tmp_path / "class", {"s001.py": "a", "s002.py": "a", "s003.py": "a"})
    with open_download(place) as download:
        submissions = iter(download)
        next(submissions)
        (place / "s002.py").write_text("b")
        (place / "s003.py").unlink()
        assert next(submissions).files == {"s002.py": b"b"}
        assert "can't be opened" in next(submissions).problem


def test_a_single_file_is_a_class_of_one(tmp_path):
    assert files_by_student(save(tmp_path, {"s001.py": WORK}) / "s001.py") == {"s001": ["s001.py"]}


@pytest.mark.parametrize(("name", "cause"), [("none", "doesn't exist"), ("a.zip", "not a zip")])
def test_what_is_no_download_is_refused(tmp_path, name, cause):
    (tmp_path / "a.zip").write_text("<html>Please log in")
    with pytest.raises(Refusal, match=cause):
        read(tmp_path / name)


def test_one_submission_from_a_folder_or_otters_zip(place):
    save(place, {"work.ipynb": "{}", ".OTTER_LOG": b"\x80", "__zip_filename__": "a.zip"})
    assert list(read_submission(place, "s001").files.values()) == [b"{}"]
