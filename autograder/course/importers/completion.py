"""Run a test on the solution, and write in the values that it leaves to the solution."""

import ast
import io
import re
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import Any

from autograder.boundary.randomness import seed_globally
from autograder.course.importers.nbgrader_format import AUTOTEST
from autograder.course.importers.original import Note, Original, Templates
from autograder.course.importers.partial_credit import in_steps
from autograder.course.importers.program import Placed
from autograder.course.importers.seeds import generator_states
from autograder.course.importers.snippets import edited, quoted, text_of
from autograder.values.outputs import plainly


def complete(
    placed: Placed, namespace: dict[str, Any], notes: list[Note], original: Original
) -> list[Placed]:
    """otter also seeds the cell that runs the tests, so one that draws gets that seed."""
    seed, templates = original.seed, original.templates
    if not seed or seed.variable or "seed(" in placed.code:
        return _completed(placed, namespace, notes, templates)
    seed_globally(seed.value)
    states, completed = generator_states(), _completed(placed, namespace, notes, templates)
    used = [code for code, state in generator_states().items() if state != states[code]]
    lines = [code.format(seed.value) for code in used]
    return [replace(each, code="\n".join([*lines, each.code])) for each in completed]


def _completed(
    placed: Placed, namespace: dict[str, Any], notes: list[Note], templates: Templates
) -> list[Placed]:
    test, code, tree = placed.test, placed.code, ast.parse(placed.code)
    last = tree.body[-1] if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    calls = {
        node.lineno: node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == AUTOTEST
    }
    for line, call in calls.items():
        call.args.append(ast.Constant(line))
    if last:
        tree.body[-1] = ast.parse(f"{AUTOTEST}(({ast.unparse(last)}), 0)").body[0]
    values, before = dict[int, Any](), dict(namespace)
    namespace[AUTOTEST] = lambda value, line: values.update({line: value})
    with redirect_stdout(io.StringIO()) as printed, suppress(Exception, SystemExit):
        exec(ast.unparse(tree), namespace)  # the trial reports a failure
    namespace.clear()
    namespace.update(before)
    shown = plainly(repr(values.pop(0, None)))
    edits: list[tuple[ast.expr | ast.stmt, str]] = [
        (calls[line], _comparisons(code, calls[line], value, templates, namespace))
        for line, value in values.items()
    ]
    if test.shown is None:  # nobody writes a condition that should be false
        test = replace(test, printed=printed.getvalue(), shown=re.sub("^False$", "True", shown))
    completed = replace(placed, test=test, code=edited(code, edits))
    is_credit = (
        test.shares_names and re.fullmatch(r"[\d.]+", shown) and not code.rstrip().endswith(";")
    )
    return in_steps(completed, float(shown), notes) if is_credit else [completed]


def _comparisons(
    code: str, call: ast.Call, value: Any, templates: Templates, names: dict[str, Any]
) -> str:
    snippet, kind, lines = text_of(code, call.args[0]), type(value), []
    is_atom = isinstance(call.args[0], ast.Name | ast.Attribute | ast.Call | ast.Subscript)
    name = f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")
    for template, message in templates.get(name, templates["default"]):
        right = None  # if the template fails, so does the check, and the trial says why
        with suppress(Exception):
            right = eval(template.replace("{{snippet}}", "__value"), names | {"__value": value})
        shown = template.replace("{{snippet}}", snippet if is_atom else f"({snippet})")
        said = message and f", {quoted(message.replace('{{snippet}}', snippet))}"
        lines.append(f"assert_shows({shown}, {quoted(plainly(repr(right)))}{said})")
    return f"\n{' ' * call.col_offset}".join(lines)
