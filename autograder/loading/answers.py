"""Find a student's answers to the written questions."""

import ast
import re
from collections.abc import Sequence
from textwrap import dedent

from autograder.course.outline import Question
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
    cleaned = (re.sub(rf"[*_]*{re.escape(PLACEHOLDER)}[*_]*", "", text).strip() for text in texts)
    return next(filter(None, cleaned), "")


def _in_prose(question: Question, source: Source) -> str:
    if not source.listing.is_notebook:
        return ""
    whole = "\n\n".join(cell.text for cell in source.listing.cells)
    after = whole.rpartition(question_mark(question))
    if not after[1]:
        return ""
    section = re.split(rf"<!-- question: |{END_MARK}", after[2], maxsplit=1)[0]
    return section.rpartition(question.text.strip())[2]


def _in_code(question: Question, source: Source) -> str:
    """A string that doesn't parse, or is built by code, is shown as it was typed."""
    name = answer_variable(question)
    if name not in (text := source.listing.text):
        return ""
    answer = ""
    for each in source.statements:
        node = each.node
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
            typed = ast.get_source_segment(text, node.value) or ""
            unquoted = re.fullmatch(r"""(?s)[rf]?("{3}|'{3}|"|')(.*)\1""", typed)
            # As typed, because LaTeX's backslashes aren't escapes.
            found = dedent(unquoted[2] if unquoted else typed)
            answer = found if found.replace(PLACEHOLDER, "").strip() else answer
    for broken in source.broken:
        if (rest := "\n".join(source.listing.lines[broken.first_line - 1 :])).startswith(name):
            answer = answer or rest
    return answer
