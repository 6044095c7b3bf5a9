"""Each contender returns its wall-clock seconds for each submission, with every core in use."""

import os
import select
import subprocess
import sys
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from autograder.course.assignment import Assignment, Check
from autograder.course.reader import HIDDEN_CHECKS, PUBLIC_CHECKS, read_assignment
from autograder.grading.cases import Cases
from autograder.grading.rehearsal import Scene, fresh, perform, rehearse
from autograder.runs.workers import core_count, workers
from autograder.values import is_close

BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(Path(__file__).parents[1]),
    "OPENBLAS_NUM_THREADS": "1",
}
_FIXTURE = """
import runpy, pytest
@pytest.fixture(scope="session")
def env(): return runpy.run_path({!r})
"""
_NO_REUSE = """
from autograder.grading import replay
from autograder.cli import main
replay.REMEMBERED_BYTES = 0
main()"""


def timed(*command: Any, cwd: Path | None = None, ok: Sequence[int] = (0,)) -> tuple[float, float]:
    """A command's seconds, and the peak megabytes of its own process."""
    start, peak = time.perf_counter(), 0
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, **quiet) as process:
        ended = os.pidfd_open(process.pid)
        while not select.select([ended], [], [], 0.1)[0]:
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        os.close(ended)
    if process.returncode not in ok:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, peak / 2**20


def grade(
    assignment: Assignment, folder: Path, out: Path, *, reuse: bool = True
) -> tuple[float, float]:
    program = [BIN / "autograder"] if reuse else [sys.executable, "-c", _NO_REUSE]
    return timed(*program, "grade", assignment.folder, folder, "--out", out)


def otter_package(tests: dict[str, str], folder: Path) -> Path:
    (folder / "tests").mkdir(parents=True)
    for name, body in tests.items():
        head = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
        (folder / "tests" / f"{name}.py").write_text(head + body)
    timed(BIN / "otter", "generate", cwd=folder)
    return next(folder.glob("*.zip"))


def ordinary_otter_package(assignment: Assignment, folder: Path) -> Path:
    tests = {
        exercise.name: "".join(
            f"\n@test_case(points=1){_test(assignment, c)}" for c in exercise.checks
        )
        for exercise in assignment.exercises
    }
    return otter_package(tests, folder)


def otter_run(package: Path, submissions: Sequence[Path], scratch: Path) -> float:
    scratch.mkdir(exist_ok=True)
    return _side_by_side(
        [(BIN / "otter", "run", "-a", package, "-o", scratch, each) for each in submissions],
        scratch,
    )


def plain_pytest(assignment: Assignment, submissions: Sequence[Path], folder: Path) -> float:
    folder.mkdir()
    tests = "".join(_test(assignment, check) for check in assignment.checks)
    for each in submissions:
        (folder / f"test_{each.name}").write_text(_FIXTURE.format(str(each)) + tests)
    files = sorted(folder.iterdir())
    return _side_by_side(
        [(BIN / "pytest", "-q", "-p", "no:cacheprovider", each) for each in files],
        folder,
        ok=(0, 1),
    )


def floor(assignment: Assignment, cases: Cases, submissions: Sequence[Path]) -> float:
    """Only the time inside the students' functions."""
    cores = core_count()
    with workers(cores) as pool:
        shares = [
            submissions[n * len(submissions) // cores : (n + 1) * len(submissions) // cores]
            for n in range(cores)
        ]
        seconds = sum(pool.map(partial(_call_everything, assignment.folder, cases), shares))
    return seconds / cores / len(submissions)


def _call_everything(folder: Path, cases: Cases, submissions: Sequence[Path]) -> float:
    assignment, seconds = read_assignment(folder), 0.0
    with warnings.catch_warnings(action="ignore"), redirect_stdout(None):
        scripts = [rehearse(assignment, each, cases[each.name]) for each in assignment.checks]
        scenes = [
            (scene, _calls(assignment, s.check, scene)) for s in scripts for scene in s.scenes
        ]
        for path in submissions:
            names: dict[str, Any] = {}
            exec(path.read_text(encoding="utf-8"), names)
            seconds += sum(_time_scene(names, scene, calls) for scene, calls in scenes)
    return seconds


def _calls(assignment: Assignment, check: Check, scene: Scene) -> list[tuple[Any, ...]]:
    calls = []

    def solution(name: str, *args: Any) -> Any:
        return getattr(assignment.solution, name)(*fresh(args))

    def student(name: str, *args: Any) -> Any:
        calls.append(fresh(args))
        return solution(name, *args)

    perform(check, scene.case, student, solution)
    return calls


def _time_scene(names: dict[str, Any], scene: Scene, calls: list[tuple[Any, ...]]) -> float:
    """As in the check, a wrong answer ends the case. The next call might never end."""
    seconds = 0.0
    for made, (step, args) in enumerate(
        zip(scene.student_steps, map(fresh, calls), strict=True), 1
    ):
        function, start = names[step.function], time.perf_counter()
        try:
            answer = function(*args)
        except Exception:
            answer = None
        seconds += time.perf_counter() - start
        if len(scene.slots) <= made < len(calls) and not is_close(answer, step.answer):
            break
    return seconds


def _test(assignment: Assignment, check: Check) -> str:
    file = PUBLIC_CHECKS if check.public else HIDDEN_CHECKS
    return f"""
def {check.name}(env):
    from benchmarks.ordinary import run_check
    run_check({str(assignment.folder)!r}, {file!r}, {check.name!r}, {check.fixtures!r}, env)
"""


def _side_by_side(commands: list[tuple[Any, ...]], cwd: Path, ok: Sequence[int] = (0,)) -> float:
    """The mean time of a run, over the cores. A sample's idle end isn't held against it."""
    with ThreadPoolExecutor(core_count()) as threads:
        times = list(threads.map(lambda command: timed(*command, cwd=cwd, ok=ok)[0], commands))
    return sum(times) / len(times) / core_count()
