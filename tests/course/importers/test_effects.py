"""Tests of what an answer leaves behind: a file, or pyplot's current figure."""

import nbformat
import pytest

from autograder.publish.handout import handout_files
from tests.course.importers.sources import code, filled, marks, question, role, save

GIVEN = "import os\nimport numpy as np\nlegs = [3, 4]"
SAVING = "np.savetxt('legs.txt', legs)"
TIDYING = "os.remove('legs.txt')"


def _saving(answer):
    test = "assert os.path.exists('legs.txt')\nassert np.loadtxt('legs.txt').sum() == 7"
    return [
        code(GIVEN),
        role(code(answer), "save", solution=True),
        role(code(test), "saved", grade=True, points=2),
        code(TIDYING),
        role(code("total = 7"), "total", solution=True),
        role(code("assert total == 7"), "summed", grade=True, points=1),
    ]


@pytest.fixture(scope="module")
def saver(imported, tmp_path_factory):
    source = save(tmp_path_factory.mktemp("files") / "source/ps1/walks.ipynb", *_saving(SAVING))
    source.with_name("legs.txt").write_text("3\n4")  # from the author's last run
    return imported(source)


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        (SAVING, 2),
        (
            "stem = 'legs'\nf = open(f'{stem}.txt', 'w')\nprint(*legs, file=f)\nf.close()",
            2,
        ),
        ("def keep():\n    np.savetxt('legs.txt', legs)\nkeep()", 2),
        ("np.savetxt('legs.txt', legs[:1])", 0),
        ("np.savetxt('other.txt', legs)", 0),
        ("raise NotImplementedError()", 0),
    ],
)
def test_a_file_counts_as_it_was_at_its_question(saver, answer, score):
    result = saver.grade(filled(_saving(answer), {}))
    assert marks(result) == {"saved_legs_txt": score, "total": 1}


def test_a_missing_file_is_named(saver):
    result = saver.grade(filled(_saving("np.savetxt('other.txt', legs)"), {}))
    assert "saves no `legs.txt`" in result.exercises[0].failure.message


def test_our_handout_reads_the_file_and_has_no_copy_of_it(saver):
    files = handout_files(saver.assignment)
    assert not [file for file in files if "legs.txt" in file]
    cells = nbformat.reads(files["walks.ipynb"].decode(), 4).cells
    blank, other = (cell for cell in cells if "NotImplementedError()" in cell.source)
    other.source = "total = 7"
    for blank.source, score in ((SAVING, 3), ("pass", 1)):
        assert saver.grade(filled(cells, {})).score == score


def test_otters_test_may_open_the_file(imported, tmp_path):
    right = "with open('n.txt', 'w') as file:\n    file.write('3')"
    solution = code(f"# BEGIN SOLUTION\n{right}\n# END SOLUTION")
    cells = question("name: q1", "Save it.", solution, code("open('n.txt').read()", "'3'"))
    grader = imported(save(tmp_path / "walks.ipynb", *cells))
    for answer, score in ((right, 1), (right.replace("3", "4"), 0), ("...", 0)):
        assert grader.grade(filled([code(answer), code("grader.check('q1')")], {})).score == score


def _drawing(answer, corner="axes[1]"):
    drawn = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION\nax = plt.gca()\nplt.show()"
    return [
        code("import matplotlib.pyplot as plt\nlegs = [3, 4]"),
        code("first = plt.plot([0, 1])\nsteps = len(first)"),
        role(code(drawn), "draw", solution=True),
        role(code("assert len(ax.get_lines()) == steps + 1"), "drawn", grade=True, points=2),
        code("figure, axes = plt.subplots(2)"),
        role(code(f"low = {corner}"), "pick", solution=True),
        role(code("assert low == axes[-1]"), "picked", grade=True, points=1),
    ]


def test_the_current_figure_holds_what_its_own_cell_drew(imported, tmp_path):
    right = "plt.plot(legs)\nplt.plot(legs[::-1])"
    grader = imported(save(tmp_path / "walks.ipynb", *_drawing(right)))
    for cells, expected in (
        (_drawing("for each in (legs, legs):\n    plt.plot(each)"), {"ax": 2, "low": 1}),
        (_drawing(f"plt.plot(legs)\nplt.show()\n{right}"), {"ax": 2, "low": 1}),
        (_drawing("plt.plot(legs)", "axes[0]"), {"ax": 0, "low": 0}),
    ):
        assert marks(grader.grade(filled(cells, {}))) == expected
