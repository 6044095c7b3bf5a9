import subprocess
import sys
from itertools import pairwise

import nbformat
import pytest
from nbformat import v4

from autograder.publish.lesson import read_lesson
from autograder.publish.notebook import write_notebook
from tests.course.importers.sources import WALKS, block, code, filled, marks, prose, question, save

CELLS = [
    v4.new_raw_cell("# ASSIGNMENT CONFIG\nfiles:\n  - walks.csv\nexport_cell: false"),
    prose("# Walks\n\nAn example, which is no cell:\n\n```python\npace(1, 2)\n```"),
    code("import numpy as np\nimport pandas as pd\nunused = 3  # IGNORE"),
    *question(
        "name: q1\npoints: 4",
        "**Question 1.** Write `pace`, in hours for a kilometre.",
        code("def pace(km, hours):\n    print('walking')\n    return hours / km  # SOLUTION"),
        code(
            '""" # BEGIN TEST CONFIG\npoints: 1\n""" # END TEST CONFIG\npace(4, 1)',
            "0.25",
            "walking\n",
        ),
        code(
            "# HIDDEN\nfor km in (1, 2):\n    print(pace(km, 3))",
            printed="walking\n3.0\nwalking\n1.5\n",
        ),
    ),
    *question(
        "name: q2\npoints: 2",
        "**Question 2.** Read `walks.csv` into `walks`, and count its `rows`.",
        code('''
            # BEGIN SOLUTION NO PROMPT
            walks = pd.read_csv("walks.csv")
            rows = len(walks)
            # END SOLUTION
            """ # BEGIN PROMPT
            walks = pd.read_csv(...)
            rows = ...
            """; # END PROMPT
        '''),
        code("type(walks) == pd.DataFrame", "True"),
        code("# HIDDEN\nrows == len(walks) == 5", "True"),
    ),
    *question(
        "name: q3\npoints: 2\nall_or_nothing: true",
        "**Question 3.** Drop the walks without a time.",
        code("walks.dropna(inplace=True)  # SOLUTION"),
        code("'hours' in walks.columns", "True"),
        code("# HIDDEN\nwalks.shape", "(4, 3)"),
    ),
    *question(
        "name: q4",
        "**Question 4.** Set `total` to the kilometres of those walks.",
        code("total = int(walks.km.sum())  # SOLUTION"),
        code("# HIDDEN\ntotal", "30"),
    ),
    *question(
        "name: q5\nmanual: true\npoints: 3",
        "**Question 5.** Which of the trails would you walk again, and why?",
        prose("The lake, for its view."),
    ),
    *block(
        "QUESTION",
        prose("**Question 6.** Show the kilometres of each trail."),
        *block("SOLUTION", code("walks.groupby('trail').km.sum()  # SOLUTION")),
        settings="name: q6\nmanual: true\npoints: 1",
    ),
]
RIGHT = {
    "def pace": "def pace(d, t):\n    print('walking')\n    return 1 / (d / t)",
    "walks = pd": "walks = pd.read_csv('walks.csv')\nrows = walks.shape[0]",
    "...": "walks = walks[walks.hours.notna()]",
    "total =": "total = sum(walks['km'])",
}
FULL = {"pace": 4, "q2": 2, "q3": 2, "total": 1}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("otter")
    (folder / "walks.csv").write_text(WALKS)
    (folder / "answers.txt").write_text("Named nowhere.")
    return save(folder / "walks.ipynb", *CELLS)


