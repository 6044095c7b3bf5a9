"""Submissions of several files."""

import pytest

from autograder.course.variants import stub_module
from tests.writing import lost, notebook, rewritten


@pytest.mark.parametrize("last", ["return (w0", "raise NotImplementedError"])
def test_an_old_draft_never_silently_beats_the_named_file(grade, linear, last):
    draft = rewritten(linear, **dict.fromkeys(linear.names, "return None"))
    result = grade({"linear_regression.py": rewritten(linear, fit_sgd=last), "old.py": draft})
    assert result.status == "flagged" or result.graded_file == "linear_regression.py"


@pytest.mark.parametrize("file", ["linear_regression (1).py", "linear_regression-1.py"])
def test_a_script_that_only_imports_the_exercises_is_not_graded(grade, linear, file):
    work = rewritten(linear, fit_sgd="raise NotImplementedError")
    script = f"from linear_regression import {', '.join(linear.names)}"
    assert grade({file: work, "try_it.py": script}).graded_file == file


@pytest.mark.parametrize("names", ["*", "predict"])
def test_an_imported_stub_never_replaces_written_code(grade, linear, names):
    cells = notebook(linear.source, f"from linear_regression import {names}")
    assert not lost(grade({"linear_regression.py": stub_module(linear), "a.ipynb": cells}))


@pytest.mark.parametrize(
    ("file", "use"),
    [
        ("hw/lib/tools.py", "import sys\nsys.path.append('lib')\nfrom tools import dot"),
        ("hw/tools.py", "from .tools import dot"),
        ("hw/tools.py", "from hw.tools import dot"),
    ],
)
def test_helpers_imported_in_other_ways(grade, linear, file, use):
    module = f"{use}\n" + rewritten(linear, predict="return dot(X, w)")
    assert not lost(grade({"hw/main.py": module, file: "def dot(a, b): return a @ b"}))


def test_modules_that_import_each_other_in_circles(grade, linear):
    imports = "".join(f"from m{n} import *\n" for n in range(20))
    files = {f"m{n}.py": imports for n in range(190)}
    assert not lost(grade({"a.py": linear.source, **files}))
