"""What students start from: the solution without its answers.

Helpers, constants and comments may give an answer away, so they are left out unless the author
gives them or the code that stays needs them.
"""

import ast
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from autograder.course.definitions import Definition, bound_names, section_of, set_names, used_names
from autograder.course.outline import Task
from autograder.course.regions import Regions, body_indent, heading

_IMPORTS = ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Piece:
    text: str
    exercises: tuple[str, ...] = ()
    """Those that students write here. Given code has none, and a class may have several."""


@dataclass(frozen=True)
class Stub:
    """Of one module."""

    header: str
    """Its docstring and imports."""
    pieces: tuple[Piece, ...]
    given: frozenset[str]
    """The names that it defines besides the exercises. The class around a method is one."""

    @property
    def text(self) -> str:
        parts = filter(None, [self.header, *(piece.text for piece in self.pieces)])
        return "\n\n\n".join(parts) + "\n"


def stubs_of(modules: Mapping[str, Regions], homes: Mapping[Task, str]) -> dict[str, Stub]:
    """By file. `homes` has the file of each exercise."""
    asked = {name for task in homes for name in task.sets or [task.name]}
    pieces: dict[ast.stmt, Piece] = {}
    withheld: dict[ast.stmt, Regions] = {}
    for file, module in modules.items():
        pieces |= _pieces(module, [task for task in homes if homes[task] == file])
        withheld |= {node: module for node in module.tree.body if node not in pieces}
    helpers = set[str]().union(*map(bound_names, withheld)) - asked
    unread = list(pieces.values())
    while unread:
        needed = used_names(unread.pop().text) & helpers
        for node, module in withheld.items():
            is_needed = needed & set_names(node) and asked.isdisjoint(set_names(node))
            if is_needed and node not in pieces and _may_be_given(node, module):
                pieces[node] = Piece(module.starter(node))
                unread.append(pieces[node])
    absent = helpers.difference(*(bound_names(ast.parse(each.text)) for each in pieces.values()))
    return {file: _stub(module, pieces, asked, modules, absent) for file, module in modules.items()}


def _may_be_given(node: ast.stmt, module: Regions) -> bool:
    return node.lineno not in module.solution and not isinstance(node, _IMPORTS)


def _pieces(module: Regions, tasks: list[Task]) -> dict[ast.stmt, Piece]:
    """Of the exercises, and of what the author gives."""
    pieces: dict[ast.stmt, Piece] = {}
    sections = {task: section_of(module.source, task.name) for task in tasks}
    unplaced = [(task, name) for task in tasks for name in task.sets or [task.name]]
    for node in module.tree.body:
        here = [
            (task, name)
            for task, name in unplaced
            if name.partition(".")[0] in set_names(node)
            and (node.lineno in sections[task] or not sections[task])
        ]
        names, own = [name for _, name in here], tuple({task.name: 0 for task, _ in here})
        if isinstance(node, ast.ClassDef) and (own or module.has_gaps(node)):
            pieces[node] = Piece(_class_stub(module, node, names), own)
        elif module.has_gaps(node):
            pieces[node] = Piece(module.starter(node), own)
        elif isinstance(node, ast.FunctionDef) and own:
            pieces[node] = Piece(_emptied(module, node), own)
        elif node.lineno in module.given and _may_be_given(node, module):
            pieces[node], here = Piece(module.starter(node)), []
        elif own:
            bound = bound_names(node)
            blanks = [
                f"{name} = ..." if name in bound else f"...  # change {name}" for name in names
            ]
            pieces[node] = Piece("\n".join(blanks), own)
        unplaced = [each for each in unplaced if each not in here]
    return pieces


def _emptied(module: Regions, node: ast.FunctionDef) -> str:
    indent = body_indent(module.lines, node)
    return f"{heading(module.lines, node)}\n{indent}raise NotImplementedError"


def _class_stub(module: Regions, node: ast.ClassDef, exercises: Collection[str]) -> str:
    """Members whose names start with one `_` are helpers."""
    is_starter = node.lineno not in module.solution and (
        module.has_gaps(node) or node.name not in exercises
    )
    members = node.body[ast.get_docstring(node) is not None :]
    kept: dict[ast.stmt, str] = {}
    for member in members:
        names = bound_names(member)
        is_asked = any(f"{node.name}.{name}" in exercises for name in names)
        is_helper = any(name.startswith("_") and not name.endswith("__") for name in names)
        is_shown = is_starter and member.lineno not in module.solution
        if module.has_gaps(member) or (
            member.lineno in module.given - module.solution and not is_asked
        ):
            kept[member] = module.starter(member)
        elif is_helper and not is_asked:
            continue
        elif isinstance(member, ast.FunctionDef) and (is_asked or not is_shown):
            kept[member] = _emptied(module, member)
        elif is_shown or (
            isinstance(member, ast.AnnAssign) and member.lineno not in module.solution
        ):
            kept[member] = module.starter(member)
    while is_starter and (helpers := list(_needed_members(module, members, kept))):
        kept |= {helper: module.starter(helper) for helper in helpers}
    text = heading(module.lines, node)
    shown = [member for member in members if member in kept]
    for above, member in zip([node.body[0], *shown], shown, strict=False):
        is_close = member is above or not (
            isinstance(member, Definition) or isinstance(above, Definition | ast.Expr)
        )
        text += ("\n" if is_close else "\n\n") + kept[member]
    is_bare = not shown and len(members) == len(node.body)
    return f"{text}\n{body_indent(module.lines, node)}..." if is_bare else text


def _needed_members(
    module: Regions, members: list[ast.stmt], kept: Mapping[ast.stmt, str]
) -> Iterator[ast.stmt]:
    nodes = (node for text in kept.values() for node in ast.walk(ast.parse(f"if 1:\n{text}")))
    used = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    for member in members:
        if member not in kept and used & bound_names(member) and _may_be_given(member, module):
            yield member


def _stub(
    module: Regions,
    pieces: Mapping[ast.stmt, Piece],
    exercises: Collection[str],
    files: Collection[str],
    absent: set[str],
) -> Stub:
    own: list[Piece] = []
    body = module.tree.body[ast.get_docstring(module.tree) is not None :]
    for above, node in zip([*body[:1], *body], body, strict=False):
        if piece := pieces.get(node):
            text = "\n".join([*module.given_comments(node), piece.text])
            follows_given = above in pieces and above.lineno in module.given
            if own and (follows_given or piece.exercises) and piece.exercises == own[-1].exercises:
                own[-1] = replace(piece, text=f"{own[-1].text}\n{text}")
            else:
                own.append(replace(piece, text=text.lstrip("\n")))
    names = set[str]().union(*(bound_names(ast.parse(piece.text)) for piece in own))
    return Stub(_header(module, files, absent), tuple(own), frozenset(names - set(exercises)))


def _header(module: Regions, files: Collection[str], absent: set[str]) -> str:
    """Without the names that the stubs of the solution's other modules leave out."""
    body, header = module.tree.body, ""
    imports = [n for n in body if isinstance(n, _IMPORTS) and n.lineno not in module.solution]
    for node in [*body[: ast.get_docstring(module.tree) is not None], *imports]:
        text = ast.get_source_segment(module.source, node)
        if isinstance(node, ast.ImportFrom) and f"{node.module}.py" in files:
            names = [alias for alias in node.names if alias.name not in absent]
            if names != node.names:
                text = ast.unparse(ast.ImportFrom(node.module, names, 0)) if names else ""
        gap = "\n" if node.lineno > 1 and not module.lines[node.lineno - 2].strip() else ""
        header += f"{gap}{text}\n" if text else ""
    return header.strip("\n")
