"""Repair a graded submission's exercises, and prove each repair by grading it."""

import ast
import json
import logging
import marshal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, partial
from typing import Any

from msgspec.structs import replace

from autograder.course.assignment import Exercise
from autograder.diagnosis.causes import cause_of_fix
from autograder.diagnosis.repair.bench import Bench, loader
from autograder.diagnosis.repair.differences import Difference
from autograder.diagnosis.repair.drafts import Draft
from autograder.diagnosis.repair.models import Models
from autograder.diagnosis.repair.patch import Patch
from autograder.diagnosis.repair.search import Search
from autograder.diagnosis.repair.selection import Selection
from autograder.diagnosis.repair.slips import slips_of
from autograder.grading.cases import record_check
from autograder.grading.examiner import Examiner
from autograder.grading.judge import Judge
from autograder.grading.rehearsal import Rehearsal, rehearse
from autograder.grading.result import ExerciseResult, Repair, Result
from autograder.grading.stand_ins import Help
from autograder.grading.verdict import CheckFault, Verdict
from autograder.loading.listing import Listing
from autograder.loading.work import Work, read_work
from autograder.sandbox.process import Process
from autograder.sandbox.program import Program, Statement
from autograder.sandbox.watch import Halt

log = logging.getLogger(__name__)

FIRST_PROBES = 12
WORK_OF_A_CHECK, WORK_OF_A_CASE = 3_000, 30
WEIGHT_OF_STAND_INS = 25


class Repairer:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._assignment = examiner, examiner.assignment
        self._judge = Judge()
        self._fresh = cache(self._rehearse_afresh)
        self._models = cache(partial(Models, examiner.assignment))

    def repaired(self, files: Mapping[str, bytes], result: Result) -> Result:
        work = read_work(files, self._assignment)
        exercises = [replace(each, awaits_repair=False) for each in result.exercises]
        for position, each in enumerate(result.exercises):
            try:
                if each.awaits_repair:
                    exercises[position] = self._with_repair(exercises[position], work, result)
            except Exception:  # one search mustn't cost the class the others
                log.exception("The search for a repair of `%s` broke down.", each.name)
        return replace(result, exercises=tuple(exercises))

    def _with_repair(self, graded: ExerciseResult, work: Work, result: Result) -> ExerciseResult:
        exercise = self._assignment.exercise(graded.name)
        listing, help_ = work.written[exercise.name].source.listing, _help_for(exercise, result)
        patch = Patch(
            listing, _editable(work, exercise, self._assignment.names, self._assignment.given)
        )
        if not (tree := self._search(exercise, work, patch.start, help_)):
            return graded
        texts, own = list(patch.texts(tree)), work.written[exercise.name].statement.node
        code = "\n\n\n".join(
            text
            for node, text, has_changed in texts
            if has_changed or exercise.kind == "variable" or vars(node)["origin"] is own
        )
        mended = read_work(_appended(work.files, listing, code), self._assignment)
        changed = {getattr(node, "name", "") for node, _, has_changed in texts if has_changed}
        if not self._is_proven(exercise, mended, help_, changed, result):
            return graded
        is_withheld = not self._assignment.outline.show_repairs
        slips = slips_of(Difference(patch.start.tree, tree))
        repair = Repair(code + "\n", tuple(patch.edits(tree, slips)), is_withheld)
        return replace(graded, repair=repair, cause=cause_of_fix(graded, tree, slips))

    def _search(
        self, exercise: Exercise, work: Work, start: Draft, help_: Help
    ) -> ast.Module | None:
        """In a process that meets pieces of the solution, and is then thrown away."""
        examiner = self._examiner
        rehearsals = [*examiner.rehearsals_of(exercise), *self._fresh(exercise, 1)]
        selection = None
        program = _with_trials(work, exercise, self._assignment.names, help_)
        # A draft may have to be stopped, or break a check. What has been found still counts.
        with examiner.holding(program), suppress(Halt, CheckFault):
            process, relay = examiner.begin(exercise, help_)
            bench = Bench(partial(process.call, "__trials__"), self._assignment, exercise)
            bench.install(start.tree)
            own = examiner.rehearsals_of(exercise)
            bench.learn([self._judge.verdict(each, process) for each in own], FIRST_PROBES)
            bench.install(start.tree)
            bench.work = 0  # an endless loop has just used up much of it
            bench.weight = max(bench.weight, WEIGHT_OF_STAND_INS * bool(relay.called))
            passes = partial(self._passes, bench, process, rehearsals)
            selection = Selection(bench, self._models(exercise), passes, start.tree)
            Search(bench, self._models(exercise), selection, start).run()
        return selection.best if selection else None

    def _passes(
        self, bench: Bench, process: Process, rehearsals: list[Rehearsal], tree: ast.Module
    ) -> bool:
        """The check that fails goes first from then on."""
        if not bench.install(tree):
            return False
        for rehearsal in rehearsals:
            bench.work += WORK_OF_A_CHECK * bench.heft
            bench.work += WORK_OF_A_CASE * bench.weight * len(rehearsal.cases)
            verdict = self._judge.verdict(rehearsal, process)
            if verdict.halt:
                raise verdict.halt
            if not _is_flawless([verdict]):
                rehearsals.insert(0, rehearsals.pop(rehearsals.index(rehearsal)))
                bench.learn([verdict], 2, only_failing=True)
                return False
        return True

    def _is_proven(
        self, exercise: Exercise, mended: Work, help_: Help, changed: set[str], result: Result
    ) -> bool:
        """By ordinary grading, on cases that the search never saw, and at no other's expense."""
        examiner, changed = self._examiner, changed - {exercise.name}
        others = [
            self._assignment.exercise(each.name)
            for each in result.exercises
            if not each.failure and changed & mended.uses([each.name])
        ]
        with examiner.holding(mended.program), suppress(Halt, CheckFault):
            if not mended.forbidden_use(exercise.name) and all(
                examiner.evaluate(each, _help_for(each, result)).is_flawless
                for each in (exercise, *others)
            ):
                process, _ = examiner.begin(exercise, help_)
                return _is_flawless(
                    self._judge.verdict(e, process) for e in self._fresh(exercise, 2)
                )
        return False

    def _rehearse_afresh(self, exercise: Exercise, number: int) -> list[Rehearsal]:
        assignment, interface = self._assignment, self._examiner.interface
        seed = assignment.outline.seed + number
        return [
            rehearse(assignment, check, record_check(assignment, check, seed), interface)
            for check in exercise.checks
            if hasattr(check.test, "hypothesis")
        ]


