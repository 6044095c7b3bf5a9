"""A stub has all that the author gives, and nothing of the answers."""

import ast
from pathlib import Path
from textwrap import dedent

import pytest

from autograder.course.outline import Task
from autograder.course.regions import Regions
from autograder.course.stub import stubs_of
from autograder.errors import Refusal


def stub(source, *names, **sets):
    tasks = [Task(name, "", 1) for name in names]
    tasks += [Task(name, "", 1, sets=tuple(set_.split())) for name, set_ in sets.items()]
    modules = {"a.py": Regions(Path("a.py"), dedent(source).lstrip())}
    made = stubs_of(modules, dict.fromkeys(tasks, "a.py"))["a.py"]
    ast.parse(made.text)
    assert "secret" not in made.text.lower()
    assert "SOLUTION" not in made.text
    return made


@pytest.mark.parametrize(
    "source",
    [
        "def f(x): return secret",
        "def f(x):\n    # the secret\n\n    return 1",
        "def f(\n    x,\n):\n\tyield secret",
        'def f(x):\n    "Doc."\n    # secret\n    return 1',
        "def f(x):\n    @cache\n    def secret(): ...\n    return 1",
        "x = secret\ndef f(x):\n    y = x\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION",
        "### BEGIN SOLUTION\nimport secret\ndef f(x):\n    return secret\n### END SOLUTION",
        "# BEGIN GIVEN\ndef f(x):\n    return secret\n# END GIVEN",
        "from __future__ import annotations\nclass A: secret = 1\ndef f(x) -> A: return A()",
        'def f(x):\n    "Doc."; return secret',
    ],
)
def test_a_function_loses_its_body(source):
    assert "raise NotImplementedError" in stub(source, "f").text


def test_starter_code_stays_with_what_it_uses():
    made = stub(
        """
        SECRET, RATE = 3, None
        HALF = 0.5
        START = 2 * HALF

        def f(x, scale=HALF):
            total = START  # a hint
            for each in x:
                # BEGIN SOLUTION
                # a secret
                total += SECRET
                # END SOLUTION
            return total
        """,
        "f",
    )
    assert made.given == {"HALF", "START"}
    assert "# a hint\n    for each in x:\n        raise NotImplementedError" in made.text


CLASS = """
    @dataclass
    class Model:
        "A model."

        k: int = 1
        _SECRET = 3

        def fit(self):
            return self._tidy()

        def _tidy(self):
            return "tidy"

        def _secret(self):
            return 2

        @staticmethod
        def predict(x):
            "Predict."
            return secret
    """


def test_a_class_keeps_its_fields_and_the_headings_of_its_public_methods():
    text = stub(CLASS, "Model").text
    assert text.count("raise NotImplementedError") == 2
    assert "k: int = 1" in text
    assert "tidy" not in text


def test_a_method_is_given_the_rest_of_its_class():
    made = stub(CLASS, "Model.predict")
    assert made.text.count("raise NotImplementedError") == 1
    assert 'return "tidy"' in made.text
    assert made.given == {"Model"}


def test_variables_are_left_blank_below_the_given_code():
    made = stub(
        """
        # BEGIN GIVEN
        # The data.
        rows = [3, 1]
        rows.sort()
        # END GIVEN
        secret = rows[0]
        low, high = secret, 3
        model = Secret()
        model.fit(secret)
        """,
        "low",
        "model",
    )
    texts = [piece.text for piece in made.pieces]
    assert texts == ["# The data.\nrows = [3, 1]\nrows.sort()", "low = ...", "model = ..."]


@pytest.mark.parametrize(("names", "given"), [(["low"], {"rows"}), (["low", "high"], set())])
def test_what_is_above_is_given_only_if_every_variable_is_marked(names, given):
    source = "rows = [1]\n# BEGIN SOLUTION\nlow = secret\n# END SOLUTION\nhigh = secret"
    assert stub(source, *names).given == given


def test_each_section_has_blanks_for_its_own_names():
    source = "# %% q1\nrows = secret\nn = secret\n# %% q2\nrows.remove(secret)\n# %%"
    pieces = stub(source, q1="rows n", q2="rows").pieces
    assert [(piece.text, *piece.exercises) for piece in pieces] == [
        ("rows = ...\nn = ...", "q1"),
        ("...  # change rows", "q2"),
    ]


@pytest.mark.parametrize(
    ("source", "refusal"),
    [
        ("def f():\n    # BEGIN SOLUTION\n    pass", "a.py:2: `# END SOLUTION` is missing"),
        ("def f():\n    pass\n    # END SOLUTION", "a.py:3: `# BEGIN SOLUTION` is missing"),
        ("def f():\n  g(\n  # BEGIN SOLUTION\n  1\n  # END SOLUTION\n  )", "a.py:3: put whole"),
    ],
)
def test_misplaced_markers_are_refused(source, refusal):
    with pytest.raises(Refusal, match=refusal):
        stub(source, "f")
