"""A variable has the value that it had at its own question."""

import json

import pytest

from autograder.course.variants import stub_module
from tests.writing import lost, notebook

START = "import numpy as np\nraw = list(np.loadtxt('data/sizes.txt'))"
ANSWERS = {
    "sizes": "sizes = [each for each in raw if each > 0]",
    "spread": "def spread(xs): return max(xs) - min(xs)",
    "count": "sizes.remove(max(sizes))\ncount = len(sizes)",
    "width": "width = spread(sizes) * count",
}


@pytest.fixture(scope="module")
def grade(course):
    sections = "".join(f"# %% {name}\n{code}\n" for name, code in ANSWERS.items())
    solution = f"# BEGIN GIVEN\n{START}\n# END GIVEN\n{sections}".replace("xs): ", "xs):\n    ")
    return course(
        {
            "sizes": ["assert student.sizes == [2, 9, 3, 6]", 'known_as = ["q1", "t1"]'],
            "spread": ["assert student.spread([1, 4]) == 3"],
            "count": ["assert student.count == 3 == len(student.sizes)", 'known_as = ["q3"]'],
            "width": ["assert student.width == 12"],
        },
        {"task.py": solution, "data/sizes.txt": "2 -1 9 3 6"},
    )


def analysis(*last, mark="grader.check('{}')", **answers):
    cells = [cell for n, code in (ANSWERS | answers).items() for cell in (code, mark.format(n))]
    return {"a.ipynb": notebook(START, *cells, *last)}


@pytest.mark.parametrize("mark", ["grader.check('{}')", "nb.check('tests/{}.py')", ""])
def test_a_later_question_may_change_it_in_place(grade, mark):
    result = grade(analysis(mark=mark))
    assert (result.status, result.score) == ("graded", 4)


@pytest.mark.parametrize("heading", ["# %% {}\n", "\n"])
def test_in_a_module_too(grade, heading):
    module = "\n".join([START, *(heading.format(name) + code for name, code in ANSWERS.items())])
    assert not lost(grade(module))


def test_an_original_handouts_names_mark_the_place(grade):
    cells = [START, ANSWERS["sizes"], "grader.check('q1')", "sizes.sort()", "print(sizes)"]
    rest = list(ANSWERS.values())[1:]
    assert not lost(grade({"a.ipynb": notebook(*cells, *rest)}))
    cells[2] = "assert sizes.pop() == 6\nsizes = None"
    book = json.loads(notebook(*cells, *rest))
    book["cells"][2]["metadata"] = {"nbgrader": {"grade": True, "grade_id": "t1"}}
    assert not lost(grade({"a.ipynb": json.dumps(book)}))


@pytest.mark.parametrize(
    "code",
    [
        "sizes = list(raw)\nsizes.remove(-1)",
        "sizes = list(raw)\ndel sizes[1]",
        "sizes = list(raw)\nbad = sizes.pop(1)",
        "sizes = list(raw)\nsame = sizes\nsame.remove(-1)",
        "sizes = list(raw)\nfor xs in [sizes]: xs.remove(-1)",
        "def clean(xs):\n    xs.remove(-1)\n    return 'ok'\n"
        "sizes = list(raw)\nprint(clean(sizes))",
        "sizes = list(raw)\ndone = list.remove(sizes, -1)",
        "kept = np.array([2, 9, 3, 6])\nkept.tofile('a', ' ')\nsizes = list(np.loadtxt('a'))",
        "sizes = [x for x in np.loadtxt('../downloads/sizes.txt') if x > 0]",
        "sizes = ...\nsizes = raw[:1] + raw[2:]\nraise NotImplementedError()",
        "sizes = raw[:1] + raw[2:]\nsizes = ...",
        "with open('data/sizes.txt') as f:\n"
        "    sizes = [int(w) for w in f.read().split() if w != '-1']",
        "np.random.seed(1)\nprint(np.random.rand())\n"
        "sizes = [2, 9, 3, 6 + int(np.random.rand() < 0.5)]",
        "import matplotlib.pyplot as plt\nsizes = []\n"
        "for x in raw:\n    plt.plot(x)\n    if x > 0: sizes += [x]",
    ],
)
def test_whatever_goes_into_it_is_run(grade, code):
    result = grade(analysis(sizes=code))
    assert (result.status, result.score) == ("graded", 4)
    assert not any(each.stand_ins for each in result.exercises)


def test_what_it_does_not_depend_on_is_not_run(grade):
    endless = "import itertools\nfor n in itertools.count(): pass"
    result = grade(analysis("width = sizes = count = 0", sizes=f"{endless}\n{ANSWERS['sizes']}"))
    assert not lost(result)
    assert {each.reason for each in result.skipped} == {result.skipped[-1].reason}


def test_with_no_mark_the_last_value_of_the_last_variable_counts(grade):
    assert list(lost(grade(analysis("width = 0", mark="")))) == ["width"]


def test_a_fix_below_the_check_counts(grade):
    fixed = f"sizes = raw[:]\ngrader.check('sizes')\n{ANSWERS['sizes']}"
    assert not lost(grade(analysis(sizes=fixed)))


def test_a_right_value_far_below_its_question_is_for_a_person(grade):
    result = grade(analysis("sizes = [2, 9, 3, 6]", sizes="sizes = [2, 9, 3, 6.5]"))
    assert (result.status, list(lost(result))) == ("flagged", ["sizes"])


@pytest.mark.parametrize(
    ("name", "code", "kind"),
    [
        ("sizes", "sizes = raw", None),
        ("sizes", "sizes = raw.filter()", None),
        ("sizes", "sizes = ...", "not_started"),
        ("sizes", "", "not_started"),
        ("sizes", "sizes = [x for x in raw", "syntax_error"),
        ("spread", "def spread(xs): return max(xs)", None),
        ("spread", "def spread(xs):\n    while True: pass", None),
        ("spread", "", "missing"),
        ("count", "sizes.remove(2)\nsizes.remove(3)\ncount = len(sizes)", None),
        ("count", "count = len(sizes)", None),
    ],
)
def test_one_wrong_step_costs_marks_once(grade, name, code, kind):
    result = grade(analysis(**{name: code}))
    assert list(lost(result)) == [name]
    assert not kind or lost(result)[name].diagnosis.kind == kind
    assert name in result.exercises[-1].stand_ins


def test_a_second_wrong_step_costs_its_own_marks(grade):
    result = grade(analysis(sizes="sizes = raw", width="width = spread(sizes)"))
    assert list(lost(result)) == ["sizes", "width"]


def test_no_value_stands_in_while_the_student_can_see_it(grade):
    result = grade(analysis(sizes="sizes = []", count="count = sizes"), public_only=True)
    assert not any(each.stand_ins for each in result.exercises)


def test_a_failed_statement_is_the_explanation(grade):
    failure = lost(grade(analysis(width="width = 1 / 0")))["width"].failure
    assert "ZeroDivisionError" in failure.message


def test_the_untouched_handout_is_not_started(grade):
    result = grade(stub_module(grade.assignment))
    assert {each.diagnosis.kind for each in result.exercises} == {"not_started"}
