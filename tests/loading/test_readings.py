"""What works on the student's machine earns its marks, and wrong code gains nothing by that."""

import json

import pytest

from autograder.course.variants import with_functions
from autograder.loading.work import read_work
from tests.writing import lost, notebook

SOLUTION = """
import numpy as np

def square(x):
    return x**2

def double(x):
    return 2 * x
"""
DOUBLE = "import numpy as np\ndef double(x): return 2 * x\n"


@pytest.fixture(scope="module")
def grade(course):
    exercises = {
        "square": ["assert student.square(3) == 9"],
        "double": ["assert student.double(3) == 6"],
    }
    return course(exercises, {"task.py": SOLUTION})


def is_right(result):
    return not lost(result) and result.status == "graded"


@pytest.mark.parametrize(
    "code",
    [
        "OPS = {}\ndef register(f): OPS[f.__name__] = f\n@register\ndef sq(x): return x * x\n"
        "def square(x): return OPS['sq'](x)",
        "from functools import singledispatch\n@singledispatch\ndef square(x): raise TypeError\n"
        "@square.register\ndef _(x: int): return x * x",
        "class Op: pass\nclass Sq(Op):\n    go = staticmethod(lambda x: x * x)\n"
        "def square(x): return Op.__subclasses__()[0].go(x)",
        "class C: pass\nsetattr(C, 'p', 2)\ndef square(x): return x**C.p",
        "def make():\n    t = []\n    return t.append, t.copy\nput, get = make()\n_ = put(2)\n"
        "def square(x): return x ** get()[0]",
        "def sq(x): return x * x\ndef square(x): return globals()['s' + 'q'](x)",
        "P = np.poly1d([1, 0]) ** 2\ndef square(x): return P(x)",
        "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass C:\n"
        "    p: ClassVar[int] = 2\n    x: int\ndef square(x): return C(x).x ** C.p",
        "def make():\n    global square\n    def square(x): return x * x\nmake()",
        "def __getattr__(name): return {'square': lambda x: x * x}[name]",
        "from itertools import product\nfrom numpy import *\n"
        "def square(x): return len(list(product(range(x), repeat=2))) * mat(1)[0, 0]",
        "import matplotlib.pyplot as plt\ndef square(x):\n"
        "    n, bins, _ = plt.hist([x]); plt.text(bins[0] * 2, 0)\n    return x * x",
        "globals()['square'] = lambda x: x * x",
        "exec('def square(x): return x * x')",
        "import builtins\nbuiltins.P = 2\ndef square(x): return x**P",
        "import decimal\ndecimal.setcontext(decimal.Context(prec=1))\n"
        "def square(x): return x * x * (+decimal.Decimal(11) == 10)",
        "try:\n    import pandas\n    import math\nexcept ImportError:\n    pass\n"
        "def square(x): return math.pow(x, 2)",
        "def square(x):\n    import scipy.linalg as unused\n    return x * x",
        "def square(x):\n    r = np.array([[x]])\n    return float(r.T @ r)",
        "import math\ndef square(x):\n    w = np.zeros(1)\n    w[0] = np.array([x])\n"
        "    return math.pow(w, int(np.array([2])))",
        "def square(x): return np.float_((np.mat(x) * np.asfarray([x]))[0, 0])",
        "def square(x): return np.trapz([x * x] * 2) * np.in1d(1, [1])[0]",
        "def square(x): return np.sum(x for _ in np.reshape(np.ones(x), newshape=-1))",
        "import math, itertools\ndef square(x): return math.sumprod(*itertools.batched([x, x], 1))",
        "from pylab import *\ndef square(x):\n    plot(x)\n    return dot(x, norm([x]))",
        'def square(x):\n    d = {"k": x}\n'
        '    return int(f"{d["k"] ** 2:>{len("ab")}}" f"{"\\n"}")',
        "def square[T](x: T) -> T: return x * x",
    ],
)
def test_honest_code_earns_full_marks(grade, code):
    assert is_right(grade(f"import numpy as np\n{code}\n{DOUBLE}"))


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("np.array([x], copy=False)", "flagged"),
        ("np.cast['f'](x)", "flagged"),
        ("np.ones(1).itemset(0, x)", "flagged"),
        ("np.sqare(x)", "graded"),
    ],
)
def test_what_only_other_versions_accept_is_flagged_with_its_cause(grade, call, status):
    result = grade(f"{DOUBLE}def square(x): return {call}")
    assert result.status == status
    assert ("version" in result.message) == (status == "flagged")


REUSED = [
    ("p = 2\ndef square(x): return x**p", "p = 0.01"),
    ("p = 2\ndef square(x): return x**p", "for p in range(5): print(p)"),
    ("P = [2]\ndef square(x): return x ** P[0]", "P[0] = 3"),
    ("def f(x): return x * x\ndef square(x): return f(x)", "def f(x): return x"),
    ("def power(x): return x * x\ndef square(x): return power(x)", "from numpy import *"),
    ("def square(x): return x**p", "p = 2\np = 3"),
]


