"""Untidy work is graded on its functions."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.variants import function_source, stub_module, with_functions
from tests.writing import lost, notebook, rewritten

CLUTTER = [
    "data = np.loadtxt('only_mine.csv')",
    "import pandas as pd\ndf = pd.read_csv('x.csv')\nX = df.values",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "from sklearn.linear_model import *\nfrom math import *",
    "from sklearn.metrics import mean_squared_error as train_loss",
    "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()",
    "w = fit_gradient_descent(np.ones((2, 2)), np.ones(2), np.ones(2), 0.1, 10**10)",
    "while True:\n    pass",
    "import sys\nsys.exit()",
    "import os\nos.chdir('/')",
    "open = 3\nlen = 4\nrange = [1]\nzip = max(1, 2)",
    "predict = predict(np.ones((1, 2)), np.ones(2))",
    "train_loss = 0.38",
    "train_loss = np.mean([1, 2])",
    "for predict in [1, 2]:\n    print(predict)",
    "def predict(X, w):\n    '''To do.'''\n    raise NotImplementedError",
    "def predict(X, w):\n    pass",
    "def predict(X, w:\n    return 0",
    "if __name__ == '__main__':\n    np = input()",
    "name = input('Name? ')",
    "print 'done'",
    "print('done'",
    "text = '''never closed",
    "  print(1)",
    "return 3",
    "%matplotlib inline\n!pip install numpy",
    "predict?",
    "I think that this is right.",
    "del predict",
    "x = " + "(" * 1000,
]


@pytest.mark.parametrize("clutter", CLUTTER)
def test_clutter_costs_nothing(grade, linear, clutter):
    assert not lost(grade(f"{linear.source}\n\n{clutter}\n"))
    assert not lost(grade({"a.ipynb": notebook(clutter, linear.source, clutter)}))


@pytest.mark.parametrize(
    "definition",
    [
        "def predict(X, w): return 0\ndef predict(X, w): return X @ w",
        "predict = lambda X, w: X @ w",
        "predict = np.dot",
        "from concurrent.futures import ThreadPoolExecutor\ndef predict(X, w):\n"
        "    with ThreadPoolExecutor() as pool: return list(pool.map(w.dot, X))",
        "import threading\ndef predict(X, w):\n    out = []\n"
        "    thread = threading.Thread(target=lambda: out.extend(X @ w))\n"
        "    thread.start(); thread.join(); return out",
        "def predict(x, w): return x @ w\npredict = np.vectorize(predict, signature='(d),(d)->()')",
        "def predict(X, w):\n    return X @ w\n    raise NotImplementedError",
        "def predict(X: pd.DataFrame, w, verbose=False) -> Vector: return X @ w",
        "T = {}\nfor n in range(9):\n    T[n] = 1\ndef predict(X, w): return X @ w * T[len(w)]",
        "T = []\nT.append(1)\ndef predict(X, w): return X @ w * T[0]",
        "def setup():\n    global K\n    K = 1\nsetup()\ndef predict(X, w): return X @ w * K",
        "def predict(X, w): return X @ w * K\nif __name__ == '__main__':\n    K = 1",
        "class M:\n    def go(self, X, w): return X @ w\npredict = M().go",
        "from dataclasses import dataclass\n@dataclass\nclass M:\n    w: list\n"
        "def predict(X, w): return X @ M(w).w",
        "try:\n    from scipy.linalg.blas import dot\nexcept ImportError:\n    dot = np.dot\n"
        "def predict(X, w): return dot(X, w)",
        "import pandas as pd\ndef predict(X, w):\n"
        "    return (X.values if isinstance(X, pd.DataFrame) else X) @ w",
        "import matplotlib.pyplot as plt\nfrom tqdm.auto import tqdm\ndef predict(X, w):\n"
        "    fig, ax = plt.subplots(); ax[0].plot(w); print(X)\n"
        "    return np.array([x @ w for x in tqdm(X)])",
        "def spin():\n    while True: pass\nW = spin()\ndef predict(X, w):\n"
        "    return X @ (W if w is None else w)",
        "W = np.loadtxt('mine.txt')\ndef predict(X, w=W): return X @ w",
    ],
)
def test_a_function_gets_what_it_needs(grade, linear, definition):
    assert not lost(grade(with_functions(linear.source, {"predict": definition})))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(grade, linear, encoding, newline):
    module = rewritten(linear, predict="é = X @ w  # à la café\nreturn é")
    for name, text in (("a.py", module), ("a.ipynb", notebook(module).replace(", ", ",\n", 1))):
        saved = text.replace("\n", newline).encode(encoding, errors="replace")
        assert not lost(grade({name: saved}))


@pytest.mark.parametrize(
    "body", ["return np.mean((X @ w - y) ** 2", "print 'x'\nreturn 0", "x = 1\n  return x", "'''x"]
)
def test_a_syntax_error_costs_only_its_function(grade, linear, body):
    failed = lost(grade(rewritten(linear, train_loss=body)))
    assert list(failed) == ["train_loss"]
    assert failed["train_loss"].diagnosis.kind == "syntax_error"
    assert failed["train_loss"].code.text.startswith("def train_loss")


def test_skipped_code_is_reported_at_its_place(grade, linear):
    result = grade({"a.ipynb": notebook(("markdown", "Hi"), linear.source, "\nprint(1)\nx = (")})
    assert [(each.place.label, each.code) for each in result.skipped] == [
        ("cell 3, line 3", "x = ("),
        ("cell 3, line 2", "print(1)"),
    ]


def test_an_error_is_shown_at_the_students_line(grade, linear):
    cell = "\n%time pass\ndef add_bias(X):\n    return np.mat(X).foo"
    failure = lost(grade({"a.ipynb": notebook(linear.source, cell)}))["add_bias"].failure
    assert failure.place.label == "cell 2, line 4"
    assert "foo" in failure.message


def test_a_library_that_does_the_exercise_is_refused(grade, linear):
    module = "from scipy.linalg import lstsq\n" + rewritten(
        linear, normal_equation="return lstsq(X, y)[0]"
    )
    failed = lost(grade(module))
    assert list(failed) == ["normal_equation"]
    assert "only numpy" in failed["normal_equation"].failure.message


def test_cells_of_every_kind(grade, linear):
    predict, loss = (function_source(linear.source, name) for name in linear.names[1:3])
    rest = with_functions(linear.source, {"predict": "", "train_loss": "", "add_bias": ""})
    cells = notebook(
        rest,
        f"%%time\n{predict}",
        "\n".join(f"  {line}" for line in loss.split("\n")),
        ("markdown", f"Mine:\n```python\n{function_source(linear.source, 'add_bias')}\n```"),
        ("markdown", "def predict(X, w):\n    return 0"),
        kernelspec={"name": "conda-env-ml-py"},
    )
    assert not lost(grade({"a.ipynb": cells}))


def test_renamed_and_old_notebooks(grade, linear):
    cell = {"cell_type": "code", "input": [linear.source], "outputs": [], "language": "python"}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert not lost(grade({"a.ipynb": json.dumps(old)}))
    assert not lost(grade({"a.py": notebook(linear.source)}))
    assert not lost(grade({"a.ipynb": linear.source}))


def test_a_cut_off_notebook_is_graded_as_far_as_it_goes_and_flagged(grade, linear):
    result = grade({"a.ipynb": notebook(linear.source, "print('the end')")[:-70]})
    assert (result.status, result.score) == ("flagged", linear.points)
    assert "cut off" in result.message


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "no `.py`"),
        ({"a.py": b"\x7fELF\x00\x01"}, "isn't a text file"),
        ({"a.ipynb": b"%PDF-1.7"}, "is a PDF"),
        ({"a.ipynb": b""}, "is empty"),
        ({"a.ipynb": b"<html>"}, "a web page"),
        ({"a.ipynb": b'{"cells": 3}'}, "valid notebook"),
        ({"a.ipynb": b'{"a":' * 5000}, "valid notebook"),
        ({"a.py": b"x = 1\n" * 100_000}, "more than"),
    ],
)
def test_an_unreadable_submission_names_the_cause(grade, files, words):
    result = grade(files)
    assert (result.status, result.score) == ("unreadable", 0)
    assert words in result.message


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "шаг"), ("shift_jis", "表"), ("gbk", "步")]
)
def test_a_coding_line_is_honoured(grade, linear, encoding, word):
    module = rewritten(linear, predict=f"{word} = '{word}'\nreturn X @ w")
    text = f'#!/bin/python\n# -*- coding: {encoding} -*-\n{module}\nanswer_why_descent = "{word}"'
    result = grade(text.encode(encoding, errors="replace"))
    assert not lost(result)
    assert result.questions[0].text == word


@pytest.mark.parametrize(
    ("file", "use"),
    [
        ("tools.py", "from tools import dot"),
        ("tools.py", "from tools import *"),
        ("lib/tools.py", "import lib.tools as t\ndot = t.dot"),
    ],
)
def test_helpers_in_a_second_file(grade, linear, file, use):
    module = f"{use}\n" + rewritten(linear, predict="return dot(X, w)")
    helper = "def dot(a, b): return a @ b\nwhile True: pass"
    assert not lost(grade({"hw/main.py": module, f"hw/{file}": helper}))


def test_the_file_that_was_worked_on_is_graded(grade, linear):
    stub, done = stub_module(linear), linear.source
    for module, cell, graded in (
        (stub, done, "a.ipynb"),
        (done, stub, "linear_regression.py"),
        (done, done, "linear_regression.py"),
        (done, "from linear_regression import *", "linear_regression.py"),
    ):
        result = grade({"linear_regression.py": module, "a.ipynb": notebook(cell)})
        assert (result.status, result.score, result.graded_file) == ("graded", 30, graded)


def test_two_different_sets_of_answers_are_flagged(grade, linear):
    result = grade({"a.py": linear.source, "b.py": rewritten(linear, predict="return w")})
    assert result.status == "flagged"
    assert "`b.py`" in result.message


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.py", 'answer_why_descent = """\n    It costs $\\alpha$ less.\n"""'),
        (
            "a.ipynb",
            notebook(
                ("markdown", "<!-- question: why_descent -->"),
                ("markdown", "*Write your answer here.*\nIt costs $\\alpha$ less."),
                ("markdown", "<!-- end of answer -->\nNext"),
            ),
        ),
    ],
)
def test_written_answers_are_read_as_typed(grade, file, text):
    assert grade({file: text}).questions[0].text == "It costs $\\alpha$ less."


@settings(max_examples=60)
@given(data=st.data())
def test_any_damage_gives_a_result(grade, linear, data):
    name, text = data.draw(
        st.sampled_from([("a.py", linear.source), ("a.ipynb", notebook(linear.source))])
    )
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 200))
    junk = data.draw(st.binary() | st.sampled_from([b'"""', b"(", b"\\", b"\n@", b"\n\t", b"\x0c"]))
    result = grade({name: text[:start].encode() + junk + text[end:].encode()}, public_only=True)
    assert result.status != "error", result.message
    assert len(result.exercises) == len(linear.exercises)
