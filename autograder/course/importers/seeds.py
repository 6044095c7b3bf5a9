"""Which tests hold only under the seed that otter sets before each cell. Grading here sets none."""

import ast
import time
from contextlib import suppress
from typing import Any

from autograder.boundary.randomness import seed_globally
from autograder.course.importers.assertions import with_assertions
from autograder.course.importers.dry_run import DryRun, quiet
from autograder.course.importers.flow import Flow
from autograder.course.importers.original import Seed
from autograder.course.importers.program import Placed
from autograder.course.workspace import Workspace
from autograder.values.outputs import assert_prints, assert_shows

_OTHER_SEEDS = 20
_ENOUGH_SECONDS = 120


def bound_to(seed: Seed, run: DryRun, flow: Flow, home: Workspace) -> set[Placed]:
    """The tests that the solution passes under some seeds, and fails under others."""
    with home.entered(), quiet():
        passed = [_passed(seed, run, flow)]
        deadline = time.process_time() + _ENOUGH_SECONDS
        while len(passed) <= _OTHER_SEEDS and time.process_time() < deadline:
            passed.append(_passed(Seed(seed.value + len(passed), seed.variable), run, flow))
    return set.union(*passed) - set.intersection(*passed[1:])


def _passed(seed: Seed, run: DryRun, flow: Flow) -> set[Placed]:
    namespace: dict[str, Any] = {"__name__": "solution"}
    passed, cell = set(), None

    def enter(number: int) -> None:
        nonlocal cell
        if number != cell:
            seed_globally(seed.value % 2**32)
            namespace.update({seed.variable: seed.value} if seed.variable else {})
        cell = number

    for index, statement in enumerate([*flow.statements, None]):
        for placed in (each for each in run.tests if each.end == index):
            enter(placed.tested.cell)
            tools = {"assert_prints": assert_prints, "assert_shows": assert_shows, "env": namespace}
            with suppress(Exception, SystemExit):
                exec(with_assertions(placed.code, placed.test), tools | namespace)
                passed.add(placed)
        if statement and statement in run.working:
            enter(statement.owner.cell)
            with suppress(Exception, SystemExit):
                exec(ast.unparse(statement.node), namespace)
    return passed
