"""Write an imported assignment's outline, checks and lesson, and the list of what was left out."""

import ast
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from autograder.course.importers.exercises import Draft, docstring, identifier, is_random
from autograder.course.importers.flow import Statement
from autograder.course.importers.original import Code, Manual, Note, Part, Test, Tested, Text
from autograder.course.importers.snippets import indented
from autograder.course.importers.translation import Translation

_QUICK, _ROOM = 0.3, 10
_OTTER_CALL = re.compile(
    r"(?m)^(import otter|grader = otter\.Notebook\(.*|grader\.\w+\(.*\)) *$\n?"
)


def outline_text(
    top: Mapping[str, object], drafts: list[Draft], questions: Mapping[Manual, str]
) -> str:
    tables = [_entries({**top, "checks_only": True})]
    for draft in drafts:
        entries = {
            "name": draft.name,
            "title": draft.title,
            "points": round(sum(check.placed.test.points for check in draft.checks), 6),
            "time_limit": _time_limit(draft),
            "sets": draft.sets,
            "writes": draft.tested.writes,
            "known_as": draft.tested.known_as,
            "all_or_nothing": draft.tested.all_or_nothing,
        }
        tables.append(f"[[exercise]]\n{_entries(entries)}")
    for manual, name in questions.items():
        entries = {
            "name": name,
            "kind": "code" if manual.is_code else "",
            "points": manual.points,
            "known_as": [manual.known_as],
            "text": manual.text or manual.name,
            "starter": manual.starter,
        }
        lines = ["[[question]]", _entries(entries)]
        if manual.points:
            lines += [
                "rubric = [",
                f'  {{ name = "right", points = {manual.points:g}, text = "Right." }},',
                f'  {{ name = "partly", points = {manual.points / 2:g}, text = "Partly right." }},',
                "]",
            ]
        if model := manual.model_answer.strip():
            lines += [
                "# The model answer:",
                *(f"# {_printable(x)}".rstrip() for x in model.splitlines()),
            ]
        tables.append("\n".join(lines))
    return "\n\n".join(tables) + "\n"


def _time_limit(draft: Draft) -> int | None:
    """The original had none, so a slow solution gets room for slower right answers."""
    slowest = max(check.placed.seconds for check in draft.checks)
    return math.ceil(_ROOM * slowest) if slowest > _QUICK else None


def _entries(entries: Mapping[str, object]) -> str:
    """Without those that have their default, which is empty or false."""
    kept = {key: value for key, value in entries.items() if value or key == "points"}
    return "\n".join(f"{key} = {_value(value)}" for key, value in kept.items())