@pytest.fixture(scope="module")
def original_handout(source):
    """Stock otter accepts the notebook, and finds that its solutions pass its tests."""
    command = [sys.executable, "-m", "otter", "assign", source.name, "dist", "--no-pdfs"]
    run = subprocess.run(command, cwd=source.parent, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return nbformat.read(source.parent / "dist/student/walks.ipynb", 4).cells


@pytest.fixture(scope="module")
def grader(imported, source):
    return imported(source)


def test_everything_carries_over_with_its_points(grader):
    assignment = grader.assignment
    shares = {e.name: [(c.public, c.points) for c in e.checks] for e in assignment.exercises}
    assert shares == {
        "pace": [(True, 1), (False, 3)],
        "q2": [(True, 1), (False, 1)],
        "q3": [(True, 1), (False, 1)],
        "total": [(False, 1)],
    }
    questions = [(q.name, q.kind, q.points) for q in assignment.outline.questions]
    assert questions == [("q5", "text", 3), ("q6", "code", 1)]
    assert [path.name for path in (assignment.folder / "data").iterdir()] == ["walks.csv"]
    assert not (assignment.folder / "LEFT_OUT.md").exists()


def test_the_handout_has_the_cells_of_the_original_and_no_solution(grader, original_handout):
    text = write_notebook(grader.assignment, read_lesson(grader.assignment), "grader = None")
    ours = [cell.source for cell in nbformat.reads(text, 4).cells if cell.cell_type == "code"]
    theirs = [
        c.source for c in original_handout if c.cell_type == "code" and "grader" not in c.source
    ]
    assert [cell for cell in ours if "grader" not in cell] == theirs
    for secret in ("hours / km", "dropna", "for its view", "groupby"):
        assert secret not in text + grader.assignment.stubs["walks.py"].text


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ({}, {}),
        ({"def pace": "def pace(d, t):\n    return t / d"}, {"pace": 0}),
        ({"def pace": "def pace(d, t):\n    print('walking')\n    return 1 / d"}, {"pace": 1}),
        ({"walks = pd": "walks = pd.read_csv('./walks.csv')\nrows = 4"}, {"q2": 1}),
        ({"total =": "total = ..."}, {"total": 0}),
        ({"...": "walks = walks.fillna(0)"}, {"q3": 0}),  # and `total` follows through
    ],
)
def test_work_from_the_original_handout_is_graded(grader, original_handout, changes, lost):
    assert marks(grader.grade(filled(original_handout, RIGHT | changes))) == FULL | lost


def test_answers_in_the_original_handout_reach_a_person(grader, original_handout):
    blank = grader.grade(filled(original_handout, RIGHT))
    assert [answer.text for answer in blank.questions] == ["", ""]
    cells = nbformat.from_dict(list(original_handout))
    [plot] = [c for above, c in pairwise(cells) if "Question 6" in above.source]
    plot.update(code("walks.km.sum()", "30"))
    result = grader.grade(filled(cells, RIGHT | {"_Type your": "The wood: it is short."}))
    assert [answer.text for answer in result.questions] == [
        "The wood: it is short.",
        "```python\nwalks.km.sum()\n```\n```output\n30\n```",
    ]


def test_test_functions_take_the_notebooks_names(imported, tmp_path):
    source = save(
        tmp_path / "walks.ipynb",
        v4.new_raw_cell("# ASSIGNMENT CONFIG\ntests:\n  ok_format: false"),
        code("import math\nlimit = 2"),
        *question(
            "name: '1.a'\npoints: [1, 2]",
            "Write `steps`, a generator.",
            code("def steps():\n    # BEGIN SOLUTION\n    yield from range(9)\n    # END SOLUTION"),
            code("def test_a(env):\n    assert 'steps' in env and next(env['steps']()) == 0"),
            code('''
                # HIDDEN
                def test_b(steps, math, limit):
                    assert math.isclose(list(steps())[limit], 2), f"""step
                {limit}"""

                test_b(steps, math, limit)  # IGNORE
            '''),
        ),
    )
    grader, handout = imported(source), [code("limit = 2"), code("...")]
    for body, score in (("yield from (0, 1, 2)", 3), ("yield from (0, 0, 0)", 1)):
        work = filled(handout, {"...": f"def steps():\n    {body}"})
        assert marks(grader.grade(work)) == {"steps": score}


def _rolls(imported, tmp_path, settings, given, solution):
    source = save(
        tmp_path / "walks.ipynb",
        v4.new_raw_cell(f"# ASSIGNMENT CONFIG\n{settings}"),
        code(f"import numpy as np\n{given}"),
        *question(
            "name: q1\npoints: 2",
            "Draw three `rolls`.",
            code(solution),
            code("len(rolls)", "3"),
            code("# HIDDEN\nrolls.tolist()", "[51, 92, 14]"),
        ),
        *question(
            "name: q2",
            "Write `roll`.",
            code("def roll():\n    return np.random.randint(100)  # SOLUTION"),
            code("roll()", "51") if "generate" in settings else code("roll() < 100", "True"),
        ),
    )
    grader = imported(source)
    assert not (grader.assignment.folder / "LEFT_OUT.md").exists()
    return grader