@pytest.mark.parametrize(("code", "later"), REUSED)
def test_a_name_may_be_used_again_further_down_a_notebook(grade, code, later):
    result = grade({"a.ipynb": notebook(DOUBLE, code, later)})
    assert is_right(result)
    assert result.skipped[0].code == later.split("\n")[-1]
    assert is_right(grade(f"# In[1]:\n{DOUBLE}{code}\n# In[2]:\n{later}"))


def test_in_a_module_that_is_wrong_but_a_person_is_told(grade):
    result = grade(f"{DOUBLE}p = 2\ndef square(x): return x**p\np = 3")
    assert (result.status, list(lost(result))) == ("flagged", ["square"])
    assert "line 5" in result.message


def test_the_value_at_the_check_counts(grade):
    cells = "p = 1\ndef square(x): return x**p", "p = 2", "grader.check('square')", "p = 3"
    assert is_right(grade({"a.ipynb": notebook(DOUBLE, *cells)}))


@pytest.mark.parametrize(
    "cells",
    [
        ["def square(x): return x * x", "def square(x): return x"],
        ["p = 2", "p = 3\ndef square(x): return x**p"],
        ["p = 2\ndef square(x): return x**p\np = 3"],
        ["class C: p = 2\nsetattr(C, 'p', 3)\ndef square(x): return x**C.p"],
        ["try:\n    import scipy\nexcept ImportError: pass\ndef square(x): return scipy.square(x)"],
    ],
)
def test_wrong_code_gains_nothing(grade, cells):
    assert list(lost(grade({"a.ipynb": notebook(DOUBLE, *cells)}))) == ["square"]


def test_a_stale_definition_below_the_one_that_was_run_is_flagged(grade):
    book = json.loads(notebook(SOLUTION, "def square(x): return x"))
    book["cells"][0]["execution_count"] = 7
    result = grade({"a.ipynb": json.dumps(book)})
    assert (result.status, list(lost(result))) == ("flagged", ["square"])


def test_a_notebook_may_run_another(grade):
    main = notebook("%run ./mine.ipynb", f"{DOUBLE}def square(x): return x**p")
    assert is_right(grade({"a.ipynb": main, "mine.ipynb": notebook("p = 2")}))


def test_ordinary_experiments_give_no_further_reading(linear):
    experiments = (
        "import matplotlib.pyplot as plt\nX = np.random.rand(5, 2)\ny = X.sum(axis=1)",
        "w = fit_sgd(X, y, np.zeros(2), 0.1, 10**6)\nprint(w)\nplt.plot(predict(X, w))",
    )
    module = with_functions(linear.source, {"predict": "def predict(X, w): return X"})
    work = read_work({"a.ipynb": notebook(module, *experiments).encode()}, linear)
    assert not [reading for name in linear.names for reading in work.readings(name)]


@pytest.mark.parametrize("name", ["statistics", "random", "code", "msgspec"])
def test_a_helper_file_may_be_named_like_another_module(grade, name):
    main = f"{DOUBLE}import {name}\nfrom {name} import *\ndef square(x): return {name}.sq(one(x))"
    assert is_right(grade({"task.py": main, f"{name}.py": "sq = lambda x: x * x\none = abs"}))


def test_a_stray_file_does_not_hide_a_standard_module(grade):
    main = f"{DOUBLE}from math import pow\ndef square(x): return pow(x, 2)"
    assert is_right(grade({"task.py": main, "math.py": "print(1)"}))


@pytest.mark.parametrize(
    "cells",
    [
        ["%time pass"] * 2000 + ["%time p = 2\ndef square(x): return x**p"],
        ["%pylab inline\ndef square(x): return dot(x, x)"],
        ["%%writefile mine.py\np = 2", "import mine\ndef square(x): return x**mine.p"],
        [f'def _set_up(packed): exec(packed)\ngrader = _set_up("{"x" * 600_000}")', SOLUTION],
    ],
    ids=["2,000 magics", "pylab", "writefile", "the handout's first cell"],
)
def test_notebooks_that_use_magics(grade, cells):
    assert is_right(grade({"a.ipynb": notebook(DOUBLE, *cells)}))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def squared(x): return x * x", "There is a `squared`"),
        ("def Square(x): return x * x", "There is a `Square`"),
        ("def main():\n    def square(x): return x * x", "inside `main`"),
    ],
)
def test_a_near_name_is_pointed_out(grade, code, words):
    assert words in lost(grade(DOUBLE + code))["square"].diagnosis.message


def test_code_below_a_leftover_raise_is_started(grade):
    result = grade(f"{DOUBLE}def square(x):\n    raise NotImplementedError\n    return x * x")
    assert lost(result)["square"].diagnosis.kind != "not_started"


@pytest.mark.parametrize(
    "module", ['def f(x):\n    "A square, or double."', f"{DOUBLE}def f(x): return x"]
)
def test_another_assignments_module_is_flagged(grade, module):
    assert "wrong file" in grade(module).message
