"""A test that ran among the notebook's names → a check that reaches them through `student`.

Imports, and given functions that need nothing else, are the course's own copies: a student who
redefines them gains nothing.
"""

import ast
import builtins
from dataclasses import dataclass, field

from autograder.course.definitions import set_names
from autograder.course.importers.assertions import with_assertions
from autograder.course.importers.flow import IMPORTS, Flow, Statement, free_names, imported_names
from autograder.course.importers.original import Code
from autograder.course.importers.program import Placed, spelt_names
from autograder.course.importers.snippets import edited, quoted

_OWN_NAMES = {"student", "solution", "check"}
_PRIMARY = ast.Name | ast.Attribute | ast.Call | ast.Subscript


@dataclass(eq=False)
class Translation:
    placed: Placed
    body: str = ""
    reads: set[str] = field(default_factory=set)
    """The names that it takes from the student."""
    imports: set[str] = field(default_factory=set)
    helpers: set[Statement] = field(default_factory=set)


def translate(placed: Placed, flow: Flow) -> Translation:
    done, code = Translation(placed), with_assertions(placed.code, placed.test)
    tree = ast.parse(code)
    free, spelt = free_names(tree.body), spelt_names(tree)
    for name in sorted(free):
        if not _take_trusted(name, placed.end, flow, done):
            done.reads.add(name)
    if not done.reads and not spelt:  # the import itself is the answer
        done.reads = {n for n in free if (b := flow.binder(n, placed.end)) and b.is_secret}
    rebound = _rebound(tree)
    patched = _patched(tree, flow, placed.end)
    local = (done.reads & (rebound | set_names(tree))) - patched
    names = {name: f"student.{name}" for name in (done.reads - local) | patched}
    names |= {name: f"{name}_" for name in _OWN_NAMES & rebound}
    lines = [f"{names.get(name, name)} = student.{name}" for name in sorted(local)]
    done.reads |= patched | set(spelt.values())
    done.body = "\n".join([*lines, _for_handles(_renamed(code, names))])
    return done


def _take_trusted(name: str, end: int, flow: Flow, done: Translation) -> bool:
    binder = flow.binder(name, end)
    if not binder:
        stars = [each for each in flow.statements[:end] if "*" in each.binds]
        if not (hasattr(builtins, name) or name in ("assert_shows", "assert_prints", "env")):
            done.imports |= {ast.unparse(each.node) for each in stars}
        return True
    if name in _OWN_NAMES:
        return False
    if name in imported_names(binder.node):
        done.imports |= _imports_of(name, flow.statements[:end])
        return True
    is_given = isinstance(binder.owner, Code) and not binder.owner.secret
    is_unique = sum(name in each.binds for each in flow.statements) == 1
    if not (is_given and is_unique and isinstance(binder.node, ast.FunctionDef)):
        return False
    trial = Translation(done.placed, helpers={binder} | done.helpers)
    if binder not in done.helpers and not all(
        _take_trusted(used, end, flow, trial) for used in binder.uses
    ):
        return False
    done.imports |= trial.imports
    done.helpers |= trial.helpers
    return True


def _imports_of(name: str, statements: list[Statement]) -> set[str]:
    """The last import that binds a name, or all of the form `import name.part`."""
    lines = []
    for node in (n for each in statements if name in each.binds for n in ast.walk(each.node)):
        for alias in node.names if isinstance(node, IMPORTS) else ():
            if (alias.asname or alias.name).partition(".")[0] == name:
                module = getattr(node, "module", None)
                lines.append(f"{f'from {module} ' if module else ''}import {ast.unparse(alias)}")
    return {*lines[-1:], *(line for line in lines if line.startswith(f"import {name}."))}


def _rebound(tree: ast.AST) -> set[str]:
    """In any scope."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(name, ast.Store() | ast.Del())
                | ast.arg(name)
                | ast.FunctionDef(name)
                | ast.ClassDef(name)
            ):
                names.add(name)
    return names


def _patched(tree: ast.Module, flow: Flow, end: int) -> set[str]:
    """What a test deletes or replaces, to see whether the student's functions notice."""
    functions = [each for each in flow.statements[:end] if isinstance(each.node, ast.FunctionDef)]
    used = set[str]().union(*(each.uses for each in functions if each.has_secret))
    inner = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    stored = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.Delete):
            stored |= {target.id for target in node.targets if isinstance(target, ast.Name)}
    return {name for name in (stored & used) - inner if flow.binder(name, end)}


class _Renamer(ast.NodeTransformer):
    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self.names.get(node.id, node.id))


def _renamed(code: str, names: dict[str, str]) -> str:
    tree = ast.parse(code)
    edits, spelt = list[tuple[ast.expr, str]](), spelt_names(tree)
    waiting: list[ast.AST] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.Compare(ops=[operator]) if node in spelt:
                negation = "not " if isinstance(operator, ast.NotIn) else ""
                edits.append((node, f'{negation}hasattr(student, "{spelt[node]}")'))
            case ast.expr() if node in spelt:
                edits.append((node, f"student.{spelt[node]}"))
            case ast.JoinedStr() | ast.Name() if not names.keys().isdisjoint(_names_in(node)):
                # Before Python 3.12, the parts of an f-string don't know their places.
                edits.append((node, ast.unparse(_Renamer(names).visit(node))))
            case _:
                waiting += ast.iter_child_nodes(node)
    return edited(code, edits)


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _for_handles(code: str) -> str:
    """What would look at the handle to a student's object, and not at the object."""
    edits: list[tuple[ast.expr | ast.stmt, str]] = []
    waiting: list[ast.AST] = [ast.parse(code)]
    while waiting:
        match node := waiting.pop():
            case ast.Compare(
                ast.Call(ast.Name("type"), [value]),
                [ast.Eq() | ast.Is()],
                [ast.Attribute(ast.Name("student")) as kind],
            ):
                edits.append((node, f"isinstance({ast.unparse(value)}, {ast.unparse(kind)})"))
            case ast.Call(ast.Name("type"), [value]) if isinstance(value, _PRIMARY):
                edits.append((node, f"{ast.unparse(value)}.__class__"))
            case ast.Compare(
                ast.Constant(str(name)),
                [ast.In() | ast.NotIn() as operator],
                [ast.Call(ast.Name("vars" | "dir"), [value]) | ast.Attribute(value, "__dict__")],
            ):
                negation = "not " if isinstance(operator, ast.NotIn) else ""
                edits.append((node, f"{negation}hasattr({ast.unparse(value)}, {quoted(name)})"))
            case ast.Call(
                ast.Name("isfunction") | ast.Attribute(attr="isfunction"), [value]
            ) | ast.Call(
                ast.Name("isinstance"),
                [value, ast.Name("FunctionType") | ast.Attribute(attr="FunctionType")],
            ):
                edits.append((node, f"callable({ast.unparse(value)})"))
            case ast.Call(
                ast.Name("issubclass"),
                [ast.Attribute(ast.Name("student")) as kind, ast.Name() | ast.Attribute() as base],
            ) if _names_in(base).isdisjoint({"student", *vars(builtins)}):
                theirs = f"student.{ast.unparse(base)}"  # only their side knows what a class is
                edits.append((node, f"issubclass({ast.unparse(kind)}, {theirs})"))
            case ast.Expr(ast.Call(ast.Name("check_is_fitted"), [value])):
                fitted = f'hasattr({ast.unparse(value)}, "n_features_in_")'
                edits.append((node, f'assert {fitted}, "The model isn\'t fitted."'))
            case ast.JoinedStr():
                pass
            case _:
                waiting += ast.iter_child_nodes(node)
    return edited(code, edits)
