"""A test of a file that students write → a test of the bytes that it has after their answer.

Only known readers of text get those bytes, since they run outside the sandbox.
"""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.course.definitions import Definition
from autograder.course.importers.original import Code, Original, Test, Tested
from autograder.course.importers.snippets import edited
from autograder.course.importers.statements import as_python
from autograder.course.saved_files import reading_of, variable_for

_FILE = re.compile(r"[\w-][\w .-]*\.(csv|tsv|txt|json|dat|md)")
_READS = re.compile(r"(\w+\.)?(read_(csv|table|json|fwf)|loadtxt|genfromtxt)")
_FINDS = re.compile(r"(os\.)?(path\.)?(exists|isfile)")
_SAVES = re.compile(r"\b(save\w*|dump|to_\w+|tofile)$")


def asked_files(original: Original, folder: Path) -> set[str]:
    """Those that a solution names and makes, and that tests only read."""
    cells = [part for part in original.parts if isinstance(part, Code)]
    code = [node for cell in cells for node in _tree(cell.text).body]
    solved = {file for cell in cells if cell.secret for file in _files_in(_tree(cell.text))}
    # A test may call a function that writes it, and would then read what was there before.
    solved -= {file for node in code if isinstance(node, Definition) for file in _files_in(node)}
    tests = [test for part in original.parts if isinstance(part, Tested) for test in part.tests]
    read = {file for test in tests for file in _files_in(_tree(test.code))} & solved
    left = {file for test in tests for file in _files_in(_tree(_from_variables(test.code, read)))}
    left.update(*(_files_in(_tree(test.code)) for test in tests if _may_give_credit(test)))

    def is_input(file: str) -> bool:
        first = next(node for node in code if file in _files_in(node))
        return (folder / file).exists() and file not in saved_by(first)

    return {file for file in read - left if not is_input(file)}


def read_from_variables(original: Original, files: Collection[str]) -> None:
    """Each question that tests some of the files gets a last cell, which reads them."""
    for tested in [part for part in original.parts if isinstance(part, Tested)]:
        own = {file for test in tested.tests for file in _files_in(_tree(test.code))}
        if asked := tuple(sorted(own.intersection(files))):
            index = original.parts.index(tested)
            text = "\n".join(["# The check reads what you saved.", *map(reading_of, asked)])
            cell = min(test.cell for test in tested.tests)
            tests = tuple(replace(t, code=_from_variables(t.code, asked)) for t in tested.tests)
            original.parts[index : index + 1] = [
                Code(cell - 1, text, text, follows=range(tested.first_cell, cell)),
                replace(tested, tests=tests, writes=asked),
            ]


def saved_by(statement: ast.AST) -> Iterator[str]:
    """The texts that it gives to calls which save a file."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Call):
            arguments = [*node.args, *(each.value for each in node.keywords)]
            texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            if _SAVES.search(ast.unparse(node.func)) or {"w", "wb"}.intersection(texts):
                yield from texts


def _from_variables(code: str, files: Collection[str]) -> str:
    edits = [edit for node in ast.walk(_tree(code)) if (edit := _edit(node, files))]
    lines = ["import io"] if any("io." in text for _, text in edits) else []
    for file in sorted(_files_in(_tree(code)).intersection(files)):
        lines.append(f'assert {variable_for(file)} is not None, "Your code saves no `{file}`."')
    return "\n".join([*lines, edited(code, edits)])


def _may_give_credit(test: Test) -> bool:
    """Such a cell may give some of its points without the file."""
    last = _tree(test.code).body[-1:]
    shown = [ast.unparse(each) for each in last if isinstance(each, ast.Expr)]
    return test.shares_names and any(not re.match(r"print|[\w.]*assert", each) for each in shown)


def _edit(node: ast.AST, files: Collection[str]) -> tuple[ast.expr, str] | None:
    match node:
        case ast.Call(function, [ast.Constant(str(file)) as path, *rest]) if file in files:
            called, data = ast.unparse(function), variable_for(file)
            options = {ast.unparse(each) for each in (*rest, *node.keywords)}
            if _READS.fullmatch(called):
                return path, f"io.BytesIO({data})"
            if _FINDS.fullmatch(called):
                return node, f"isinstance({data}, bytes)"
            if called == "open" and options <= {"'r'", "mode='r'", "encoding='utf-8'"}:
                return node, f"io.StringIO({data}.decode(), newline=None)"
    return None


def _files_in(tree: ast.AST) -> set[str]:
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {text for text in texts if isinstance(text, str) and _FILE.fullmatch(text)}


def _tree(code: str) -> ast.Module:
    return ast.parse(as_python(code, 0, []) or "")
