import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from autograder.course.locations import assignments_in, bundled_course
from autograder.course.reader import read_assignment
from autograder.files import write_whole
from autograder.publish.archive import zipped
from autograder.publish.handout import handout_files, handout_in_memory
from autograder.publish.package import package_files
from autograder.publish.shipped.checker import Checker
from autograder.runs.pool import record_in_parallel
from tests.publish.shop import SHOP

CLAMP = {
    "assignment.toml": """\
title = "Clamping"
seed = 1

[[exercise]]
name = "clamp"
title = "Keep it in range"
points = 4

[[question]]
name = "why"
text = "Why *clamp*?"
points = 1
""",
    "clamping.py": '''\
"""Clamping."""

import numpy as np

SECRET_CEILING = 1


def clamp(x: np.ndarray) -> np.ndarray:
    """`x`, held between 0 and 1."""
    return np.clip(x, 0, SECRET_CEILING)
''',
    "public_checks.py": '''\
import numpy as np

from autograder import assert_close, check


@check("clamp")
def test_low_values(student):
    """Low values are raised to 0."""
    assert_close(student.clamp(np.array([-1.0, 0.5])), [0, 0.5])
''',
    "hidden_checks.py": '''\
import numpy as np

from autograder import assert_close, check


@check("clamp")
def test_high_values(student):
    """High values are lowered to 1."""
    assert_close(student.clamp(np.array([7919.0, 0.5])), [1, 0.5])
''',
}


@pytest.fixture(params=[folder.name for folder in assignments_in(bundled_course())])
def assignment(request, assignments):
    """Each bundled assignment in turn."""
    return assignments(request.param)


@pytest.fixture
def clamping(tmp_path):
    """The folder of a tiny assignment, in a course of its own."""
    folder = tmp_path / "course/reference/clamping"
    for name, text in CLAMP.items():
        write_whole(folder / name, text.encode())
    return folder


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """An assignment with one of everything."""
    folder = tmp_path_factory.mktemp("course") / "shop"
    for name, text in SHOP.items():
        write_whole(folder / name, text.encode())
    return read_assignment(folder)


@pytest.fixture(scope="session")
def in_memory():
    return cache(handout_in_memory)


@pytest.fixture(scope="session")
def handouts(in_memory):
    @cache
    def files(assignment):
        with patch("autograder.publish.handout.handout_in_memory", in_memory):
            return handout_files(assignment)

    return files


@pytest.fixture
def hand_out(tmp_path, handouts):
    """Put an assignment's handout in a folder, with `module` in place of the stub."""

    def hand_out(assignment, module=None, **others):
        files = dict(handouts(assignment))
        for name, text in {assignment.name: module, **others}.items():
            files |= {f"{name}.py": text.encode()} if text else {}
        for name, data in files.items():
            write_whole(tmp_path / "handout" / name, data)
        return tmp_path / "handout"

    return hand_out


@pytest.fixture(scope="session")
def at_home(in_memory):
    """The handout's reports on a module's text, by exercise, made in this process."""

    def at_home(assignment, module, *exercises):
        namespace = {"__name__": "__main__", "In": [module]}
        with assignment.inside():
            exec(module, namespace)
            checker = Checker(namespace, in_memory(assignment))
            return {name: checker.report(name) for name in exercises or assignment.names}

    return at_home


@pytest.fixture(scope="session")
def student_environment(tmp_path_factory):
    """Environment variables under which this package can't be imported."""
    folder = tmp_path_factory.mktemp("without-autograder")
    (folder / "autograder.py").write_text("raise ImportError('students have no autograder')")
    variables = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    return variables | {"PYTHONPATH": str(folder), "PYTHONUTF8": "1"}


@pytest.fixture(scope="session")
def run():
    """Run a command of this Python's environment. Its output holds both streams."""

    def run(command, *arguments, **options):
        program = shutil.which(command, path=Path(sys.executable).parent)
        return subprocess.run(
            [program, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    return run


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """An assignment's autograder zip."""

    @cache
    def package(assignment):
        path = tmp_path_factory.mktemp("package") / "autograder.zip"
        path.write_bytes(zipped(package_files(assignment, record_in_parallel(assignment))))
        return path

    return package