def _value(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{key} = {_value(each)}" for key, each in value.items() if each is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, str) and "\n" in value and not re.search("'''|'$", value):
        return f"'''\n{_printable(value)}'''"
    return json.dumps(_printable(value) if isinstance(value, str) else value, ensure_ascii=False)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text)


def check_names(drafts: list[Draft]) -> dict[Translation, str]:
    names: dict[Translation, str] = {}
    for draft in drafts:
        for number, check in enumerate(draft.checks, 1):
            name = check.placed.test.name
            name = f"{draft.name}_{number}" if is_random(name) else name.removeprefix("test_")
            names[check] = identifier(f"test_{name}", names.values())
    return names


def checks_text(drafts: list[Draft], order: list[Statement], *, public: bool) -> str:
    names, functions = check_names(drafts), []
    imports, helpers = set[str](), set[Statement]()
    for draft in drafts:
        for number, check in enumerate(draft.checks, 1):
            if check.placed.test.public == public:
                functions.append(_function(check, names[check], number, draft))
                imports |= check.imports
                helpers |= {each for each in check.helpers if not _looks_like_a_check(each)}
    text = "\n\n\n".join([*(each.text for each in order if each in helpers), *functions])
    ours = ["from autograder import check"] if functions else []
    if used := [name for name in ("assert_prints", "assert_shows") if f"{name}(" in text]:
        ours.append(f"from autograder.values.outputs import {', '.join(used)}")
    ordered = sorted(imports, key=lambda line: (line.startswith("from"), line))
    standard = [x for x in ordered if re.split("[ .]", x)[1] in sys.stdlib_module_names]
    groups = [standard, [line for line in ordered if line not in standard], ours]
    who = "students get" if public else "students don't get"
    head = "\n\n".join([f'"""The checks that {who}."""', *map("\n".join, filter(None, groups))])
    return f"{head}\n\n\n{text}".strip() + "\n"


def _looks_like_a_check(helper: Statement) -> bool:
    return any(name.startswith("test") for name in helper.binds)


def _function(check: Translation, name: str, number: int, draft: Draft) -> str:
    test, body = check.placed.test, check.body.strip("\n")
    title = f"{'Test' if test.public else 'Hidden test'} {number} of {draft.title}."
    first = next((n for n in ast.parse(body).body if isinstance(n, ast.Expr)), None)
    if first and (own := ast.get_docstring(ast.Module([first], []))) and own.strip():
        title, lines = own, body.split("\n")
        body = "\n".join(lines[: first.lineno - 1] + lines[first.end_lineno :]).strip("\n")
    if not check.reads:
        body = f"student.{(*draft.sets, draft.name)[0]}  # any answer passes\n{body}"
    nested = [each.text for each in check.helpers if _looks_like_a_check(each)]
    code = "\n".join([f'"""{docstring(title)}"""', *sorted(nested), body]).rstrip()
    points = [each.placed.test.points for each in draft.checks]
    weight = "" if len(set(points)) == 1 else f", weight={test.points:.6g}"
    return f'@check("{draft.name}"{weight})\ndef {name}(student):\n{indented(code)}'


def lesson_text(
    parts: list[Part], drafts: list[Draft], questions: Mapping[Manual, str], given: list[Statement]
) -> str:
    """`given` is what later cells take from the tests, which the handout no longer shows."""
    names = {draft.tested: draft.name for draft in drafts}

    def blocks(part: Part) -> Iterator[str]:
        match part:
            case Text():
                yield _as_text(part.text)
            case Code(starter=str(starter)) if code := _OTTER_CALL.sub("", starter).strip("\n"):
                yield _as_cell(code)
            case Manual():
                yield f"<!-- question: {questions[part]} bare -->"
            case Tested():
                if part in names:
                    yield f"<!-- check: {names[part]} -->"
                if code := "\n".join(each.text for each in given if _is_shown(each, part.tests)):
                    yield _as_cell(code)

    return "\n\n".join(filter(None, (block for part in parts for block in blocks(part)))) + "\n"


def _is_shown(statement: Statement, tests: Iterable[Test]) -> bool:
    last_line = statement.text.split("\n")[-1]
    return any(t.public and t.cell == statement.owner.cell and last_line in t.code for t in tests)


def _as_text(text: str) -> str:
    """Nothing in it may pass for a cell or for one of the lesson's own lines."""
    text = re.sub(r"(?im)^( {0,3}(?:`{3,}|~{3,}) *)python *$", r"\1py", text.strip("\n"))
    fences = re.findall(r"(?m)^ {0,3}(`{3,}|~{3,})[^`\n]*$", text)
    text += f"\n{fences[-1]}" if len(fences) % 2 else ""
    text += " -->" if text.rfind("<!--") > text.rfind("-->") else ""
    return re.sub(r"<!--(\s*\w+)\s*:", r"<!--\1,", text)


def _as_cell(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"


def notes_text(notebook: str, notes: list[Note]) -> str:
    blocks = [f"# What didn't carry over from {notebook}", "Cells are counted from 1."]
    for cell, own in groupby(notes, lambda note: note.cell):
        blocks.append(f"## Cell {cell}" if cell else "## The notebook")
        for note in own:
            blocks += [note.reason, _as_cell(note.code)] if note.code else [note.reason]
    return "\n\n".join(blocks) + "\n"
