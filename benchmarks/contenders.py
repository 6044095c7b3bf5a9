"""Each way to mark a class gives its wall-clock time with every core in use, and who passed."""

import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from autograder.course.assignment import Assignment, Check
from autograder.course.locations import DATA, HIDDEN_CHECKS, PUBLIC_CHECKS
from autograder.runs.workers import core_count
from benchmarks.classes import Modules, notebook_of

BIN = Path(sys.executable).parent
_ENVIRONMENT = os.environ | {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(Path(__file__).parents[1]),
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
_TRIVIAL = "\n@test_case(points=1)\ndef test_nothing(env): pass\n"
_FIXTURE = """
import runpy, pytest
@pytest.fixture(scope="session")
def env(): return runpy.run_path({!r})
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The peak of the command's own process."""
    exit_code: int


@dataclass(frozen=True)
class Marking:
    seconds_each: float
    passed: dict[str, bool]
    """Whether each student passed every check of values."""
    megabytes: float = 0


def timed(
    *command: Any, cwd: Path | None = None, ok: Sequence[int] = (0,), **variables: str
) -> Run:
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        streams: Any = {"stdout": output, "stderr": output}
        with subprocess.Popen(command, cwd=cwd, env=_ENVIRONMENT | variables, **streams) as process:
            ended = os.pidfd_open(process.pid)
            while not select.select([ended], [], [], 0.1)[0]:
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            os.close(ended)
        seconds = time.perf_counter() - start
        if process.returncode not in ok:
            output.seek(0)
            raise RuntimeError(
                f"{command} failed:\n{output.read()[-2000:].decode(errors='replace')}"
            )
    return Run(seconds, peak / 2**20, process.returncode)


def grade(assignment: Assignment, submissions: Path, scratch: Path, *options: str) -> Marking:
    """`autograder grade`. It finds nothing from an earlier run, unless that had this `scratch`."""
    course = scratch / assignment.name
    if not course.exists():
        shutil.copytree(assignment.folder, course, ignore=shutil.ignore_patterns(".*", "__*__"))
    command = BIN / "autograder", "grade", course, submissions, "--out", scratch / "out", *options
    run = timed(*command, XDG_CACHE_HOME=str(scratch / "cache"))
    passed = {
        path.stem: all(map(_passes, json.loads(path.read_bytes())["exercises"]))
        for path in scratch.glob("out/results/*.json")
    }
    return Marking(run.seconds / len(list(submissions.iterdir())), passed, run.megabytes)


def _passes(exercise: dict[str, Any]) -> bool:
    """The others know no marks for form."""
    checks = [check for check in exercise["checks"] if check["kind"] != "form"]
    return bool(checks) and not any(check["failure"] for check in checks)


def otter_package(assignment: Assignment, folder: Path, *, trivial: bool = False) -> Path:
    """With the assignment's checks as ordinary tests, or with one test that does nothing."""
    given = furnish(assignment, folder)
    tests = {
        f"q{number}": "".join(f"\n@test_case(points=1){_test(assignment, c)}" for c in each.checks)
        for number, each in enumerate(assignment.exercises)
    }
    (folder / "tests").mkdir()
    for name, body in ({"trivial": _TRIVIAL} if trivial else tests).items():
        head = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
        (folder / "tests" / f"{name}.py").write_text(head + body, encoding="utf-8")
    timed(BIN / "otter", "generate", *given, cwd=folder)
    return next(folder.glob("*.zip"))


def otter_run(package: Path, modules: Modules, scratch: Path) -> Marking:
    def mark(student: str) -> tuple[float, bool]:
        (folder := scratch / student).mkdir(parents=True)
        (folder / "work.ipynb").write_text(notebook_of(modules[student]), encoding="utf-8")
        run = timed(BIN / "otter", "run", "-a", package, "work.ipynb", cwd=folder)
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        marked = [test for test in tests if "max_score" in test]
        return run.seconds, bool(marked) and all(t["score"] == t["max_score"] for t in marked)

    return _side_by_side(mark, modules)


def plain_pytest(assignment: Assignment, modules: Modules, folder: Path) -> Marking:
    furnish(assignment, folder)
    tests = "".join(_test(assignment, check) for check in assignment.checks)

    def mark(student: str) -> tuple[float, bool]:
        (folder / f"{student}.py").write_text(modules[student], encoding="utf-8")
        file = folder / f"test_{student}.py"
        file.write_text(_FIXTURE.format(f"{student}.py") + tests, encoding="utf-8")
        options = "-q", "--tb=no", "-p", "no:cacheprovider"
        run = timed(BIN / "pytest", *options, file, cwd=folder, ok=(0, 1))
        return run.seconds, run.exit_code == 0

    return _side_by_side(mark, modules)


def furnish(assignment: Assignment, folder: Path) -> list[str]:
    """Make a folder with what a student's code finds in a handout. Returns its entries."""
    folder.mkdir(parents=True)
    if assignment.workspace.data:
        shutil.copytree(assignment.workspace.data, folder / DATA)
    for name, text in assignment.provided.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    return sorted(path.name for path in folder.iterdir())


def description_of(assignment: Assignment, check: Check) -> tuple[str, str, int, float]:
    """What an `OrdinaryCheck` is made from."""
    file = assignment.folder.resolve() / (PUBLIC_CHECKS if check.public else HIDDEN_CHECKS)
    time_limit = assignment.exercise(check.exercise).task.time_limit
    return str(file), check.name, assignment.outline.seed, time_limit


def _test(assignment: Assignment, check: Check) -> str:
    return f"""
def {check.name}(env):
    from benchmarks.ordinary import OrdinaryCheck
    OrdinaryCheck{description_of(assignment, check)!r}.run(env)
"""


def _side_by_side(mark: Callable[[str], tuple[float, bool]], modules: Modules) -> Marking:
    """The mean time of a run, over the cores. A sample's idle end isn't held against it."""
    with ThreadPoolExecutor(core_count()) as threads:
        times, passed = zip(*threads.map(mark, modules), strict=True)
    return Marking(sum(times) / len(times) / core_count(), dict(zip(modules, passed, strict=True)))
