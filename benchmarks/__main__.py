import compileall
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Literal, get_args

import cyclopts

import autograder
from autograder.course.assignment import Assignment
from autograder.course.locations import assignments_in, bundled_course
from autograder.course.reader import read_assignment
from autograder.runs.workers import core_count
from benchmarks import attempts as real
from benchmarks.classes import Modules, generate_class, hand_in
from benchmarks.contenders import (
    BIN,
    Marking,
    grade,
    otter_package,
    otter_run,
    plain_pytest,
    timed,
)
from benchmarks.floor import floor
from benchmarks.term import grade_a_term

Table = Literal["marks", "repairs", "floor", "examples", "attempts", "waits", "term"]
Row = dict[str, str]

EXAMPLES = Path(__file__).parents[1] / "examples/reference"
FLOOR_SAMPLE = 100


def main(
    *tables: Table,
    only: tuple[str, ...] = (),
    students: int = 200,
    large: int = 2000,
    sample: int = 4,
    attempts: Path | None = None,
) -> None:
    """Time `autograder grade` beside otter, pytest and the floor, and print Markdown tables.

    It exits with 1 if they don't all agree on who passes.

    Parameters
    ----------
    tables
        By default, all.
    only
        Names of assignments. By default, all that a table has.
    students
        The size of each class.
    large
        The size of each class in the tables of the floor and the term.
    sample
        How many of a class otter and pytest are timed on. Each four hold every kind.
    attempts
        The unpacked data.zip of github.com/githubhuyang/refactory, for the table of real attempts.
    """
    compileall.compile_dir(Path(autograder.__file__).parent, quiet=1)  # as installing does
    print(f"Times are milliseconds for each submission, on {core_count()} cores.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = _Bench(Path(scratch), only, students, large, sample, attempts)
        for table in tables or get_args(Table):
            _print(table, getattr(bench, table)())
    if bench.disagreements:
        sys.exit("\n".join(["", *bench.disagreements]))


class _Bench:
    """Each table is a method."""

    def __init__(
        self,
        scratch: Path,
        only: tuple[str, ...],
        students: int,
        large: int,
        sample: int,
        attempts: Path | None,
    ) -> None:
        self._scratch, self._only, self._attempts = scratch, only, attempts
        self._students, self._large, self._sample = students, large, sample
        self._course = self._chosen(assignments_in(bundled_course()))
        self._class = cache(generate_class)
        self.disagreements: list[str] = []

    def marks(self) -> Iterator[Row]:
        for assignment in self._course:
            modules = self._class(assignment, self._students)
            yield self._race(assignment, modules, ["trivial otter", "otter", "pytest"])

    def repairs(self) -> Iterator[Row]:
        for assignment in self._course:
            modules = self._class(assignment, self._students)
            yield self._race(assignment, modules, ["trivial otter"], repairs=True)

    def floor(self) -> Iterator[Row]:
        for assignment in self._course:
            modules = self._class(assignment, self._large)
            ours = grade(assignment, hand_in(modules, self._new()), self._new(), "--no-repairs")
            least = floor(assignment, _first(modules, FLOOR_SAMPLE), self._new())
            yield _beginning(assignment, ours) | {
                "Floor": _milliseconds(least),
                "÷ floor": f"{ours.seconds_each / least.seconds_each:.1f}",
                "Agree": self._agreement(assignment, ours, {"the floor": least}),
                "Parent's MB": f"{ours.megabytes:.0f}",
            }

    def examples(self) -> Iterator[Row]:
        for assignment in self._chosen(
            EXAMPLES / name for name in ("neighbours", "orders", "rings")
        ):
            yield self._race(assignment, self._class(assignment, self._students), ["otter"])

    def attempts(self) -> Iterator[Row]:
        for question in real.QUESTIONS if self._attempts else ():
            folder = real.write_assignment(question, self._attempts, self._new())
            halves = [
                Random(0).sample(
                    list(real.attempts(question, self._attempts, label)), self._students // 2
                )
                for label in ("correct", "wrong")
            ]
            modules = {
                each.student: b"".join(each.files.values()).decode()
                for each in chain(*zip(*halves, strict=True))
            }
            for assignment in self._chosen([folder]):
                yield self._race(assignment, modules, ["trivial otter", "otter"])

    def waits(self) -> Iterator[Row]:
        assignment = self._course[0]
        modules = self._class(assignment, self._students)
        for title, size in (("one submission, cases recorded", 1), ("one more in a class", None)):
            folder, scratch = hand_in(_first(modules, size), self._new()), self._new()
            grade(assignment, folder, scratch, "--no-repairs")
            waits = []
            for number, module in enumerate(islice(modules.values(), 1, 6)):
                (folder / f"late{number}.py").write_text(f"{module}# late\n", encoding="utf-8")
                marking = grade(assignment, folder, scratch, "--no-repairs")
                waits.append(marking.seconds_each * len(marking.passed))
            yield {"Wait": title, "Seconds": f"{statistics.median(waits):.2f}"}
        helps = (timed(BIN / "autograder", "--help").seconds for _ in range(9))
        yield {"Wait": "`autograder --help`", "Seconds": f"{statistics.median(helps):.2f}"}
        built = self._new()  # a course of its own, since `build` also writes the handout
        shutil.copytree(assignment.folder, built / "reference" / assignment.name)
        timed(BIN / "autograder", "build", assignment.name, "--out", built / "dist", cwd=built)
        for title, package in (
            ("our package", built / f"dist/{assignment.name}-autograder.zip"),
            ("one trivial test", otter_package(assignment, self._new(), trivial=True)),
        ):
            marking = otter_run(package, _first(modules, self._sample), self._new())
            seconds = marking.seconds_each * core_count()
            yield {"Wait": f"`otter run` with {title}", "Seconds": f"{seconds:.2f}"}

    def term(self) -> Iterator[Row]:
        assignment, course = self._course[0], self._new()
        grade_a_term(assignment, self._class(assignment, 8), self._large, course)
        for title in ("first run", "second run"):
            run = timed(BIN / "autograder", "term", "grades", "--out", "term", cwd=course)
            yield {"`autograder term`": title, "Seconds": f"{run.seconds:.1f}"}

    def _race(
        self, assignment: Assignment, modules: Modules, rivals: list[str], *, repairs: bool = False
    ) -> Row:
        options = [] if repairs else ["--no-repairs"]
        ours = grade(assignment, hand_in(modules, self._new()), self._new(), *options)
        row, sample = _beginning(assignment, ours), _first(modules, self._sample)
        markings = {name: self._rival(name, assignment, sample) for name in rivals}
        for name, theirs in markings.items():
            row[name] = _milliseconds(theirs)
            row[f"× {name}"] = f"{theirs.seconds_each / ours.seconds_each:.0f}"
        markings.pop("trivial otter", None)
        return row | ({"Agree": self._agreement(assignment, ours, markings)} if markings else {})

    def _rival(self, name: str, assignment: Assignment, modules: Modules) -> Marking:
        if name == "pytest":
            return plain_pytest(assignment, modules, self._new())
        package = otter_package(assignment, self._new(), trivial=name == "trivial otter")
        return otter_run(package, modules, self._new())

    def _agreement(self, assignment: Assignment, ours: Marking, others: dict[str, Marking]) -> str:
        pairs = [(name, student) for name in others for student in others[name].passed]
        differences = [
            f"{assignment.name}: {name} {'fails' if ours.passed[student] else 'passes'} {student}."
            for name, student in pairs
            if others[name].passed[student] != ours.passed[student]
        ]
        self.disagreements += differences
        return f"{len(pairs) - len(differences)} of {len(pairs)}"

    def _chosen(self, folders: Iterable[Path]) -> list[Assignment]:
        return [read_assignment(f) for f in folders if not self._only or f.name in self._only]

    def _new(self) -> Path:
        """A path that nothing has used."""
        return Path(tempfile.mkdtemp(dir=self._scratch), "new")


def _first(modules: Modules, count: int | None) -> Modules:
    return dict(islice(modules.items(), count))


def _beginning(assignment: Assignment, ours: Marking) -> Row:
    wrong = f"{list(ours.passed.values()).count(False)} of {len(ours.passed)}"
    return {"Assignment": assignment.name, "Wrong": wrong, "Ours": _milliseconds(ours)}


def _milliseconds(marking: Marking) -> str:
    return f"{1000 * marking.seconds_each:.1f}"


def _print(title: str, rows: Iterable[Row]) -> None:
    for number, row in enumerate(rows):
        if not number:
            print(f"\n### {title}\n\n|", " | ".join(row), f"|\n|{'---|' * len(row)}")
        print("|", " | ".join(row.values()), "|", flush=True)


if __name__ == "__main__":
    cyclopts.run(main)
