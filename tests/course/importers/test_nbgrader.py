import pytest

from autograder.publish.handout import handout_files
from tests.course.importers.sources import WALKS, code, filled, marks, prose, role, save

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
CELLS = [
    prose("# Walks\n\n![](map.png)"),
    code("%ls\nimport csv\nfrom nose.tools import assert_equal\nfrom units import MILE"),
    code("def is_near(a, b):\n    return abs(a - b) < 1e-9"),
    role(
        code("def miles(km):\n    ### BEGIN SOLUTION\n    return km / MILE\n    ### END SOLUTION"),
        "miles",
        solution=True,
    ),
    role(
        code('''
            """Nothing is no miles."""
            assert_equal(miles(0), 0)
            trips = [1.6, 3.2]
            ### BEGIN HIDDEN TESTS
            assert is_near(miles(16), 10)
            ### END HIDDEN TESTS
        '''),
        "miles_test",
        grade=True,
        points=2,
    ),
    role(code("def both(a, b):\n    return miles(a) + miles(b)"), "both", solution=True),
    role(
        code("### AUTOTEST both(*trips)\n### HASHED AUTOTEST both(1, 1)"),
        "sum",
        grade=True,
        points=1,
    ),
    role(
        code("""
            kept = miles
            del miles
            try:
                both(1, 2)
            except NameError:
                pass
            else:
                raise AssertionError("Use `miles`.")
            finally:
                miles = kept
        """),
        "reuse",
        grade=True,
        points=0.5,
    ),
    role(code("rows = list(csv.reader(open('walks.csv')))[1:]"), "cell-1a", solution=True),
    role(code("assert 'rows' in dir()\nassert len(rows) == 5"), "cell-1b", grade=True, points=1),
    role(code("assert rows[0][0] == 'wood'"), "stale", grade=True, points=1),
    prose("Why are the hours of one walk missing?"),
    role(prose("The watch stopped."), "why", grade=True, solution=True, points=2),
    role(
        prose("Plan a walk.\n=== BEGIN MARK SCHEME ===\nAny loop.\n=== END MARK SCHEME ==="),
        "plan",
        task=True,
        points=3,
    ),
]
HANDOUT = [
    *CELLS[:3],
    role(code(f"# 1\n{STUB}"), "miles", solution=True),
    role(code("assert_equal(miles(0), 0)\ntrips = [1.6, 3.2]"), "miles_test", grade=True),
    role(code(f"# 2\n{STUB}"), "both", solution=True),
    CELLS[7],
    role(code(f"# 3\n{STUB}"), "cell-1a", solution=True),
    *CELLS[9:12],
    role(prose("YOUR ANSWER HERE"), "why", grade=True, solution=True),
    role(prose("Plan a walk."), "plan", task=True),
]
RIGHT = {
    "# 1": "def miles(km):\n    return km * (1 / MILE)",
    "# 2": "def both(a, b):\n    return miles(a + b)",
    "# 3": "with open('walks.csv') as file:\n    rows = [x.split(',') for x in file][1:]",
}
FULL = {"miles": 2, "both": 1.5, "rows": 1}


@pytest.fixture(scope="module")
def grader(imported, tmp_path_factory):
    source = save(tmp_path_factory.mktemp("nbgrader") / "source/ps1/walks.ipynb", *CELLS)
    for name, text in {"walks.csv": WALKS, "units.py": "MILE = 1.6", "map.png": ""}.items():
        source.with_name(name).write_text(text)
    return imported(source)


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ({}, {}),
        ({"# 1": "def miles(km):\n    return km"}, {"miles": 0}),  # passes the visible part
        ({"# 1": "def miles(km):\n    return km\nis_near = lambda a, b: True"}, {"miles": 0}),
        ({"# 2": "def both(a, b):\n    return (a + b) / 1.6"}, {"both": 1}),
        ({"# 3": STUB}, {"rows": 0}),
    ],
)
def test_a_test_cell_earns_all_of_its_points_or_none(grader, changes, lost):
    assert marks(grader.grade(filled(HANDOUT, RIGHT | changes))) == FULL | lost


def test_what_is_hidden_stays_hidden(grader):
    folder = grader.assignment.folder
    shown = (folder / "public_checks.py").read_text() + (folder / "lesson.md").read_text()
    assert "miles(0)" in shown
    assert "![](data/map.png)" in shown
    for secret in ("miles(16)", "both(1, 1)", "km / MILE", "watch", "Any loop"):
        assert secret not in shown + str(grader.assignment.outline.questions)


def test_a_test_that_the_solution_fails_is_listed_with_its_cell(grader):
    listed = (grader.assignment.folder / "LEFT_OUT.md").read_text()
    assert listed.count("## ") == 1
    assert "## Cell 11\n\nThis test is left out: the solution fails it" in listed
    assert "rows[0][0] == 'wood'" in listed


def test_answers_and_tasks_reach_a_person(grader):
    work = filled([*HANDOUT, prose("Round the lake.")], RIGHT | {"YOUR ANSWER": "It rained."})
    assert [answer.text for answer in grader.grade(work).questions] == [
        "It rained.",
        "Round the lake.",
    ]
    why, plan = grader.grade(filled(HANDOUT, RIGHT)).questions
    assert not why.text
    assert "See the notebook" in plan.text


