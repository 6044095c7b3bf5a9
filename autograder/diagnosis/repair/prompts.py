"""Edits that a symptom suggests: an exception, a missing answer, or an empty argument."""

import ast
import builtins
import difflib
import math
import re
import sys
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.repair.pieces import fill
from autograder.diagnosis.repair.survey import Site, Survey
from autograder.diagnosis.signs import IN_PLACE
from autograder.diagnosis.trees import but, callee, rebuilt

MISSPELT, UNDEFINED, NO_RETURN = "a misspelt name", "a wrong name", "a missing `return`"
NO_RESULT, BRACKETS = "the use of a result that is None", "the wrong kind of brackets"
EQUALS = "`==` in place of `=`"
UNCALLED = "a method that isn't called"
FLOORS = {UNCALLED: 0.6, EQUALS: 0.8, MISSPELT: 0.8, NO_RESULT: 0.75, BRACKETS: 0.7, UNDEFINED: 0.6}
"""The least that these edits count for. They uncover other faults, so answers may get no nearer."""

_UNDEFINED = re.compile(r"name '(\w+)' is not defined|local variable '(\w+)'")
_NO_ATTRIBUTE = re.compile(r"has no attribute '(\w+)'")
_ATTRIBUTES = sorted(
    {name for each in (list, dict, str, np.ndarray, np, math) for name in dir(each)}
)
_COPIES = ("list(_)", "_.copy()", "np.array(_, dtype=float)")


def is_blocked(survey: Survey) -> bool:
    """By a name that doesn't exist. Until that is mended, other edits could only hide it."""
    return any(error.startswith("NameError") for error in survey.errors)


def prompted_edits(survey: Survey, defaults: dict[str, ast.expr]) -> Iterator[Edit]:
    """`defaults` are those of the solution's parameters."""
    errors = " ".join(dict.fromkeys(survey.errors))
    for found in dict.fromkeys(_UNDEFINED.findall(errors)):
        yield from _for_a_name("".join(found), survey)
    for site in survey.statements:
        yield from _for_a_lost_result(site)
    if is_blocked(survey):
        return
    for site in survey.expressions:
        if site.node.lineno in survey.crashes:
            yield from _for_an_error(site, errors, survey)
    for site in survey.expressions if not survey.crashes else ():
        yield from _for_a_tolerance(site)
    for site in survey.statements if "Endless" in errors else ():
        if isinstance(site.node, ast.While):
            last = site.node.body[-1]
            for count, sign in product(survey.variables(site, frozenset({"int"})), "+-"):
                new = [last] * (not isinstance(last, ast.Pass)) + [fill(f"_ {sign}= 1", count)]
                yield Edit({last: new}, "a count that isn't updated")
    for scope in dict.fromkeys(site.scope for site in survey.statements):
        if isinstance(scope, ast.FunctionDef):
            body = [site for site in survey.sites if site.block is scope.body]
            yield from _for_a_function(scope, body, survey)
            if "required positional" in errors:
                yield from _with_defaults(scope, defaults)


def _for_a_name(name: str, survey: Survey) -> Iterator[Edit]:
    uses = [s for s in survey.sites for n in _own_nodes(s) if getattr(n, "id", "") == name]
    failing = next((site for site in uses if site.node.lineno in survey.crashes), None)
    if failing is None:
        return
    uses = [site for site in uses if site.scope is failing.scope]
    known = [ast.unparse(each) for each in survey.variables(failing)]
    spelt = difflib.get_close_matches(name, [*sorted(survey.globals), *vars(builtins)], 2, 0.75)
    spelt += [f"np.{name}"] * ("np" in survey.globals and name in vars(np))
    spelt += [repr(name)] * isinstance(failing.parent, ast.Compare)
    for other in dict.fromkeys([*known, *spelt]) if is_blocked(survey) else ():
        slip = MISSPELT if difflib.get_close_matches(name, [other]) else UNDEFINED
        yield Edit({site.node: _renamed(site, fill(other)) for site in uses}, slip)
    top = next(site.node for site in survey.sites if site.block and site.scope is failing.scope)
    starts = ["[]", "0", *(t.format(each) for each in known for t in ("{}", "{}[0]"))]
    yield from (
        Edit({top: [fill(f"{name} = {start}"), top]}, "a missing start") for start in starts
    )
    if module := {"np": "numpy as np"}.get(name, name * (name in sys.stdlib_module_names)):
        yield Edit({top: [fill(f"import {module}"), top]}, "a missing import")
    yield Edit({failing.statement: []}, "a statement too many")


def _own_nodes(site: Site) -> list[Any]:
    """An expression itself, and what it calls, which has no site of its own."""
    callee_ = getattr(site.node, "func", None)
    return [] if site.block else [site.node, callee_]


def _renamed(site: Site, new: ast.expr) -> Any:
    return but(site.node, func=new) if isinstance(site.node, ast.Call) else new