def _marks_of(grader, *cells):
    last = "def roll():\n    return np.random.randint(0, 100)"
    return marks(grader.grade(filled([*map(code, ("import numpy as np", *cells, last))], {})))


def test_each_cell_is_seeded_as_otter_seeds_it(imported, tmp_path):
    draw = "rolls = np.random.randint(0, 100, 3)"
    solution = f"np.random.seed(42)  # SEED\n{draw}  # SOLUTION"
    grader = _rolls(imported, tmp_path, "generate: {seed: 42}", "np.random.rand()", solution)
    assert "42" not in (grader.assignment.folder / "lesson.md").read_text()
    assert grader.assignment.source.count("\nreseed()") == 1
    for cells, score in (
        ([draw], 2),
        (["np.random.seed(1)\nnoise = np.random.rand(5)", f"{draw}\nnoise"], 2),
        ([f"np.random.seed(1)\n{draw}"], 1),
        (["rolls = np.random.randint(0, 50, 3)"], 1),
    ):
        assert _marks_of(grader, *cells) == {"rolls": score, "roll": 1}


def test_a_draw_that_is_only_shown_counts_in_its_cell(imported, tmp_path):
    source = save(
        tmp_path / "walks.ipynb",
        v4.new_raw_cell("# ASSIGNMENT CONFIG\ngenerate: {seed: 42}"),
        code("import numpy as np\nfrom numpy.random import choice"),
        *question(
            "name: q1",
            "Show one number, and draw two `rolls`.",
            code("print(choice(100))\nprint('Now two.')\nrolls = choice(100, 2)  # SOLUTION"),
            code("rolls.tolist()", "[92, 14]"),
        ),
    )
    grader = imported(source)
    assert "Now two" not in grader.assignment.source
    cells = ["from numpy.random import choice", "print(choice(100))\nrolls = choice(100, size=2)"]
    assert _marks_of(grader, *cells) == {"rolls": 1}


def test_the_seed_variable_has_the_graders_value_after_its_own_cell(imported, tmp_path):
    settings = "seed: {variable: luck, autograder_value: 42, student_value: 7}"
    draw = "rolls = np.random.RandomState(luck).randint(0, 100, 3)"
    grader = _rolls(imported, tmp_path, settings, "luck = 42", f"{draw}  # SOLUTION")
    lesson = (grader.assignment.folder / "lesson.md").read_text()
    assert "luck = 7" in lesson
    assert "42" not in lesson
    for cells, score in ((["luck = 7", draw], 2), ([f"luck = 7\n{draw}"], 1)):
        assert _marks_of(grader, *cells) == {"rolls": score, "roll": 1}


def test_questions_about_a_students_object_reach_the_object(imported, tmp_path):
    given = "import inspect\nfrom collections import UserDict"
    right = "class Log(UserDict):\n    pass\nlog = Log()\nlog.km = 3\ndef walk():\n    pass"
    source = save(
        tmp_path / "walks.ipynb",
        code(given),
        *question(
            "name: q1\npoints: [1, 2, 4]",
            "Make a `log`.",
            code(f"# BEGIN SOLUTION\n{right}\n# END SOLUTION"),
            code("assert issubclass(Log, UserDict)"),
            code("assert 'km' in vars(log) and 'hours' not in log.__dict__"),
            code("assert inspect.isfunction(walk)"),
        ),
    )
    grader = imported(source)
    for old, new, score in (("", "", 7), ("(UserDict)", "", 6), (".km", ".hours", 5)):
        work = filled([code(given), code(right.replace(old, new))], {})
        assert marks(grader.grade(work)) == {"q1": score}


def test_a_draw_between_questions_moves_the_notebooks_generator_on(imported, tmp_path):
    source = save(
        tmp_path / "walks.ipynb",
        code("import numpy as np\nluck = np.random.RandomState(42)"),
        code("def roll():\n    return luck.randint(100)\nexample = roll()"),
        *question("name: q1", "Roll.", code("mine = roll()  # SOLUTION"), code("mine", "92")),
    )
    assert not (imported(source).assignment.folder / "LEFT_OUT.md").exists()