def test_partial_credit_is_given_in_the_cells_own_steps(imported, tmp_path):
    counted = """
        credit = 0
        if len(legs) == 3:
            credit += 0.5
        if sum(legs) == 12:
            credit += 1
        credit
    """
    source = save(
        tmp_path / "walks.ipynb",
        role(code("legs = [3, 4, 5]"), "legs", solution=True),
        role(code(counted), "counted", grade=True, points=1.5),
        role(code("min(legs) / 3"), "scaled", grade=True, points=1),
    )
    grader = imported(source)
    listed = (grader.assignment.folder / "LEFT_OUT.md").read_text()
    assert listed.endswith(
        "## Cell 3\n\nThis test's partial credit is now rounded down to steps of 0.25.\n"
    )
    for legs, score in (([3, 4, 5], 2.5), ([0, 1, 2], 0.5), ([2, 10], 1.5), ([0], 0)):
        assert marks(grader.grade(filled([code(f"legs = {legs}")], {}))) == {"legs": score}


def test_the_courses_own_settings_are_read(imported, tmp_path):
    (tmp_path / "nbgrader_config.py").write_text(
        "raise SystemExit\n"
        "c.ClearSolutions.code_stub = dict(python='# AAN JOU')\n"
        "c.ClearSolutions.begin_solution_delimeter = 'VANAF'\n"
        "c.ClearSolutions.end_solution_delimeter = 'TOT HIER'\n"
        "c.ClearSolutions.text_stub = input()\n"
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'\n"
    )
    (tmp_path / "autotests.yml").write_text(
        "python3: {templates: {list: [{test: 'sorted({{snippet}})', fail: '{{snippet}} is off'}]}}"
    )
    (tmp_path / "requirements.txt").write_text("numpy==1.21.0")
    save(tmp_path / "source/header.ipynb", prose("# Course"), code("import numpy as np"))
    source = save(
        tmp_path / "source/ps1/walks.ipynb",
        prose("# Walks"),
        role(code("n = 3\n# VANAF\nlegs = np.arange(n).tolist()\n# TOT HIER"), "a", solution=True),
        role(code("### AUTOTEST legs"), "any_order", grade=True, points=1),
        role(code("assert np.float(legs[0]) == 0"), "old", grade=True, points=1),
    )
    grader = imported(source)
    folder = grader.assignment.folder
    assert grader.assignment.outline.title == "Walks"
    assert (lesson := (folder / "lesson.md").read_text()).startswith("# Course")
    assert "n = 3\n# AAN JOU\n```" in lesson
    assert "`text_stub` in nbgrader_config.py" in (listed := (folder / "LEFT_OUT.md").read_text())
    assert "requirements.txt asks for numpy 1.21" in listed
    right, wrong = (grader.grade(filled([code(f"legs = {x}")], {})) for x in ([2, 0, 1], [0]))
    assert (right.score, wrong.score) == (1, 0)
    assert "legs is off" in wrong.exercises[0].failure.message


def test_work_may_do_without_a_helper_that_no_test_names(imported, tmp_path):
    solution = """
        def tidy(name):
            ### BEGIN SOLUTION
            return name.strip()
            ### END SOLUTION
        trails = [tidy(each) for each in raw]
    """
    source = save(
        tmp_path / "walks.ipynb",
        given := code("raw = [' lake', 'wood ']"),
        role(code(solution), "tidy_up", solution=True),
        role(code("assert trails == ['lake', 'wood']"), "tidied", grade=True, points=1),
    )
    grader = imported(source)
    for answer, score in (("trails = list(map(str.strip, raw))", 1), ("trails = raw", 0)):
        assert grader.grade(filled([given, code(answer)], {})).score == score


@pytest.mark.parametrize("has_init", [False, True])
def test_a_package_beside_the_notebook_is_provided(imported, tmp_path, has_init):
    source = save(
        tmp_path / "walks.ipynb",
        given := code("from kit.units import MILE"),
        role(code("km = 2 * MILE"), "km", solution=True),
        role(code("assert km / MILE == 2"), "far", grade=True, points=1),
    )
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/units.py").write_text("MILE = 1.6")
    if has_init:
        (tmp_path / "kit/__init__.py").touch()
    grader = imported(source)
    files = handout_files(grader.assignment)
    assert files["kit/units.py"] == b"MILE = 1.6"
    assert b"kit" not in files["requirements.txt"]
    for answer, score in (("km = MILE + MILE", 1), ("km = MILE = 2", 0)):
        assert grader.grade(filled([given, code(answer)], {})).score == score


def test_the_message_of_a_tests_own_exception_is_shown(imported, tmp_path):
    test = """
        try:
            raise KeyError("caught")
        except KeyError:
            if len(legs) != 2:
                raise ValueError("A walk has two legs.")
    """
    source = save(
        tmp_path / "walks.ipynb",
        role(code("legs = [3, 4]"), "legs", solution=True),
        role(code(test), "counted", grade=True, points=1),
    )
    grader = imported(source)
    right, wrong = (grader.grade(filled([code(f"legs = {x}")], {})) for x in ([1, 1], [1]))
    assert (marks(right), marks(wrong)) == ({"legs": 1}, {"legs": 0})
    assert "A walk has two legs." in wrong.exercises[0].failure.message
