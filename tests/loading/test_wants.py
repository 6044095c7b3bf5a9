"""A missing name is looked for in the whole file, and then flagged, unless it is a typo."""

import pytest

from autograder.loading.readings import Readings
from tests.writing import lost, notebook

STUB = "def half(x): raise NotImplementedError"


@pytest.fixture(scope="module")
def grade(course):
    exercises = {
        "cube": ["assert student.cube(2) == 8", 'forbid = ["math.pow"]'],
        "half": ["assert student.half(4) == 2"],
    }
    return course(exercises, {"task.py": "def cube(x): return x**3\ndef half(x): return x / 2"})


def with_cube(*cells):
    return {"a.ipynb": notebook("def cube(x): return x**3", *cells)}


@pytest.mark.parametrize(
    "code",
    [
        "print(n := 2)\ndef half(x): return x / n",
        "assert (half := lambda x: x / 2)",
        "def make(): return {'half': lambda x: x / 2}\nlocals().update(make())",
        "cube.__globals__['half'] = lambda x: x / 2",
        "def warm(x):\n    global n\n    n = x\n    return x\nprint(cube(warm(2)))\n"
        "def half(x): return x / n",
    ],
)
def test_what_the_whole_file_makes_counts(grade, code):
    result = grade(with_cube(code))
    assert (result.status, lost(result)) == ("graded", {})


def test_a_file_that_is_run_in_place_sees_the_notebooks_names(grade):
    cells = "n = 2", "%%writefile part.py\ndef half(x): return x / n", "%run -i part.py"
    assert not lost(grade(with_cube(*cells)))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["2", "n = _", "def half(x): return x / n"], "history"),
        (["%store -r n", "def half(x): return x / n"], "needs IPython"),
        ([STUB, "%%mine\ndef half(x): return x / 2"], "needs IPython"),
        (["exec(open('more.txt').read())", "def half(x): return x / n"], "cell 2, line 1"),
        (["import os\nif os.name == 'nt': n = 2", "def half(x): return x / n"], "cell 2, line 2"),
        (["n = int(input())", "def half(x): return x / n"], "failed"),
        (["n = await two()", "def half(x): return x / n"], "can't read"),
        (["from mine import n", "def half(x): return x / n"], "a module"),
        (["from mine import *", "def half(x): return x / n"], "a module"),
    ],
)
def test_what_may_have_worked_at_home_is_flagged_with_its_cause(grade, cells, cause):
    result = grade(with_cube(*cells))
    assert (result.status, list(lost(result))) == ("flagged", ["half"])
    assert cause in result.message
    assert "wrong file" not in result.message


@pytest.mark.parametrize(
    "code",
    [
        STUB,
        "halve = lambda x: x / 2",
        "def half(x): return y / 2",
        "def half(x): return x.size / 2",
        "n = tow\ndef half(x): return x / n",
        "import scipy\ndef half(x): return scipy.half(x)",
    ],
)
def test_a_plain_mistake_is_neither_run_again_nor_flagged(grade, code, monkeypatch):
    monkeypatch.delattr(Readings, "whole")
    lesson = "%matplotlib inline\n!pip install numpy\nsize = [cube(y) for y in range(3)]\n1 / 0"
    result = grade(with_cube(lesson, code))
    assert (result.status, list(lost(result))) == ("graded", ["half"])


def test_the_whole_file_is_no_way_round_a_ban(grade):
    code = "import math\nprint(p := math.pow)\ndef cube(x): return p(x, 3)"
    assert "must not use" in grade(f"{code}\ndef half(x): return x / 2").message


@pytest.mark.parametrize(
    ("main", "status"),
    [
        ("import mine\nmine.n = 2\nfrom mine import cube, half", "graded"),
        ("import mine\nmine.n = 2\ncube = mine.cube\ndef half(x): return mine.half(x)", "graded"),
        ("import mine\ndef cube(x): return x * x * x\ndef half(x): return 0.5 * x", "flagged"),
    ],
)
def test_a_helper_is_a_rival_only_if_it_is_unused(grade, main, status):
    mine = "def cube(x): return x**3\ndef half(x): return x / n"
    result = grade({"task.py": main, "mine.py": mine})
    assert (result.status, lost(result)) == (status, {})


def test_written_answers_are_not_listed_as_skipped(grade):
    answers = "answer_a = 'So.'\nanswer_b = ' So. '.strip()\nanswer_c: str = f'{1}'"
    assert [each.code for each in grade(f"{STUB}\n{answers}\nprint(1)").skipped] == ["print(1)"]
