"""What is loaded, and what is left out."""

import json

import pytest

from tests.writing import lost, notebook, rewritten


def test_one_missing_library_spares_the_others_on_its_line(grade, linear):
    module = linear.source.replace("import numpy as np", "import pandas as pd, numpy as np")
    assert not lost(grade(module))


def test_long_experiments_never_zero_everything(grade, linear):
    """`np.mean` in a function must not make the variable `mean` needed."""
    run = "w{0} = fit_sgd(np.ones((500, 2)), np.ones(500), np.zeros(2), 0.00{0}, 10_000)"
    runs = [run.format(n) for n in range(1, 7)]
    cells = notebook(linear.source, *runs, "mean = (w1 + w2 + w3 + w4 + w5 + w6) / 6")
    assert not lost(grade({"a.ipynb": cells}))


@pytest.mark.parametrize(
    "clutter",
    [
        "from sklearn.linear_model import Ridge\nmodel = Ridge\npredict = model.predict",
        "import scipy.linalg\nnormal_equation = scipy.linalg.lstsq",
        "def run():\n    global train_loss\n    train_loss = 0.3\nrun()",
        'DATA = """\n' + "5.1,3.5,1.4,0.2,5.1,3.5,1.4,0.2,Iris-setosa\n" * 1000 + '"""\nprint "a"',
    ],
    ids=["method", "library function", "global", "pasted data and a syntax error"],
)
def test_more_clutter_costs_nothing(grade, linear, clutter):
    assert not lost(grade(f"{linear.source}\n{clutter}\n"))


def test_a_main_guard_changes_no_setting(grade, linear):
    module = rewritten(linear, predict='return X @ w * CONFIG["scale"]')
    guard = 'CONFIG = {"scale": 1}\nif __name__ == "__main__":\n    CONFIG["scale"] = 2'
    assert not lost(grade(f"{module}\n{guard}\n"))


def test_a_line_that_restores_a_numpy_name_is_loaded(grade, linear):
    module = rewritten(linear, predict="return (X @ w).astype(np.float)")
    assert not lost(grade(f"{module}\nnp.float = float\n"))


@pytest.mark.parametrize(
    ("first", "steps"),
    [
        ("from tqdm import tqdm_notebook", "tqdm_notebook(range(steps))"),
        ("from tqdm import notebook", "notebook.tqdm(range(steps))"),
        ("import matplotlib.pyplot as plt; _, (a, b, c) = plt.subplots(1, 3)", "range(steps)"),
        ("print(gradient.__name__)", "range(steps)"),
    ],
)
def test_showing_things_costs_nothing(grade, linear, first, steps):
    body = f"{first}\nfor _ in {steps}:\n    w0 = w0 - alpha * gradient(w0)\nreturn w0"
    assert not lost(grade(rewritten(linear, gradient_descent=body)))


def test_half_an_emoji_in_an_output_costs_nothing(grade, linear):
    book = json.loads(notebook("print(1)", linear.source))
    book["cells"][0]["outputs"] = [{"text": "\ud83d"}]
    assert not lost(grade({"a.ipynb": json.dumps(book)}))


def test_a_definition_in_the_else_of_a_main_guard_counts(grade, linear):
    guard = 'if __name__ == "__main__":\n    pass\nelse:\n    def predict(X, w): return 0'
    assert list(lost(grade(f"{linear.source}\n{guard}\n"))) == ["predict"]


def test_thousands_of_needed_helpers_load_in_time(grade, linear):
    chain = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(8000))
    module = rewritten(linear, predict="return X @ w if first else 0")
    assert not lost(grade(f"{module}\n{chain}first = f0\n"))
