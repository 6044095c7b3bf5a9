"""Reasons for a person to look at a result, where a mark may say less than the student did."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from autograder.boundary.errors import Raised
from autograder.course.assignment import Assignment
from autograder.course.outline import Question
from autograder.files import decode
from autograder.grading.result import Answer, ExerciseResult
from autograder.grading.version_gaps import version_gaps
from autograder.loading.answers import is_misplaced
from autograder.loading.work import Work
from autograder.sandbox.obstacles import OBSTACLE
from autograder.sandbox.watch import WAITING


def about_code(
    work: Work, exercises: Sequence[ExerciseResult], errors: list[Raised]
) -> Iterator[str]:
    yield from _unseen_uses(work, exercises)
    failed = [each.name for each in exercises if each.failure]
    if not failed:
        return
    yield from _wrong_file(work)
    yield from islice(_unknown_magics(work), 1)
    tried = [name for name in failed if name in work.written]
    if not tried:
        return
    if any(error.error == "Halt" for error in errors):
        yield "Code that the exercises use had to be stopped while it was loaded."
    causes = [f"{error.error}: {error.message}" for error in errors]
    causes += [c.failure.message for each in exercises for c in each.checks if c.failure]
    if any(OBSTACLE in cause for cause in causes):
        yield "The sandbox stopped an allowed library, which may not be the student's fault."
    if any(WAITING in cause for cause in causes) and not _mentions_sleep(work):
        yield "The code waited in vain, perhaps for a thread, which the sandbox doesn't have."
    if any("FileNotFoundError" in cause for cause in causes):
        yield "The code needs a file that the grader doesn't have."
    if any("'Inert'" in cause or "'progress_" in cause for cause in causes):
        yield "The code computes with a library for plots or progress bars, which do nothing here."
    yield from version_gaps(work, tried, causes)
    yield from _edited_provided(work, tried)


def _unseen_uses(work: Work, exercises: Sequence[ExerciseResult]) -> Iterator[str]:
    selection = work.selection
    for target in (selection.brief.targets[each.name] for each in exercises if each.score):
        if not target.forbid:
            continue
        needs = selection.needs(target)
        is_unseen = target.name in work.adopted and work.adopted[target.name].is_whole
        is_unseen |= any(each.reads & {"eval", "exec"} for each in needs)
        if is_unseen or target.name not in work.written:
            yield f"`{target.name}` is made at run time, so what it must not use wasn't looked for."


def _mentions_sleep(work: Work) -> bool:
    return any("sleep" in each.mentions for each in work.selection.needed)


def _unknown_magics(work: Work) -> Iterator[str]:
    for source in work.loaded:
        for each in source.statements:
            if each.facts.has_unknown_magic:
                place = source.listing.label(each.first_line)
                yield f"The code at {place} needs IPython, and wasn't run."


def _wrong_file(work: Work) -> Iterator[str]:
    """Another assignment may share a name or two with this one."""
    selection, targets = work.selection, work.selection.brief.targets
    present = sum(
        absence.kind != "missing"
        if (absence := work.absence(name))
        else name in work.written or name in work.adopted or bool(work.want(name, ()))
        for name in targets
    )
    strangers = sum(
        isinstance(each.node, ast.FunctionDef | ast.ClassDef) and each not in selection.needed
        for each in work.sources[0].statements
    )
    if not present:
        yield "None of this assignment's exercises is there. Is it the wrong file?"
    elif 2 * present <= len(targets) and strangers >= present:
        yield "Most of this assignment's exercises aren't there. Is it the wrong file?"


def _edited_provided(work: Work, failed: Sequence[str]) -> Iterator[str]:
    provided = work.selection.brief.provided
    for file, data in work.files.items():
        module = PurePosixPath(file).stem
        is_edited = module in provided and decode(data).split() != provided[module].split()
        if is_edited and module in work.uses(failed):
            yield f"`{file}` differs from the course's copy, which is the one that counts."


def about_answers(
    work: Work, assignment: Assignment, questions: Sequence[Question], answers: Sequence[Answer]
) -> Iterator[str]:
    for question, answer in zip(questions, answers, strict=True):
        if not answer.text and is_misplaced(question, work.sources, assignment):
            yield f"The place for the answer to `{question.name}` is gone. It may be elsewhere."
