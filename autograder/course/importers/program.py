"""A source notebook as one program: its statements in order, and what each test leans on."""

import ast
import re
from dataclasses import dataclass, replace

from autograder.course.definitions import Definition, set_names
from autograder.course.importers.figures import with_own_figure
from autograder.course.importers.flow import IMPORTS, Flow, Statement, free_names
from autograder.course.importers.original import Code, Original, Test, Tested
from autograder.course.importers.seeds import with_seeding
from autograder.course.importers.statements import as_python, statements_in


@dataclass(frozen=True, eq=False)
class Placed:
    """A test that stands alone: its code starts with what it took from earlier tests."""

    test: Test
    tested: Tested
    code: str
    end: int
    """The number of statements that come before it."""
    seconds: float = 0.0
    """Of processor time, for the slowest of the test and those statements."""

    @property
    def uses(self) -> set[str]:
        return free_names(ast.parse(self.code).body) | set(
            spelt_names(ast.parse(self.code)).values()
        )


def read_program(original: Original) -> tuple[Flow, list[Placed]]:
    pairs = [
        (test, part) for part in original.parts if isinstance(part, Tested) for test in part.tests
    ]
    cells = [part for part in original.parts if isinstance(part, Code)]
    cells = [each for cell in cells for each in with_own_figure(cell)]
    owners: list[Code | Test] = [
        *(with_seeding(cells, original.seed) if original.seed else cells),
        *(test for test, _ in pairs),
    ]
    if any(re.search(r"(?<![\w.])display\(", _text(owner)) for owner in owners):
        owners.append(Code(0, "from builtins import print as display", None))  # IPython's builtin
    codes = {owner: as_python(_text(owner), owner.cell, original.notes) for owner in owners}
    statements: list[Statement] = []
    for owner in sorted(owners, key=lambda owner: owner.cell):
        if (code := codes[owner]) and (isinstance(owner, Code) or owner.shares_names):
            statements += [each for each in statements_in(code, owner) if _lasts(each, statements)]
    flow, placed = Flow(statements), []
    for test, tested in pairs:
        if (code := codes[test]) is not None:
            cell = test.cell if any(each.shares_names for each in tested.tests) else tested.cell
            alone = Placed(test, tested, code, sum(each.owner.cell < cell for each in statements))
            borrowed = _borrowed(flow, alone.uses, alone.end)
            prelude = [each.text for each in statements if each in borrowed]
            placed.append(replace(alone, code="\n".join([*prelude, code])))
    return flow, placed


def needed_for(tests: list[Placed], flow: Flow) -> set[Statement]:
    """The tested questions' solutions, and all that they and the tests lean on."""
    wanted = set()
    for placed in tests:
        for name in placed.uses:
            binder = flow.binder(name, placed.end)
            if not binder or isinstance(binder.owner, Code) or name in flow.imported:
                wanted.add((name, placed.end))
    cells = {n for placed in tests for n in range(placed.tested.first_cell, placed.tested.cell)}
    for end, each in enumerate(flow.statements, 1):
        is_manual = isinstance(each.owner, Code) and each.owner.starter is None
        if each.has_secret and each.owner.cell in cells and not is_manual:
            wanted |= {(name, end) for name in flow.changes[each]}
    return flow.needed(wanted)


def spelt_names(tree: ast.AST) -> dict[ast.expr, str]:
    """Where a test names a global in a string: `"df" in globals()`, or otter's `env["df"]`."""
    found: dict[ast.expr, str] = {}
    spaces = {"env", "globals()", "locals()", "vars()", "dir()"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and ast.unparse(node.value) in spaces:
            spaces.update(map(ast.unparse, node.targets))
    for node in ast.walk(tree):
        match node:
            case (
                ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()], [space])
                | ast.Subscript(space, ast.Constant(str(name)), ast.Load())
                | ast.Call(ast.Attribute(space, "get"), [ast.Constant(str(name))])
            ) if name.isidentifier() and ast.unparse(space).removesuffix(".keys()") in spaces:
                found[node] = name
    return found


def _text(owner: Code | Test) -> str:
    return owner.text if isinstance(owner, Code) else owner.code


def _lasts(statement: Statement, earlier: list[Statement]) -> bool:
    """Of a test, only what it sets up for later does. It undoes what it does to a function."""
    if isinstance(statement.owner, Code):
        return True
    own = [each for each in earlier if isinstance(each.owner, Code)]
    if isinstance(statement.node, ast.Assign | Definition | IMPORTS):
        own = [each for each in own if isinstance(each.node, Definition)]
    names = set_names(statement.node) | statement.binds
    return bool(names) and not any(names & each.binds for each in own)


def _borrowed(flow: Flow, names: set[str], end: int) -> set[Statement]:
    found = set()
    for name in names:
        binder = flow.binder(name, end)
        if binder and isinstance(binder.owner, Test) and not isinstance(binder.node, IMPORTS):
            for index in range(flow.statements.index(binder), end):
                each = flow.statements[index]
                if isinstance(each.owner, Test) and name in flow.changes[each]:
                    found |= {each} | _borrowed(flow, each.uses, index)
    return found
