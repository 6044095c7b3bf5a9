"""Classes, methods, starter code, provided modules and several modules."""

import pytest

from autograder.course.variants import stub_module
from tests.writing import lost, notebook

SOLUTION = """
from tools import halve
from layers import relu

# BEGIN GIVEN
UNIT = 1
# END GIVEN

class Mean:
    def __init__(self, shift):
        self.shift = shift

    def fit(self, xs):
        self.mean = sum(xs) / len(xs)
        return self

    def offset(self, x):
        y = 0
        # BEGIN SOLUTION
        y = x + self.shift
        # END SOLUTION
        return y

def halves(x):
    while x >= 1:
        yield (x := halve(x))
"""
LAYERS = "def relu(x):\n    return max(x, 0)\n"
TOOLS = "def halve(x):\n    return x / 2\n"

REST = f"from tools import halve\nUNIT = 1\n{LAYERS}{SOLUTION[SOLUTION.index('def halves') :]}"
HEAD = "class Mean:\n    def __init__(self, shift): self.shift = shift\n"
FIT = "def fit(self, xs): self.mean = sum(xs) / len(xs); return self\n"
OFFSET = "def offset(self, x): return x + self.shift\n"
STUB = "def offset(self, x): raise NotImplementedError\n"


@pytest.fixture(scope="module")
def grade(course):
    return course(
        {
            "relu": ["assert [student.relu(-1), student.relu(2)] == [0, 2]"],
            "Mean.fit": ["assert student.Mean(0).fit([1, 3]).mean == 2"],
            "Mean.offset": ["assert student.Mean(2).offset(student.UNIT) == 3"],
            "halves": ["assert list(student.halves(2)) == [1, 0.5]"],
        },
        {"task.py": SOLUTION, "layers.py": LAYERS, "provided/tools.py": TOOLS},
    )


def kinds(result):
    return {name: each.diagnosis.kind for name, each in lost(result).items()}


def in_a_notebook(*cells):
    return {"a.ipynb": notebook(REST, *cells)}


@pytest.mark.parametrize(
    "cells",
    [
        [f"{HEAD}    {FIT}    {OFFSET}"],
        [f"{HEAD}    {FIT}    {STUB}", f"{OFFSET}Mean.offset = offset"],
        [f"{HEAD}    {FIT}    {STUB}", f"{OFFSET}setattr(Mean, 'offset', offset)"],
        [HEAD, f"{FIT}{OFFSET}for f in fit, offset: setattr(Mean, f.__name__, f)"],
        [f"{HEAD}    {FIT}    {STUB}", f"class Mean(Mean):\n    {OFFSET}"],
        [f"class Base:\n    {OFFSET}", HEAD.replace("Mean", "Mean(Base)") + f"    {FIT}"],
        [f"{HEAD}    {FIT}    {OFFSET}".replace("Mean", "Mine"), "Mean = Mine"],
        [f"{HEAD}    {FIT}    {OFFSET}", f"{HEAD}    {STUB}"],
        [f"{HEAD}    {FIT}    {STUB}", f"{HEAD}    def fit(self, xs): pass\n    {OFFSET}"],
        [
            f"{HEAD}    {FIT}",
            "def add_to(kind): return lambda f: setattr(kind, f.__name__, f)",
            f"@add_to(Mean)\n{OFFSET}",
        ],
    ],
)
def test_a_method_counts_however_it_gets_into_its_class(grade, cells):
    result = grade(in_a_notebook(*cells))
    assert not lost(result)
    assert result.status == "graded"


@pytest.mark.parametrize(
    "body", ["return (self", "print 'x'", "break", "x = 1\n      y = 2", "'''x"]
)
def test_a_syntax_error_costs_only_its_method(grade, body):
    result = grade(in_a_notebook(f"{HEAD}    def fit(self, xs):\n        {body}\n    {OFFSET}"))
    assert kinds(result) == {"Mean.fit": "syntax_error"}
    assert lost(result)["Mean.fit"].code.text.startswith("    def fit")


def test_a_method_outside_its_class_is_pointed_out(grade):
    [failed] = lost(grade(in_a_notebook(f"{HEAD}    {FIT}{OFFSET}"))).values()
    assert "There is a `offset`: check its indentation" in failed.diagnosis.message


def test_the_untouched_handout_is_not_started(grade):
    result = grade({file: stub.text for file, stub in grade.assignment.stubs.items()})
    assert kinds(result) == dict.fromkeys(grade.assignment.names, "not_started")
    assert result.status == "graded"


def test_starter_code_with_only_new_comments_is_not_started(grade):
    module = stub_module(grade.assignment).replace("y = 0", "y = 0  # how?")
    assert kinds(grade(module))["Mean.offset"] == "not_started"


@pytest.mark.parametrize("layers", ["layers.py", "layers (1).py", "hw/layers-2.py"])
@pytest.mark.parametrize("imports", ["from layers import relu", ""])
def test_each_module_is_graded_on_its_own_exercises(grade, layers, imports):
    main = SOLUTION.replace("from layers import relu", imports)
    result = grade({"task.py": main, layers: LAYERS})
    assert (result.status, result.score) == ("graded", 4)


def test_a_module_is_one_module_by_whatever_path_it_is_imported(grade):
    main = SOLUTION.replace("from layers import relu", "from ..net.layers import *")
    main = main.replace("x + self.shift", "relu(x) + self.shift")
    files = {"net/task.py": main, "net/layers.py": "def relu(x): return 0"}
    assert list(lost(grade(files))) == ["relu"]


def test_a_missing_module_costs_only_its_exercises(grade):
    assert kinds(grade(SOLUTION)).keys() == {"relu"}


def test_the_courses_copy_of_a_provided_module_counts(grade):
    files = {"task.py": SOLUTION, "layers.py": LAYERS, "tools.py": "def halve(x): return 0"}
    assert grade(files).score == 4
    files["task.py"] = SOLUTION.replace("halve(x)", "mine(x)").replace("import halve", "import *")
    result = grade(files | {"tools.py": TOOLS.replace("halve", "mine")})
    assert list(lost(result)) == ["halves"]
    assert "`tools.py` differs from the course's copy" in result.message
