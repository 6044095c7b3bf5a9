import compileall
import csv
import shutil
import statistics
import tempfile
from pathlib import Path

import cyclopts

import autograder
from autograder.course.assignment import Assignment
from autograder.course.locations import assignments_in, bundled_course
from autograder.course.reader import read_assignment
from autograder.grading.cases import record_cases
from autograder.runs.workers import core_count
from benchmarks import contenders
from benchmarks.classes import write_class
from benchmarks.contenders import BIN, timed


def main(*names: str, students: int = 200, sample: int = 8, large: int = 2000) -> None:
    """Time `autograder grade` against otter, pytest and the floor, and print Markdown tables.

    Parameters
    ----------
    names
        Assignments of the bundled course. By default, all.
    students
        The size of each class.
    sample
        How many of them otter and pytest are timed on. With 0, they are left out.
    large
        The size of the large class, for the first assignment. With 0, the second table is left out.
    """
    compileall.compile_dir(Path(autograder.__file__).parent, quiet=1)  # as installing does
    folders = [bundled_course() / name for name in names] or assignments_in(bundled_course())
    assignments = list(map(read_assignment, folders))
    print(f"Milliseconds for each submission, on {core_count()} cores.\n")
    _row(
        "Assignment",
        "Wrong",
        "Ours",
        "No reuse",
        "Floor",
        "otter",
        "pytest",
        "× otter",
        "× pytest",
        "÷ floor",
    )
    _row(*["---"] * 10)
    with tempfile.TemporaryDirectory() as scratch:
        times = [_compare(each, Path(scratch, each.name), students, sample) for each in assignments]
        if large:
            _scale(assignments[0], Path(scratch, assignments[0].name), times[0], large, sample)


def _compare(assignment: Assignment, scratch: Path, students: int, sample: int) -> float:
    cases = record_cases(assignment)
    paths = write_class(assignment, cases, scratch / "class", students)
    ours = contenders.grade(assignment, scratch / "class", scratch / "out")[0] / students
    unshared = contenders.grade(assignment, scratch / "class", scratch / "out2", reuse=False)[0]
    floor = contenders.floor(assignment, cases, paths)
    otter = pytest = float("nan")
    if sample:
        package = contenders.ordinary_otter_package(assignment, scratch / "otter")
        otter = contenders.otter_run(package, paths[:sample], scratch / "otter")
        pytest = contenders.plain_pytest(assignment, paths[:sample], scratch / "pytest")
    with (scratch / "out/grades.csv").open() as file:
        wrong = sum(row["total"] != row["max"] for row in csv.DictReader(file))
    times = (f"{1000 * each:.1f}" for each in (ours, unshared / students, floor, otter, pytest))
    ratios = f"{otter / ours:.0f}", f"{pytest / ours:.0f}", f"{ours / floor:.1f}"
    _row(assignment.name, f"{wrong} of {students}", *times, *ratios)
    return ours


def _scale(assignment: Assignment, scratch: Path, usual: float, large: int, sample: int) -> None:
    paths = write_class(assignment, record_cases(assignment), scratch / "large", large)
    seconds, megabytes = contenders.grade(assignment, scratch / "large", scratch / "large-out")
    print()
    _row(assignment.name, "")
    _row("---", "---")
    _row(f"{large:,} submissions", f"{seconds:.1f} s; the parent's peak is {megabytes:.0f} MB")
    _row("cost for each, against the first table", f"{seconds / large / usual:.2f} times")

    def one_more(folder: Path, path: Path) -> float:
        shutil.copy(path, folder / f"late-{path.name}")
        return contenders.grade(assignment, folder, scratch / "out")[0]

    (scratch / "one").mkdir()
    for title, folder, new in (
        ("one submission, cases already recorded", scratch / "one", paths[:5]),
        ("the first table's class, and one new submission", scratch / "class", paths[5:10]),
    ):
        _row(title, f"{statistics.median(one_more(folder, path) for path in new):.2f} s")
    helps = (timed(BIN / "autograder", "--help")[0] for _ in range(9))
    _row("`autograder --help`", f"{statistics.median(helps):.2f} s")
    if sample:
        timed(BIN / "autograder", "build", assignment.name, "--out", scratch / "dist", cwd=scratch)
        trivial = {"trivial": "@test_case(points=1)\ndef test_nothing(env): pass"}
        ours, least = (
            contenders.otter_run(package, paths[:sample], scratch / "otter") * core_count()
            for package in (
                scratch / f"dist/{assignment.name}-autograder.zip",
                contenders.otter_package(trivial, scratch / "trivial"),
            )
        )
        _row(
            "our package under `otter run`, against one trivial test",
            f"{ours:.2f} s against {least:.2f} s: {ours / least:.2f} times",
        )


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    cyclopts.run(main)