def _is_flawless(verdicts: Iterable[Verdict]) -> bool:
    return not any(each.flaw or each.misshapen or each.changed for each in verdicts)


def _help_for(exercise: Exercise, result: Result) -> Help:
    """The reference stands in for the earlier exercises that failed, as it would in grading."""
    names = [each.name for each in result.exercises]
    failed = {each.name for each in result.exercises[: names.index(exercise.name)] if each.failure}
    return Help(failed, failed)


def _editable(work: Work, exercise: Exercise, names: list[str], given: frozenset[str]) -> list[Any]:
    """The exercise, and the helpers and plain constants in its file that it uses."""
    written, top = work.written[exercise.name], exercise.name.partition(".")[0]
    wanted = work.uses([exercise.name]) - {name.partition(".")[0] for name in names} - given
    needed = [each for each in written.source.statements if each in work.selection.needed]
    last = {name: each for each in needed for name in each.binds}
    for each in written.source.statements:  # a helper whose name is misspelt wasn't loaded
        name = getattr(each.node, "name", "")
        if name not in (*last, *names) and get_close_matches(name, wanted - last.keys(), 1, 0.8):
            last[name], wanted = each, wanted | {name}
    return [
        each.node
        for each in written.source.statements
        if each is written.statement
        or (each in last.values() and each.binds <= wanted and _is_cheap(each.node))
        or (exercise.kind == "variable" and top in each.binds and each in needed)
    ]


def _is_cheap(node: ast.stmt) -> bool:
    """It is run again for every edit."""
    is_plain = not any(isinstance(each, ast.Call) for each in ast.walk(node))
    return isinstance(node, ast.FunctionDef | ast.ClassDef) or (
        isinstance(node, ast.Assign) and is_plain
    )


def _with_trials(work: Work, exercise: Exercise, names: list[str], help_: Help) -> Program:
    """The exercise's module gets `__trials__`, and so does the one that checks look in."""
    file, program = work.written[exercise.name].source.listing.file, work.program
    home = next(module for module in program.modules if module.file == file)
    tops = sorted({name.partition(".")[0] for name in names})

    def extended() -> Iterator[Any]:
        for module in program.modules:
            text, added = "", []
            if module is home:
                text = f"__trials__ = __trials__(globals(), {tops}, {sorted(help_.replaced)})"
                added = [loader()]
            elif module is program.modules[0]:
                text = f"from {home.name} import __trials__; __trials__.front = globals()"
            added.append(marshal.dumps(compile(text, "<trials>", "exec")))
            yield replace(
                module, statements=(*module.statements, *(Statement(0, 0, e) for e in added))
            )

    return replace(program, modules=tuple(extended()))


def _appended(files: Mapping[str, bytes], listing: Listing, code: str) -> dict[str, bytes]:
    if not listing.is_notebook:
        return {**files, listing.file: f"{listing.text}\n\n\n{code}\n".encode()}
    cells = [("code" if cell.is_code else "markdown", cell.text) for cell in listing.cells]
    listed = [{"cell_type": kind, "source": text} for kind, text in [*cells, ("code", code)]]
    return {**files, listing.file: json.dumps({"cells": listed}).encode()}
