"""What students start from: the solution without its answers.

Helpers, constants and comments may give an answer away, so they are left out unless the author
gives them or the code that stays needs them.
"""

import ast
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from autograder.course.class_stub import class_stub
from autograder.course.definitions import (
    Definition,
    bound_names,
    section_of,
    set_names,
    statements_of,
    used_names,
)
from autograder.course.outline import Task
from autograder.course.regions import Regions, lines_of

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
        needed = _needs(unread.pop().text, modules.values()) & helpers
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
    set_up = _unmarked_set_up(module, tasks)
    for node in module.tree.body:
        here = [
            (task, name)
            for task, name in unplaced
            if name.partition(".")[0] in set_names(node)
            and (node.lineno in sections[task] or not sections[task])
        ]
        names, own = [name for _, name in here], tuple(dict.fromkeys(t.name for t, _ in here))
        if isinstance(node, ast.ClassDef) and (own or module.has_gaps(node)):
            pieces[node] = Piece(class_stub(module, node, names), own)
        elif module.has_gaps(node):
            pieces[node] = Piece(module.starter(node), own)
        elif isinstance(node, ast.FunctionDef) and own:
            pieces[node] = Piece(module.emptied(node), own)
        elif (node.lineno in module.given or node in set_up) and _may_be_given(node, module):
            pieces[node], here = Piece(module.starter(node)), []
        elif own:
            bound = bound_names(node)
            blanks = [
                f"{name} = ..." if name in bound else f"...  # change {name}" for name in names
            ]
            pieces[node] = Piece("\n".join(blanks), own)
        unplaced = [each for each in unplaced if each not in here]
    return pieces


def _unmarked_set_up(module: Regions, tasks: list[Task]) -> list[ast.stmt]:
    """Where every variable's solution is marked, the plain statements above are starter code."""
    spans = [statements_of(module.source, task.name) for task in tasks]
    variables = [span for span in spans if not isinstance(span[0], Definition)]
    marked = [
        [line for n in span for line in lines_of(n) if line in module.solution]
        for span in variables
    ]
    last = max(map(max, marked)) if marked and all(marked) else 0
    body = module.tree.body[ast.get_docstring(module.tree) is not None :]
    return [node for node in body if node.lineno < last and not isinstance(node, Definition)]


def _needs(text: str, modules: Iterable[Regions]) -> set[str]:
    """The globals without which some code wouldn't run."""
    lazy = "from __future__ import annotations\n"
    return used_names(lazy * any(lazy in module.source for module in modules) + text)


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
