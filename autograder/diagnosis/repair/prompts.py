"""Edits that a symptom suggests: an exception, a missing answer, or an empty argument."""

import ast
import builtins
import math
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import product
from typing import Any

import numpy as np

from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.repair.pieces import fill
from autograder.diagnosis.repair.survey import Site, Survey
from autograder.diagnosis.signs import IN_PLACE
from autograder.diagnosis.trees import but, callee, rebuilt

SURE, LIKELY = 0.8, 0.6
"""The floors of edits that mend a fault, whatever other faults are left."""

_UNDEFINED = re.compile(r"name '(\w+)' is not defined|local variable '(\w+)'")
_NO_ATTRIBUTE = re.compile(r"has no attribute '(\w+)'")
_ATTRIBUTES = sorted({name for e in (list, dict, str, np.ndarray, np, math) for name in dir(e)})
_COPIES = ("list(_)", "_.copy()", "np.array(_, dtype=float)")


def is_blocked(survey: Survey) -> bool:
    """By a name that doesn't exist. Until that is mended, other edits could only hide it."""
    return any(error.startswith("NameError") for error in survey.errors)


def prompted_edits(survey: Survey) -> Iterator[Edit]:
    errors = " ".join(dict.fromkeys(survey.errors))
    for found in dict.fromkeys(_UNDEFINED.findall(errors)):
        yield from _for_a_name("".join(found), survey)
    for site in survey.statements:
        yield from (Edit({site.node: new}, SURE) for new in _for_a_lost_result(site.node))
    if is_blocked(survey):
        return
    for site in (each for each in survey.expressions if each.node.lineno in survey.crashes):
        yield from (Edit({site.node: new}, LIKELY) for new in _for_an_error(site, errors, survey))
    for site in survey.statements:
        if isinstance(site.node, ast.While) and "Endless" in errors:
            last = site.node.body[-1]
            for count, sign in product(survey.variables(site, frozenset({"int"})), "+-"):
                yield Edit({last: [last, fill(f"_ {sign}= 1", count)]})
    for scope in dict.fromkeys(site.scope for site in survey.statements):
        if isinstance(scope, ast.FunctionDef):
            body = [site for site in survey.sites if site.block is scope.body]
            yield from _for_a_function(scope, body, survey)


def _for_a_name(name: str, survey: Survey) -> Iterator[Edit]:
    named = {site: getattr(site.node, "func", site.node) for site in survey.sites}
    uses = [site for site in survey.sites if getattr(named[site], "id", "") == name]
    failing = next((site for site in uses if site.node.lineno in survey.crashes), None)
    if failing is None:
        return
    known = [ast.unparse(each) for each in survey.variables(failing)]
    spelt = get_close_matches(name, [*sorted(survey.globals), *vars(builtins)], 2, 0.75)
    spelt += [each for each in ("True", "False") if each.lower().startswith(name.lower())]
    spelt += [f"np.{name}"] * ("np" in survey.globals and name in vars(np))
    spelt += [repr(name)] * isinstance(failing.parent, ast.Compare)
    uses = [site for site in uses if site.scope is failing.scope]
    for other in dict.fromkeys([*known, *spelt]) if is_blocked(survey) else ():
        changes = {site.node: rebuilt(site.node, {named[site]: fill(other)}) for site in uses}
        yield Edit(dict(changes), SURE if get_close_matches(name, [other]) else LIKELY)
    top = next(site.node for site in survey.sites if site.block and site.scope is failing.scope)
    starts = ["[]", "0", *(t.format(each) for each in known for t in ("{}", "{}[0]"))]
    for start in starts:
        yield Edit({top: [fill(f"{name} = {start}"), top]}, LIKELY * (start in starts[:2]))
    if module := {"np": "numpy as np"}.get(name, name * (name in sys.stdlib_module_names)):
        yield Edit({top: [fill(f"import {module}"), top]}, SURE)
    yield Edit({failing.statement: []})


def _for_an_error(site: Site, errors: str, survey: Survey) -> Iterator[ast.expr]:
    node = site.node
    function = getattr(node, "func", node)
    if getattr(function, "attr", "") in _NO_ATTRIBUTE.findall(errors):
        own = [getattr(each, "attr", "") for each in survey.variables(site)]
        for name in get_close_matches(function.attr, _ATTRIBUTES + own, 4):
            yield rebuilt(node, {function: but(function, attr=name)})
        for text in (function.attr, f"np.{function.attr}") if function is not node else ():
            yield but(node, func=fill(text), args=[function.value, *node.args])
    match node:
        case ast.Call(ast.Attribute(ast.Name("math") as module)) if "np" in survey.globals:
            yield rebuilt(node, {module: fill("np")})
        case ast.BinOp(op=ast.BitXor()):  # as it is bracketed, and as it reads
            yield from (but(node, op=ast.Pow()), fill(ast.unparse(node).replace(" ^ ", " ** ")))
        case ast.Call(_, [argument]) if "not callable" in errors:
            yield from (fill(text, function, argument) for text in ("_[_a]", "_ * _a"))
        case ast.Call(_, [*others, ast.Lambda() as key], keywords):
            yield but(node, args=others, keywords=[*fill("f(key=_)", key).keywords, *keywords])
        case ast.Subscript(value, index) if "not subscriptable" in errors:
            yield from [fill("_(_a)", value, index)] * (not isinstance(index, ast.Slice))


def _for_a_lost_result(node: Any) -> Iterator[list[ast.stmt]]:
    match node:
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield [fill("_ = _a", target, value)]
        case ast.Expr(ast.Attribute() as method):
            yield [but(node, value=fill("_()", method))]
        case ast.Assign(value=call) | ast.AugAssign(value=call) | ast.Return(call):
            if isinstance(call, ast.Call) and callee(call) in IN_PLACE:
                yield [done := ast.copy_location(ast.Expr(call), node)]
                for owner in filter(None, [*call.args[:1], getattr(call.func, "value", None)]):
                    yield [done, but(node, value=owner)]


def _for_a_function(function: ast.FunctionDef, body: list[Site], survey: Survey) -> Iterator[Edit]:
    first, last = body[0].node, body[-1].node
    variables = survey.variables(body[0])
    answers = [*map(fill, survey.plain_answers), *variables]
    answers += [fill("len(_)", each) for each in variables if "0" in survey.plain_answers]
    for ending in (fill("return _", answer) for answer in answers):
        if "None" in " ".join(survey.errors) and not isinstance(last, ast.Return):
            yield Edit({last: [ending] if isinstance(last, ast.Pass) else [last, ending]})
        for loop in (site.node for site in body if isinstance(site.node, ast.For | ast.While)):
            if not loop.orelse and any(isinstance(each, ast.Break) for each in ast.walk(loop)):
                yield Edit({loop: [but(loop, orelse=[ending])]})
    for name in (each.arg for each in function.args.args):
        kinds, texts = survey.kinds_of(body[0], name), []
        if kinds & {"list", "tuple", "str", "dict", "set"}:
            texts += [f"if not _: return {answer}" for answer in survey.plain_answers or ["_"]]
        if kinds & {"list", "tuple", "vector", "matrix", "dict", "Tensor", "DataFrame"}:
            texts += [f"_ = {text}" for text in _COPIES]
        yield from (Edit({first: [fill(text, fill(name)), first]}) for text in texts)
