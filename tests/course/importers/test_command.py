import re
from pathlib import Path

import pytest
from nbformat import v4

from autograder.cli.import_ import import_
from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.grading.cases import record_cases
from autograder.runs.grader import Grader
from tests.course.importers.sources import code, filled, marks, prose, question, role, save

SOLVED = question("name: q1", "Set `n`.", code("n = 3  # SOLUTION"), code("n > 2", "True"))
TEST = role(code("assert n == 3"), "test", grade=True, points=1)


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([prose("# Notes"), code("n = 3")], "neither of otter nor of nbgrader"),
        ([code("n = ..."), code('grader.check("q1")')], "written by `otter assign`"),
        ([prose("```\nBEGIN QUESTION\nname: q1\n```")], "old format"),
        (question("name: q1", "Set `n`.", code("n = ..."), code("n > 2")), "no solutions"),
        ([role(code("### BEGIN SOLUTION\n### END SOLUTION"), "n", solution=True), TEST], "no solu"),
        ([role(code("# YOUR CODE HERE"), "n", solution=True), TEST], "version for students"),
        ([role(code("### BEGIN SOLUTION\nn = 3"), "n", solution=True), TEST], "cell 1: .* no `END"),
        (SOLVED[:-1], "cell 1: this question has no `# END QUESTION`"),
        ([*SOLVED[:4], *SOLVED[5:]], "cell 5: `# BEGIN TESTS` doesn't fit"),
        ([v4.new_raw_cell("# BEGIN QUESTION\nname: [q1"), *SOLVED[1:]], "cell 1: .* YAML"),
        ([role(code("import absent\nn = absent.n"), "n", solution=True), TEST], "Install it"),
    ],
)
def test_what_is_no_source_is_refused_and_nothing_is_written(tmp_path, cells, message):
    with pytest.raises(Refusal, match=message):
        import_(save(tmp_path / "a.ipynb", *cells), name="walks")
    assert not (tmp_path / "reference").exists()


def test_a_file_that_is_no_notebook_is_refused(tmp_path):
    (tmp_path / "a.ipynb").write_text('{"cells": [')
    with pytest.raises(Refusal, match="isn't a Jupyter notebook"):
        import_(tmp_path / "a.ipynb", name="walks")


def test_it_lists_what_it_left_out_points_to_the_audit_and_overwrites_nothing(tmp_path, capsys):
    notebook = save(tmp_path / "a.ipynb", code("!unzip walks.zip"), *SOLVED)
    import_(notebook, name="walks")
    printed = capsys.readouterr().out
    assert "cell 1: `!unzip walks.zip` is never run" in printed
    assert "autograder audit walks" in printed.splitlines()[-1]
    with pytest.raises(Refusal, match="already there"):
        import_(notebook, name="walks")


def test_the_guides_property_catches_what_the_imported_example_lets_through(tmp_path):
    guide = (Path(__file__).parents[3] / "docs/moving.md").read_text(encoding="utf-8")
    example, better = re.findall(r"(?s)```python\n(.*?)```", guide)
    solution = code("def clip(x, low, high):\n    return min(max(x, low), high)  # SOLUTION")
    cells = question("name: q1", "Write `clip`.", solution, code("clip(7, 0, 5) == 5", "True"))
    import_(save(tmp_path / "a.ipynb", *cells), name="walks")
    folder = tmp_path / "reference/walks"
    assert example.strip() in (folder / "public_checks.py").read_text()
    (folder / "hidden_checks.py").write_text(better)
    assignment = read_assignment(folder)
    work = filled([code("...")], {"...": "def clip(x, low, high):\n    return min(x, high)"})
    with Grader(assignment, record_cases(assignment)) as grader:
        assert marks(grader.grade(work)) == {"clip": 0.25}


@pytest.mark.parametrize(
    ("saving", "is_there"),
    [
        ("name = 'n.txt'\nwith open(name, 'w') as file:\n    file.write('3')", True),
        ("def keep():\n    np.savetxt('n.txt', [3])\n    return 3\nm = keep()", False),
    ],
)
def test_a_file_whose_maker_is_in_doubt_is_not_tested(tmp_path, capsys, saving, is_there):
    """A blank answer would pass it."""
    if is_there:
        (tmp_path / "n.txt").write_text("3")
    solution = code(f"# BEGIN SOLUTION\n{saving}\n# END SOLUTION")
    cells = question("name: q2", "Save it.", solution, code("np.loadtxt('n.txt') == 3", "True"))
    import_(save(tmp_path / "a.ipynb", code("import numpy as np"), *SOLVED, *cells), name="walks")
    printed = capsys.readouterr().out
    assert "1 of 2 tests carried over" in printed
    assert "can't see the files" in printed
    assert ("Students get `data/n.txt`" in printed) == is_there


@pytest.mark.parametrize("test", ["eval(text) == 3", "exec(text) is None"])
def test_no_answer_is_run_outside_the_sandbox(tmp_path, capsys, test):
    cells = question("name: q2", "Add.", code("text = '1 + 2' # SOLUTION"), code(test, "True"))
    import_(save(tmp_path / "a.ipynb", *SOLVED, *cells), name="walks")
    printed = capsys.readouterr().out
    assert "1 of 2 tests carried over" in printed
    assert "outside the sandbox" in printed
