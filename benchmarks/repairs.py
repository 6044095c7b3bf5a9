"""How many wrong functions get a proven repair, how large it is, and what the search costs.

    python -m benchmarks.repairs DATA     the real attempts of `attempts.py`
    python -m benchmarks.repairs          the bundled course's mistakes, with its lists hidden

A patch's size is its tree edit distance from the student's code, over that code's nodes.
"""

import ast
import os
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import cyclopts

from autograder.course.assignment import Assignment
from autograder.course.locations import bundled_course
from autograder.course.reader import read_assignment
from autograder.course.variants import with_mistake
from autograder.diagnosis.repair.repairer import Repairer
from autograder.grading.cases import record_cases
from autograder.grading.examiner import Examiner
from autograder.grading.result import ExerciseResult, Result
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from benchmarks.attempts import QUESTIONS, attempts, write_assignment

Tree = tuple[str, tuple["Tree", ...]]
Attempt = tuple[Submission, str]
"""With the exercise to grade."""


def main(
    data: Path | None = None, *, sample: int = 10**6, alone: bool = False, held_out: bool = False
) -> None:
    """`sample` is for each assignment. With `alone`, the questions have no alternatives.

    `held_out` takes only the random fifth that the search wasn't developed on.
    """
    print("| Assignment | Wrong | Repaired | Patch | Seconds each |\n|---|--:|--:|--:|--:|")
    patches, seconds = list[float | None](), 0.0
    with TemporaryDirectory() as course:
        for assignment, wrong in real(data, Path(course), alone) if data else listed():
            if held_out:
                random.Random(15).shuffle(wrong)
                del wrong[len(wrong) // 5 :]
            chosen = random.Random(0).sample(wrong, min(sample, len(wrong)))
            outcomes, spent = repaired(assignment, chosen)
            sizes = [patch_size(*each) for each in outcomes]
            _print_row(assignment.name, sizes, spent)
            patches, seconds = patches + sizes, seconds + spent
    _print_row("all", patches, seconds)


def real(data: Path, course: Path, alone: bool) -> Iterator[tuple[Assignment, list[Attempt]]]:
    for question in QUESTIONS:
        assignment = read_assignment(write_assignment(question, data, course, alone=alone))
        yield assignment, [(each, question.function) for each in attempts(question, data)]


def listed() -> Iterator[tuple[Assignment, list[Attempt]]]:
    for path in sorted(bundled_course().glob("*/mistakes.py")):
        whole, wrong = read_assignment(path.parent), []
        for mistake in (each for exercise in whole.exercises for each in exercise.mistakes):
            files = {whole.main_file: with_mistake(whole.source, mistake).encode()}
            wrong.append((Submission(mistake.name, files), mistake.exercise))
        exercises = tuple(replace(each, mistakes=()) for each in whole.exercises)
        yield replace(whole, exercises=exercises), wrong


def repaired(
    assignment: Assignment, wrong: Iterable[Attempt]
) -> tuple[list[tuple[Submission, ExerciseResult]], float]:
    """Those that are started and lose marks, and the processor time of all their searches."""
    cases, graded = record_cases(assignment), list[tuple[Submission, Result]]()
    with Grader(assignment, cases) as grader:
        for submission, exercise in wrong:
            result = grader.grade(submission, only=[exercise])
            assert result.exercises, result.message
            [own] = result.exercises
            if own.failure and own.group not in ("not_started", "missing"):
                graded.append((submission, result))
    start = sum(os.times()[:4])
    with Examiner(assignment, cases) as examiner:
        repairer = Repairer(examiner)
        done = [
            (each, repairer.repaired(each.files, result).exercises[0]) for each, result in graded
        ]
    return done, sum(os.times()[:4]) - start


def patch_size(submission: Submission, result: ExerciseResult) -> float | None:
    if not result.repair:
        return None
    [text] = submission.files.values()
    old = {getattr(node, "name", ""): node for node in ast.parse(text).body}
    pairs = [(old[getattr(node, "name", "")], node) for node in ast.parse(result.repair.code).body]
    before, after = (tuple(map(_tree, nodes)) for nodes in zip(*pairs, strict=True))
    size = _distance(before, after) / _distance(before, ())
    _distance.cache_clear()
    return size


def _tree(node: ast.AST) -> Tree:
    """Docstrings and the marks of reading and writing would make every patch look smaller."""
    label = [value for _, value in ast.iter_fields(node) if not isinstance(value, ast.AST | list)]
    parts = (
        part
        for part in ast.iter_child_nodes(node)
        if not isinstance(part, ast.expr_context)
        and not (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
    )
    return f"{type(node).__name__} {label}", tuple(map(_tree, parts))


@cache
def _distance(first: tuple[Tree, ...], second: tuple[Tree, ...]) -> int:
    """The fewest nodes to delete, insert or relabel that turn one forest into another."""
    if first == second or not (first and second):
        return (
            0 if first == second else sum(1 + _distance(parts, ()) for _, parts in first + second)
        )
    (label, parts), (other, other_parts) = first[-1], second[-1]
    if first[-1] == second[-1]:
        return _distance(first[:-1], second[:-1])
    if first[0] == second[0]:
        return _distance(first[1:], second[1:])
    return min(
        1 + _distance(first[:-1] + parts, second),
        1 + _distance(first, second[:-1] + other_parts),
        _distance(first[:-1], second[:-1]) + _distance(parts, other_parts) + (label != other),
    )


def _print_row(name: str, patches: list[float | None], seconds: float) -> None:
    sizes = [each for each in patches if each is not None]
    share, each = len(sizes) / len(patches), seconds / len(patches)
    print(f"| {name} | {len(patches)} | {share:.1%} | {mean(sizes or [0]):.2f} | {each:.2f} |")


if __name__ == "__main__":
    cyclopts.run(main)
