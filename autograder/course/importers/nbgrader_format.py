"""A source notebook of nbgrader."""

import re
from dataclasses import replace
from typing import Any

from autograder.course.importers.nbgrader_settings import Settings
from autograder.course.importers.original import (
    Code,
    Malformed,
    Manual,
    Note,
    Original,
    Test,
    Tested,
    Text,
)

AUTOTEST = "__autotest__"
"""Stands for a comparison of its argument with the value that the solution gives it."""

_AUTOTEST = re.compile(r"(?m)^([ \t]*)#+ *(?:HASHED +)?AUTOTEST\b(.*)")
_HASHED = re.compile(r"(?m)^([ \t]*)#+ *HASHED +AUTOTEST\b.*")


def is_nbgrader(cells: list[Any]) -> bool:
    return any(_role(cell).get(key) for cell in cells for key in ("grade", "solution", "task"))


def is_release(cells: list[Any], settings: Settings) -> bool:
    """What `nbgrader generate_assignment` writes has checksums, and no solution regions."""
    answers = [cell for cell in cells if _role(cell).get("solution")]
    begin, stub = settings.delimiters("solution")[0], settings.texts["code_stub"].split("\n")[0]
    return not any(begin in cell.source for cell in cells) and any(
        "checksum" in _role(cell) or (stub and stub in cell.source) for cell in answers
    )


def read_nbgrader(cells: list[Any], settings: Settings) -> Original:
    original = Original(notes=[*settings.notes], templates=settings.templates)
    solution, hidden = settings.delimiters("solution"), settings.delimiters("test")
    answers: list[tuple[int, str]] = []
    """The cells that students fill in, since the last test."""
    for number, cell in enumerate(cells, 1):
        role, is_code = _role(cell), cell.cell_type == "code"
        name, points = str(role.get("grade_id") or f"cell-{number}"), _points(number, role)
        scheme = _split(number, cell.source, settings.delimiters("mark_scheme"))
        source = scheme.starter or ""
        if is_code and role.get("grade") and not role.get("solution"):
            _add_tests(original, number, name, source, points, answers, hidden)
            answers = []
            continue
        stub = settings.texts["code_stub" if is_code else "text_stub"]
        code = _split(number, _split(number, source, hidden).starter or "", solution, stub)
        if hidden[0] in source:
            original.notes.append(Note(number, "Hidden tests outside a test cell are left out."))
        if role.get("solution") and solution[0] not in source:
            every_line = frozenset(range(1, code.text.count("\n") + 2))
            code = replace(code, starter=stub, secret=every_line)
        model = "\n".join(scheme.text.split("\n")[line - 1] for line in sorted(scheme.secret))
        if role.get("task"):
            text = code.starter or ""
            text = f"```py\n{text}\n```" if is_code else text
            original.parts.append(Manual(number, name, name, text, points, False, "", model))
        elif role.get("grade"):
            text, model = original.take_prompt(number), f"{code.text}\n{model}"
            manual = Manual(number, name, name, text, points, is_code, code.starter or "", model)
            original.parts += [manual, replace(code, starter=None)] if is_code else [manual]
        else:
            original.parts.append(code if is_code else Text(number, code.starter or ""))
        if is_code and (code.secret or role.get("solution")):
            answers.append((number, "" if role.get("grade") else name))
    return original


def _role(cell: Any) -> dict[str, Any]:
    role = cell.metadata.get("nbgrader")
    return role if isinstance(role, dict) else {}


def _points(number: int, role: dict[str, Any]) -> float:
    try:
        return float(role.get("points") or 0)
    except (TypeError, ValueError):
        raise Malformed(number, "its points aren't a number") from None


def _split(number: int, source: str, delimiters: tuple[str, str], stub: str = "") -> Code:
    """The text with its regions of one kind, and with a stub for each."""
    whole, starter, secret, is_inside = list[str](), list[str](), set(), False
    for line in source.split("\n"):
        begins, ends = (each in line for each in delimiters)
        if begins and is_inside:
            break
        if begins:
            starter += [line.removesuffix(line.lstrip()) + each for each in stub.splitlines()]
        if begins or ends:
            is_inside = begins
            continue
        whole.append(line)
        if is_inside:
            secret.add(len(whole))
        else:
            starter.append(line)
    if is_inside:
        raise Malformed(number, "`{}` has no `{}`".format(*delimiters))
    return Code(number, "\n".join(whole), "\n".join(starter), frozenset(secret))


def _add_tests(
    original: Original,
    number: int,
    name: str,
    source: str,
    points: float,
    answers: list[tuple[int, str]],
    hidden: tuple[str, str],
) -> None:
    """The whole cell earns the points, so its visible part is a check that is worth none."""
    whole, visible = (
        _split(number, _AUTOTEST.sub(_autotests, text), hidden)
        for text in (source, _HASHED.sub(r"\1pass", source))
    )
    shown = visible.starter or ""
    test = Test(number, name, whole.text, points, public=shown == whole.text, shares_names=True)
    tests: tuple[Test, ...] = (test,)
    if not test.public and re.search(r"""(?m)^\s*(?!pass$)[^#"'\s]""", shown):
        tests = (Test(number, f"{name}_visible", shown, points=0, public=True), test)
    names = [each for _, each in answers if each]
    first_cell = answers[0][0] if answers else number
    tested = Tested(number, first_cell, [name, *names][-1], (*names[-1:], name), tests)
    if answers or not original.add_to_last(tested):
        original.parts.append(tested)


def _autotests(found: re.Match[str]) -> str:
    snippets = filter(None, map(str.strip, found[2].split(";")))
    return "\n".join(f"{found[1]}{AUTOTEST}({snippet})" for snippet in snippets)
