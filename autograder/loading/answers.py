"""Find a student's answers to the written questions."""

import ast
import re
from collections.abc import Sequence
from itertools import takewhile
from textwrap import dedent

from autograder.course.outline import Question
from autograder.loading.names import bound_names
from autograder.loading.source import Source

PLACEHOLDER = "Write your answer here."
END_MARK = "<!-- end of answer -->"


def question_mark(question: Question) -> str:
    """In a notebook, the answer is what was added between this comment and the next mark."""
    return f"<!-- question: {question.name} -->"


def answer_variable(question: Question) -> str:
    """In a module, the answer is the string that this name is given."""
    return f"answer_{question.name}"


def read_answer(question: Question, sources: Sequence[Source]) -> str:
    """The first answer that isn't blank, since code and prose may be in different files."""
    texts = (find(question, source) for source in sources for find in (_in_prose, _in_code))
    return next(filter(None, map(_without_placeholder, texts)), "")


def is_misplaced(question: Question, sources: Sequence[Source]) -> bool:
    """Whether a blank answer may only be lost: its mark is gone, but not all traces of it."""
    texts = [_prose(source) for source in sources]
    anchors = (question_mark(question), answer_variable(question))
    if any(anchor in text for text in texts for anchor in anchors):
        return False
    return any(END_MARK in text or question.text.strip() in text for text in texts)


def _without_placeholder(text: str) -> str:
    return re.sub(rf"[*_]*{re.escape(PLACEHOLDER)}[*_]*", "", text).strip()


def _prose(source: Source) -> str:
    """A notebook that was saved as a script has its prose in comments."""
    whole = "\n\n".join(cell.text for cell in source.listing.cells)
    return whole if source.listing.is_notebook else _uncommented(whole)


def _uncommented(text: str) -> str:
    return re.sub(r"(?m)^#( ?%%.*| ?)", "", text)


def _in_prose(question: Question, source: Source) -> str:
    _, mark, after = _prose(source).rpartition(question_mark(question))
    section = re.split(rf"<!-- question: |{END_MARK}", after, maxsplit=1)[0] if mark else ""
    return section.rpartition(question.text.strip())[2]


def _in_code(question: Question, source: Source) -> str:
    """The string as it was typed, because LaTeX's backslashes aren't escapes."""
    name, lines = answer_variable(question), source.listing.lines
    if name not in source.listing.text:
        return ""
    answer = ""
    for node in (each.node for each in source.statements):
        if (
            isinstance(node, ast.Assign | ast.AnnAssign)
            and node.value
            and name in bound_names(node)
        ):
            typed = ast.get_source_segment(source.listing.text, node.value) or ""
            unquoted = re.fullmatch(r"""(?s)[rf]?("{3}|'{3}|"|')(.*)\1""", typed)
            below = takewhile(lambda line: line.startswith("#"), lines[node.end_lineno :])
            found = dedent(unquoted[2] if unquoted else typed) + _uncommented(
                "\n".join(["", *below])
            )
            answer = _without_placeholder(found) or answer
    for broken in source.broken:
        if not answer and "".join(lines[broken.first_line - 1 : broken.first_line]).startswith(
            name
        ):
            answer = "\n".join(lines[broken.first_line - 1 :])
    return answer