def _for_an_error(site: Site, errors: str, survey: Survey) -> Iterator[Edit]:
    node = site.node
    function = getattr(node, "func", node)
    if getattr(function, "attr", "") in _NO_ATTRIBUTE.findall(errors):
        own = [getattr(each, "attr", "") for each in survey.variables(site)]
        for name in difflib.get_close_matches(function.attr, _ATTRIBUTES + own, 4):
            new = rebuilt(node, {function: but(function, attr=name)})
            yield Edit({node: new}, MISSPELT)
        if isinstance(node, ast.Call):
            for text in (function.attr, f"np.{function.attr}"):
                new = but(node, func=fill(text), args=[function.value, *node.args])
                yield Edit({node: new}, "a function that is used as a method")
    if ast.unparse(function).startswith("math."):
        changes = {node: rebuilt(node, {function.value: fill("np")})}
        if "np" not in survey.globals:
            top = next(each.node for each in survey.sites if each.scope is site.scope)
            changes[top] = [fill("import numpy as np"), top]
        yield Edit(changes, "`math` on an array")
    if isinstance(getattr(node, "op", None), ast.BitXor):
        # As it is bracketed, and as it reads without the brackets that `^` makes needless.
        for new in (but(node, op=ast.Pow()), fill(ast.unparse(node).replace(" ^ ", " ** "))):
            yield Edit({node: new}, "`^` in place of `**`")
    if isinstance(node, ast.Call) and len(node.args) == 1 and "not callable" in errors:
        for text in ("_[_a]", "_ * _a"):
            yield Edit({node: fill(text, node.func, node.args[0])}, "a call of no function")
    is_index = isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice)
    if is_index and "not subscriptable" in errors:
        yield Edit({node: fill("_(_a)", node.value, node.slice)}, BRACKETS)


def _for_a_tolerance(site: Site) -> Iterator[Edit]:
    match site.node:
        case ast.Compare(left, [operator], [ast.Constant(float(limit)) as bound]) if limit < 0.1:
            yield Edit({bound: fill("1e-09")}, "a tolerance that is too wide")
            exact = (ast.GtE(), ast.LtE())[isinstance(operator, ast.Lt | ast.LtE)]
            for order in (operator, exact):
                new = but(site.node, ops=[order], comparators=[fill("0")])
                yield Edit({site.node: new}, "a tolerance where the comparison should be exact")
            for part in (each for each in ast.walk(left) if isinstance(each, ast.BinOp)):
                yield Edit({part: fill("abs(_)", part)}, "a missing absolute value")


def _for_a_lost_result(site: Site) -> Iterator[Edit]:
    node, slip = site.node, NO_RESULT
    call = getattr(node, "value", None)
    match node:
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield Edit({node: [fill("_ = _a", target, value)]}, EQUALS)
        case ast.Expr(ast.Attribute() as method):
            yield Edit({node: [but(node, value=fill("_()", method))]}, UNCALLED)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and isinstance(call, ast.Call):
        owners = [*call.args[:1], getattr(call.func, "value", None)]
        for owner in filter(None, owners) if callee(call) in IN_PLACE else ():
            done = ast.copy_location(ast.Expr(call), node)
            yield Edit({node: [done]}, slip)
            yield Edit({node: [done, but(node, value=owner)]}, slip)


def _for_a_function(function: ast.FunctionDef, body: list[Site], survey: Survey) -> Iterator[Edit]:
    first, last = body[0].node, body[-1].node
    variables = survey.variables(body[0])
    answers = [*map(fill, survey.plain_answers), *variables]
    answers += [fill("len(_)", each) for each in variables if "0" in survey.plain_answers]
    for ending in (fill("return _", answer) for answer in answers):
        if "None" in " ".join(survey.errors) and not isinstance(last, ast.Return):
            kept = [] if isinstance(last, ast.Pass) else [last]
            yield Edit({last: [*kept, ending]}, NO_RETURN)
        for loop in (site.node for site in body if isinstance(site.node, ast.For | ast.While)):
            if not loop.orelse and any(isinstance(each, ast.Break) for each in ast.walk(loop)):
                new = but(loop, orelse=[ending])
                yield Edit({loop: [new]}, "no case for a loop that finds nothing")
    for name in (each.arg for each in function.args.args):
        kinds, parameter = survey.kinds_of(body[0], name), fill(name)
        if kinds & {"list", "tuple", "str", "dict", "set"}:
            for answer in survey.plain_answers or ["_"]:
                guard = fill(f"if not _: return {answer}", parameter)
                yield Edit({first: [guard, first]}, f"no case for an empty `{name}`")
        for text in _COPIES if kinds & {"list", "tuple", "vector", "matrix", "dict"} else ():
            copy = fill(f"_ = {text}", parameter)
            yield Edit({first: [copy, first]}, f"work on `{name}` itself, and not on a copy")


def _with_defaults(function: ast.FunctionDef, defaults: dict[str, ast.expr]) -> Iterator[Edit]:
    given = [defaults[each.arg] for each in function.args.args if each.arg in defaults]
    new = but(function, args=but(function.args, defaults=given))
    yield Edit({function: [new]}, "a missing default value")
