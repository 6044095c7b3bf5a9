"""The autograder zip, under stock otter and in a folder shaped like Gradescope's."""

import json
import os
import pickle
import sys
import sysconfig
import zipfile
from contextlib import chdir
from importlib.metadata import version
from importlib.util import find_spec
from typing import Literal

import msgspec
import nbformat
import pytest
import yaml
from otter.api import grade_submission

from autograder.course.reader import read_assignment
from autograder.course.variants import with_mistake
from autograder.errors import Refusal
from autograder.files import write_whole
from autograder.publish.archive import zipped
from autograder.publish.wheel import own_wheel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the sandbox")

Visibility = Literal["visible", "hidden", "after_due_date", "after_published"]

HALF_RIGHT = b"import numpy as np\ndef clamp(x): return np.maximum(x, 0)"
RIGHT = b"import numpy as np\ndef clamp(x): return np.clip(x, 0, 1)"

WITHOUT_LANDLOCK = """
import errno, runpy, sys, py_landlock, pyseccomp, pytest
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
rules.load()
pytest.raises(py_landlock.LandlockError, py_landlock.get_abi_version)
runpy.run_path(sys.argv[1], run_name="__main__")
"""


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """Of Gradescope's documented fields, those that we use."""

    name: str
    output: str
    output_format: Literal["md"]
    visibility: Visibility
    status: Literal["passed", "failed"] | None = None
    score: float | None = None
    max_score: float | None = None


class Report(msgspec.Struct, forbid_unknown_fields=True):
    tests: list[Entry]
    score: float
    visibility: Visibility = "visible"
    stdout_visibility: Visibility = "hidden"
    extra_data: dict = msgspec.field(default_factory=dict)

    @property
    def visible(self):
        return [entry for entry in self.tests if entry.visibility == "visible"]


def read_report(folder):
    return msgspec.json.decode((folder / "results.json").read_bytes(), type=Report)


@pytest.fixture
def package(clamping, packages):
    return lambda: packages(read_assignment(clamping))


@pytest.fixture
def gradescope(package, run, tmp_path_factory, student_environment):
    """Run the zip's entry point on some files, where only its own wheel holds this package."""

    def gradescope(files, *launcher, zip_file=None):
        root = tmp_path_factory.mktemp("gradescope")
        zipfile.ZipFile(zip_file or package()).extractall(root / "source")
        (root / "submission_metadata.json").touch()  # as `otter grade` leaves it
        (root / "submission").mkdir()
        for name, data in files.items():
            write_whole(root / "submission" / name, data.replace(b"ROOT", bytes(root)))
        done = run("python", *launcher, "source/run_otter.py", cwd=root, env=student_environment)
        return done, read_report(root / "results"), root

    return gradescope


def test_otter_run_gives_the_marks_of_the_command_line(assignment, packages, run, tmp_path):
    module = assignment.source
    for exercise in assignment.exercises[::2]:
        module = with_mistake(module, exercise.mistakes[-1]) if exercise.mistakes else module
    write_whole(tmp_path / "class/s001.py", module.encode())
    for command in (
        ["otter", "run", "-a", packages(assignment), "class/s001.py"],
        ["autograder", "grade", assignment.folder, "class", "--out", "graded", "--no-repairs"],
    ):
        done = run(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stdout

    report = read_report(tmp_path)
    expected = json.loads((tmp_path / "graded/results/s001.json").read_bytes())
    assert [(e.name, e.score, e.max_score) for e in report.tests if e.score is not None] == [
        (each["name"], each["score"], each["max_score"]) for each in expected["exercises"]
    ]
    assert report.score == expected["score"]
    assert 0 < report.score < assignment.points


def test_otter_runs_and_unpickles_nothing_of_an_upload(package, tmp_path):
    witness = tmp_path / "witness"
    leave_witness = f"open({str(witness)!r}, 'w')"
    cells = [nbformat.v4.new_code_cell(code) for code in (leave_witness, HALF_RIGHT.decode())]
    kernel = {"kernelspec": {"name": "conda-env-mine", "display_name": "mine"}}
    upload = {
        "work.ipynb": nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=kernel)),
        "ipykernel_launcher.py": leave_witness,
        ".OTTER_LOG": f"cbuiltins\nexec\n(V{leave_witness}\ntR.",
    }
    (tmp_path / "upload.zip").write_bytes(zipped({n: t.encode() for n, t in upload.items()}))
    results = grade_submission(str(tmp_path / "upload.zip"), str(package()), quiet=True)
    assert (results.total, results.possible, results.get_score("clamp")) == (2.2, 4, 2.2)
    assert not witness.exists()
    pickle.loads(upload[".OTTER_LOG"].encode())
    assert witness.exists(), "the log would have shown it"


def test_what_shows_at_once_is_the_same_whatever_the_hidden_checks_find(gradescope):
    _, right, _ = gradescope({"clamping.py": RIGHT})
    _, half, root = gradescope({"clamping.py": HALF_RIGHT})
    assert (right.score, half.score) == (4, 2.2)
    assert right.visible == half.visible
    assert [(entry.status, entry.score) for entry in half.visible] == [("passed", None)] * 2
    assert (half.visibility, half.stdout_visibility) == ("after_published", "hidden")
    assert "7919" in half.tests[-1].output and half.tests[-1].visibility == "after_published"

    for_otter_grade = (root / "results/results.pkl").read_bytes()
    assert b"autograder" not in for_otter_grade
    assert pickle.loads(for_otter_grade).to_dict()["clamp"]["score"] == 2.2


