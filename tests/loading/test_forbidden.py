"""What a task forbids is found under any alias, and only where the exercise can reach it."""

import pytest

from autograder.loading.work import read_work
from tests.writing import lost, notebook

SOLUTION = """
import numpy as np

# BEGIN GIVEN
def given(xs):
    return [x for x in xs]
# END GIVEN

def slow(xs):
    return [x for x in xs]

def fast(xs):
    return xs

class Model:
    def fit(self, xs):
        return [x for x in xs]

    def predict(self, xs):
        return xs
"""
FORBID = 'forbid = ["numpy.linalg.lstsq", "sorted", "for", "while", ".sort", "@", "recursion"]'


@pytest.fixture(scope="module")
def grade(course):
    return course(
        {
            "slow": ["assert student.slow([1]) == [1]"],
            "fast": ["assert student.fast([1]) == [1]", FORBID],
            "Model.fit": ["assert student.Model().fit([1]) == [1]"],
            "Model.predict": ["assert student.Model().predict([1]) == [1]", FORBID],
        },
        {"task.py": SOLUTION},
    )


def use_in(grade, code, exercise="fast", **modules):
    files = {"task": f"{SOLUTION}\n{code}", **modules}
    work = read_work(
        {f"{name}.py": text.encode() for name, text in files.items()}, grade.assignment
    )
    return work.forbidden_use(exercise)


@pytest.mark.parametrize(
    "code",
    [
        "def fast(x): return np.linalg.lstsq(x)",
        "from numpy.linalg import lstsq as fit\ndef fast(x): return fit(x)",
        "from numpy import linalg as la\nsolve = la.lstsq\ndef fast(x): return solve(x)",
        "from numpy import *\ndef fast(x): return linalg.lstsq(x)",
        "from pylab import *\ndef fast(x): return lstsq(x)",
        "def fast(x):\n    import numpy.linalg as la\n    f = la.lstsq\n    return f(x)",
        "def fast(x): return getattr(np.linalg, 'lstsq')(x)",
        "def fast(x): return __import__('numpy').linalg.lstsq(x)",
        "def fast(x, f=sorted): return f(x)",
        "fast = sorted",
        "def fast(x): x.sort()",
        "def fast(x): x @= x",
        "def fast(x): return x and fast(x[1:])",
        "def a(x): return b(x)\ndef b(x): return a(x)\ndef fast(x): return a(x)",
        "import builtins\ndef fast(x): return builtins.sorted(x)",
        "STEPS = {'a': lambda x: sorted(x)}\ndef fast(x): return STEPS['a'](x)",
        "def a(x): return sorted(x)\ndef b(x): return a(x)\ndef fast(x): return b(x)",
        "class H:\n    def go(self, x): return sorted(x)\ndef fast(x): return H().go(x)",
        "def fast(x): return sum(each for each in x)",
        "def fast(x):\n    while x: x = x[1:]",
        "def fast(x): return slow(x)",
        "from mine import go as run\ndef fast(x): return run(x)",
        "import mine\ndef fast(x): return mine.go(x)",
    ],
)
def test_a_use_is_found(grade, code):
    assert use_in(grade, code, mine="def go(x): return sorted(x)")


@pytest.mark.parametrize(
    "code",
    [
        "def sorted(x): return x\ndef fast(x): return sorted(x)",
        "def lstsq(x): return x\ndef fast(x): return lstsq(x)",
        "def fast(x, sorted=False): return x if sorted else x",
        "def fast(x):\n    sorted = np.sort(x)\n    return sorted",
        "def fast(x): return np.unique(x, sorted=True).sorted  # for sorted(x)",
        "def fast(x): return sorted(x)\ndef fast(x): return x",
        "def fast(x):\n    return x\n    for each in x: pass",
        "def fast(x):\n    def old(): return sorted(x)\n    if False: sorted(x)\n    return x",
        "def compare(x): return fast(x) == sorted(x)\nfor n in range(3): print(compare([n]))",
        "from numpy.linalg import lstsq, solve\ndef fast(x): return solve(x)",
        "TABLE = [n for n in range(9)]\ndef fast(x): return TABLE",
        "def mean(x): return sorted(x)\ndef fast(x): return np.mean(x)",
        "def fast(x): return given(x)",
        "class H:\n    def mean(self): return sorted(self)\ndef fast(x): return np.mean(H())",
    ],
)
def test_no_false_alarm(grade, code):
    assert use_in(grade, code) is None


@pytest.mark.parametrize(("call", "is_used"), [("x", False), ("self._order(x)", True)])
def test_a_method_answers_only_for_those_that_it_calls(grade, call, is_used):
    code = (
        "class Model:\n    def __init__(self): self.a = sorted([])\n"
        f"    def _order(self, x): return sorted(x)\n    def predict(self, x): return {call}"
    )
    assert bool(use_in(grade, code, "Model.predict")) == is_used


def test_a_use_costs_the_exercise_and_names_its_line(grade):
    assert not lost(grade(SOLUTION))
    [failed] = lost(grade(SOLUTION.replace("\n    return xs", "\n    return sorted(xs)"))).values()
    assert (failed.name, failed.score) == ("fast", 0)
    assert "without `sorted`, but line 13 uses it" in failed.failure.message


def test_a_helpers_name_may_be_used_again_further_down_a_notebook(grade):
    def with_helpers(first, later):
        cells = f"def h(x): return {first}\ndef fast(x): return h(x)", f"def h(x): return {later}"
        return grade({"a.ipynb": notebook(SOLUTION, *cells)})

    assert not lost(with_helpers("x", "sorted(x)"))
    assert lost(with_helpers("None", "sorted(x)"))["fast"].score == 0


def test_code_that_cannot_be_searched_is_for_a_person(grade):
    assert grade(f"{SOLUTION}\ndef fast(x): return eval('sorted')(x)").status == "flagged"
