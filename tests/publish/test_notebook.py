"""The notebook in a real kernel, where this package can't be imported."""

import json
import subprocess
import sys
import threading
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.course.reader import read_assignment
from autograder.files import write_whole
from autograder.publish.archive import files_under, zipped
from autograder.publish.handout import handout_files
from tests.publish.solving import solved_notebook
from tests.writing import lost


@pytest.fixture
def without_otter(student_environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("without-otter")
    (folder / "sitecustomize.py").write_text("import sys\nsys.modules['otter'] = None")
    (folder / "autograder.py").write_text("raise ImportError('students have no autograder')")
    return student_environment | {"PYTHONPATH": str(folder)}


@pytest.fixture
def set_up(student_environment):
    """Run a handout's first cell in a folder, and then some more code."""

    def set_up(files, folder, code="", **variables):
        [notebook] = (data for name, data in files.items() if name.endswith(".ipynb"))
        cells = nbformat.reads(notebook.decode(), 4).cells
        cell = next(cell.source for cell in cells if cell.cell_type == "code")
        options = {"cwd": folder, "env": student_environment | variables, "text": True}
        done = subprocess.run(
            sys.executable, input=f"{cell}\n{code}", capture_output=True, **options
        )
        return done.stdout + done.stderr

    return set_up


def shown(notebook, start):
    cells = (cell for cell in notebook.cells if cell.source.startswith(start))
    outputs = (output for cell in cells for output in cell.outputs)
    return "".join(each.get("text") or each["data"].get("text/plain", "") for each in outputs)


def test_the_notebook_runs_alone_without_otter_and_earns_full_marks(
    assignment, handouts, without_otter, grade, tmp_path
):
    notebook = solved_notebook(assignment, handouts(assignment))
    NotebookClient(notebook).execute(cwd=tmp_path, env=without_otter)
    assert shown(notebook, "grader.check(").count("All test cases passed!") == len(assignment.names)
    assert shown(notebook, "grader.check_all").count("  passed") == len(assignment.names)
    assert "Warning" not in shown(notebook, "grader") and "hand it in" in shown(notebook, "grader")
    assert any("image/png" in json.dumps(cell.get("outputs")) for cell in notebook.cells)

    files = {**files_under(tmp_path), "mine.ipynb": nbformat.writes(notebook)}
    result = grade(files, assignment.name)
    assert (result.status, lost(result)) == ("graded", {})
    assert not any("_set_up" in each.code for each in result.skipped)


def test_in_its_handout_the_notebook_exports_what_otter_grades(
    shop, handouts, hand_out, student_environment, packages, run, tmp_path
):
    folder, notebook = hand_out(shop), solved_notebook(shop, handouts(shop))
    sources = [cell.source for cell in notebook.cells]
    for before, code in [
        ("grader.check_all()", "dearest = None"),
        ('grader.check("discount")', f"%%writefile sales.py\n{shop.sources['sales.py']}"),
    ]:
        notebook.cells.insert(sources.index(before), nbformat.v4.new_code_cell(code))
    nbformat.write(notebook, path := folder / "shop.ipynb")
    finished = threading.Event()

    def autosave():  # the export waits for the editor to save
        while not finished.wait(0.3):
            path.touch()

    threading.Thread(target=autosave).start()
    try:
        NotebookClient(notebook).execute(cwd=folder, env=student_environment)
    finally:
        finished.set()
    assert shown(notebook, "grader.check_all").count("  passed") == len(shop.names)
    [exported] = folder.glob("*.zip")
    assert "sales.py" in zipfile.ZipFile(exported).namelist()
    assert not (folder / "checks_shop").exists()

    if sys.platform != "linux":
        pytest.skip("only Linux has the sandbox")
    done = run("otter", "run", "-a", packages(shop), exported, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert json.loads((tmp_path / "results.json").read_bytes())["score"] == shop.points


def test_the_first_cell_replaces_no_file_and_borrows_no_other_checks(
    shop, linear, handouts, hand_out, set_up
):
    folder = hand_out(linear, sales="discount = 'mine'")
    write_whole(folder / "data/prices.csv", b"1\n")
    before = files_under(folder)
    output = set_up(
        handouts(shop), folder, "import os\nos.chdir('..')\nprint(grader.check('total'))"
    )
    assert before.items() <= files_under(folder).items() and (folder / "tax.py").exists()
    assert "prices.csv isn't this assignment's copy" in output
    assert "Nothing has the name `total` yet" in output


def test_the_first_cell_installs_a_missing_package_or_says_that_it_cannot(
    clamping, set_up, tmp_path, monkeypatch
):
    monkeypatch.setattr("autograder.publish.handout.student_packages", lambda *_: {"tiny": "tiny"})
    files, wheels, site = (
        handout_files(read_assignment(clamping)),
        tmp_path / "w",
        tmp_path / "site",
    )
    site.mkdir()
    pip = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_TARGET": str(site)}
    assert "needs tiny, which pip couldn't install" in set_up(files, tmp_path, **pip)
    wheel = {
        "tiny.py": b"print('tiny is here')",
        "tiny-1.dist-info/METADATA": b"Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "tiny-1.dist-info/RECORD": b"",
    }
    write_whole(wheels / "tiny-1-py3-none-any.whl", zipped(wheel))
    assert "tiny is here" in set_up(files, tmp_path, "import tiny", **pip, PYTHONPATH=str(site))


def test_data_that_a_notebook_cannot_carry_is_asked_for(clamping, set_up, tmp_path, monkeypatch):
    monkeypatch.setattr("autograder.publish.set_up_cell.MOST_DATA", 100)
    write_whole(clamping / "data/small.csv", b"1")
    write_whole(clamping / "data/large.bin", bytes(range(256)))
    output = set_up(handout_files(read_assignment(clamping)), tmp_path)
    assert "Too large for a notebook to carry: data/large.bin\n" in output
    assert (tmp_path / "data/small.csv").exists()