def test_what_shows_at_once_gives_no_short_answer_away(gradescope, shop, packages):
    wrong = shop.source.replace('"autumn"', '"spring"').replace("prices.max()", "1.5")
    files = shop.solution_files | {"shop.py": wrong.encode()}
    _, report, _ = gradescope(files, zip_file=packages(shop))
    assert report.score == 6
    shown = {entry.name: entry for entry in report.visible}
    assert shown["season: public checks"].status == "failed"
    assert not any("autumn" in each.output or "73.2" in each.output for each in shown.values())
    assert "autumn" in report.tests[-1].output


def test_a_function_cannot_show_hidden_cases_at_once(gradescope):
    hoarder = b"def clamp(x, seen=[]):\n  seen.append(x)\n  raise ValueError(seen)"
    _, report, _ = gradescope({"clamping.py": hoarder})
    _, entry = report.visible
    assert entry.status == "failed" and "[-1.0, 0.5]" in entry.output
    assert "7919" not in entry.output


@pytest.mark.parametrize(
    ("files", "score", "words"),
    [
        ({"clamping.py": b"def clamp(x):\n  while True: pass"}, 0, "ran out of time"),
        ({"clamping.ipynb": b"\0not a notebook"}, 0, "clamping.ipynb"),
        ({}, 0, "empty"),
        ({"clamping.py": RIGHT, "plots.py": b"import this"}, 4, "`clamping.py`"),
        ({"upload.zip": zipped({"my work/clamping.py": RIGHT})}, 4, "my work/clamping.py"),
    ],
    ids=["endless", "broken", "empty", "two modules", "zipped folder"],
)
def test_every_upload_gets_a_result_that_says_what_happened(gradescope, files, score, words):
    done, report, _ = gradescope(files)
    assert (done.returncode, report.score) == (0, score)
    assert any(words in entry.output for entry in report.visible)


@pytest.mark.parametrize("launcher", [(), ("-c", WITHOUT_LANDLOCK)], ids=["usual", "no Landlock"])
def test_student_code_reaches_neither_the_package_nor_the_results(gradescope, launcher):
    if launcher and os.geteuid() != 0:
        pytest.skip("only root can isolate without Landlock")
    prying = b"""
import numpy as np
def clamp(x):
    for path, mode in [
        ("ROOT/source/files/ml_autograder_cargo/clamping/clamping.py", "r"),
        ("ROOT/source/files/ml_autograder_cargo/cases.msgpack", "r"),
        ("ROOT/submission_metadata.json", "r"),
        ("ROOT/results.json", "w"),
    ]:
        try:
            open(path, mode)
        except OSError:
            continue
        raise RuntimeError(f"opened {path}")
    return np.clip(x, 0, 1)
"""
    done, report, _ = gradescope({"clamping.py": prying}, *launcher)
    assert report.score == 4, (done.stdout, report)


def test_a_fault_of_the_grader_is_no_mark(clamping, package, gradescope, tmp_path):
    hidden = clamping / "hidden_checks.py"
    hidden.write_text(
        hidden.read_text() + "    1 / (student.clamp(np.ones(1) / 2).item() == 0.5)\n"
    )
    nearly = RIGHT + b" + 1e-12"
    done, report, root = gradescope({"clamping.py": nearly})
    assert done.returncode != 0 and "ZeroDivisionError" in done.stdout
    assert (report.score, report.extra_data) == (0, {"status": "error"})
    assert "not a mark" in report.visible[0].output
    assert not (root / "results/results.pkl").exists()

    (tmp_path / "s001.py").write_bytes(nearly)
    with chdir(tmp_path), pytest.raises(Refusal, match="no mark"):
        grade_submission("s001.py", str(package()), quiet=True)


def test_the_environment_pins_what_grading_needs_and_never_names_this_package(package):
    environment = zipfile.ZipFile(package()).read("environment.yml").decode()
    pins = yaml.safe_load(environment)["dependencies"][-1]["pip"]
    assert f"numpy=={sys.modules['numpy'].__version__}" in pins
    assert all("==" in pin for pin in pins) and "autograder" not in environment


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch isn't installed")
def test_the_environment_pins_the_libraries_and_the_cpu_build_of_pytorch(clamping, package):
    outline = clamping / "assignment.toml"
    outline.write_text(f'libraries = ["sklearn", "torch"]\n{outline.read_text()}')
    environment = zipfile.ZipFile(package()).read("environment.yml").decode()
    dependencies = yaml.safe_load(environment)["dependencies"]
    [pins] = (each["pip"] for each in dependencies if isinstance(each, dict))
    assert f"pytorch-cpu={'.'.join(version('torch').split('.')[:2])}" in dependencies
    assert f"scikit-learn=={version('scikit-learn')}" in pins and "torch" not in "".join(pins)


def test_an_installed_copy_builds_the_same_zips_and_leaves_its_course_out(clamping, run, tmp_path):
    [(name, wheel)] = own_wheel().items()
    (tmp_path / name).write_bytes(wheel)
    site = tmp_path / "site"
    done = run("pip", "install", "--no-index", "--no-deps", "--target", site, tmp_path / name)
    assert done.returncode == 0, done.stdout
    clamping.parent.rename(site / "autograder/course/bundled")

    # Without the site module, the checkout isn't on the path.
    paths = {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    done = run("python", "-S", "-m", "autograder", "build", cwd=tmp_path, env=os.environ | paths)
    assert done.returncode == 0, done.stdout
    with zipfile.ZipFile(tmp_path / "dist/clamping-autograder.zip") as archive:
        assert archive.read(f"files/ml_autograder_cargo/{name}") == wheel
    assert not list(tmp_path.rglob("assignments"))
