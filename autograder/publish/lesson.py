"""lesson.md: the text and the code that a notebook puts around the exercises."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from IPython.core.inputtransformer2 import TransformerManager
from markdown_it import MarkdownIt
from markdown_it.token import Token

from autograder.course.assignment import Assignment
from autograder.course.definitions import bound_names
from autograder.errors import Refusal
from autograder.files import decode

LESSON_FILE = "lesson.md"

Kind = Literal["text", "code", "exercise", "question"]

_DIRECTIVE = re.compile(r"<!--\s*(\w+)\s*:\s*(\S*?)(\s+bare)?\s*-->(.*)", re.DOTALL)
_KINDS: dict[str, Kind] = {"exercise": "exercise", "check": "exercise", "question": "question"}
_CREDITS = re.compile(r"##\s+credits\s*$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Part:
    kind: Kind
    content: str
    """Markdown, Python, or the name of an exercise or a question."""
    line: int = 1
    is_bare: bool = False
    """It has no heading, and of an exercise only the check is placed."""


@dataclass(frozen=True)
class Lesson:
    opening: str
    """The title, and the text below it."""
    parts: tuple[Part, ...]
    credits: str = ""
    """With its heading."""
    is_whole: bool = False
    """It holds all the notebook's code, starter cells too, as an imported lesson does."""


class _Slip(Exception):
    """Its arguments are a line and a message."""


def read_lesson(assignment: Assignment) -> Lesson:
    """Without a lesson.md, the lesson is the exercises and the questions, one after another."""
    path = assignment.folder / LESSON_FILE
    required = [Part("exercise", name) for name in assignment.names]
    required += [Part("question", question.name) for question in assignment.outline.questions]
    if not path.is_file():
        return Lesson(f"# {assignment.outline.title}", tuple(required))
    try:
        parts = list(_split(decode(path.read_bytes())))
        is_whole = assignment.outline.checks_only or any(
            part.is_bare and part.kind == "exercise" for part in parts
        )
        has_title = parts and parts[0].kind == "text" and parts[0].content.startswith("# ")
        if not (has_title or is_whole):
            raise _Slip(1, f"start with the title, as in `# {assignment.outline.title}`.")
        _validate_places(parts, required)
        for part in [] if is_whole else parts:
            if part.kind == "code":
                _validate_code(part, assignment)
            elif _is_credits(part) and part is not parts[-1]:
                raise _Slip(part.line, "`## Credits` must come last, and hold only text.")
    except _Slip as slip:
        raise Refusal(f"{path}:{slip.args[0]}: {slip.args[1]}") from None
    opening = parts.pop(0).content if parts and parts[0].kind == "text" else ""
    credits = parts.pop().content if parts and _is_credits(parts[-1]) else ""
    return Lesson(opening, tuple(parts), credits, is_whole)


def _is_credits(part: Part) -> bool:
    return part.kind == "text" and bool(_CREDITS.match(part.content))


def _split(text: str) -> Iterator[Part]:
    """Text is cut at every cell, every directive and every `##` heading."""
    lines, taken = text.split("\n"), 0

    def text_until(end: int) -> Iterator[Part]:
        if content := "\n".join(lines[taken:end]).strip():
            yield Part("text", content, taken + 1)

    for token in MarkdownIt().parse(text):
        if token.level or not token.map:
            continue
        start, end = token.map
        if token.type == "fence" and end - start != token.content.count("\n") + 2:
            raise _Slip(start + 1, f"this block is never closed. End it with {token.markup}.")
        part = _part_of(token, start + 1)
        if part or token.tag == "h2":
            yield from text_until(start)
            taken = end if part else start
        if part:
            yield part
    yield from text_until(len(lines))


def _part_of(token: Token, line: int) -> Part | None:
    if token.type == "fence" and token.info.strip().lower() == "python":
        return Part("code", token.content.strip("\n"), line)
    if token.type != "html_block" or not (directive := _DIRECTIVE.match(token.content.strip())):
        return None
    word, name, bare, rest = directive.groups()
    if word.lower() not in _KINDS or rest:
        raise _Slip(line, "write `<!-- exercise: NAME -->` or `<!-- question: NAME -->`, alone.")
    return Part(_KINDS[word.lower()], name, line, bool(bare) or word.lower() == "check")


def _validate_places(parts: list[Part], required: list[Part]) -> None:
    """Every exercise and every question stands in the lesson exactly once."""
    waiting = list(required)
    for part in (part for part in parts if part.kind in ("exercise", "question")):
        if (wanted := Part(part.kind, part.content)) in waiting:
            waiting.remove(wanted)
        elif wanted in required:
            raise _Slip(part.line, f"the {part.kind} `{part.content}` is here for the second time.")
        else:
            known = ", ".join(each.content for each in required if each.kind == part.kind)
            message = f"there is no {part.kind} `{part.content}`. There are: {known or 'none'}."
            raise _Slip(part.line, message)
    if waiting:
        line = f"<!-- {waiting[0].kind}: {waiting[0].content} -->"
        last = parts[-1].line if parts else 1
        raise _Slip(last, f"the lesson ends without the line `{line}`. Add it.")


def parse_cell(code: str) -> ast.Module:
    return ast.parse(TransformerManager().transform_cell(code))


def _validate_code(part: Part, assignment: Assignment) -> None:
    """A variable may be used again, since it counts as it was at its own check."""
    try:
        tree = parse_cell(part.content)
    except SyntaxError as error:
        raise _Slip(part.line + (error.lineno or 1), f"{error.msg}.") from None
    written = {e.name.partition(".")[0] for e in assignment.exercises if e.kind != "variable"}
    for node in tree.body:
        for name in sorted(bound_names(node) & written):
            message = f"this would replace the student's own `{name}`. Use another name."
            raise _Slip(part.line + node.lineno, message)
