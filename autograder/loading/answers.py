"""Find a student's answers to the questions that a person marks."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from textwrap import dedent

from autograder.course.assignment import Assignment
from autograder.course.outline import Question
from autograder.loading.listing import Cell
from autograder.loading.names import bound_names
from autograder.loading.outputs import as_marked
from autograder.loading.passages import (
    END_MARK,
    Handout,
    find_passage,
    question_mark,
    uncommented,
    without_question,
)
from autograder.loading.source import Source

__all__ = ["END_MARK", "question_mark"]

PLACEHOLDER = "Write your answer here."
CODE_PLACEHOLDER = "# Write your code here."
WHOLE_NOTEBOOK = "This task has no cell of its own, and nothing is below it. See the notebook."

_PLACEHOLDERS = re.compile(
    rf"[*_]{{0,3}}({re.escape(PLACEHOLDER)}|Type your answer here, replacing this text\."
    r"|YOUR ANSWER HERE)[*_]{0,3}"
)
_NO_CODE = {CODE_PLACEHOLDER, "# YOUR CODE HERE", "raise NotImplementedError()", "...", ""}


def answer_variable(question: Question) -> str:
    """In a module, the answer is the string that this name is given."""
    return f"answer_{question.name}"


def read_answer(question: Question, sources: Sequence[Source], assignment: Assignment) -> str:
    """The first answer that isn't blank, since code and prose may be in different files.

    If all are blank, any new text near one stands for it, so that a person sees that.
    """
    handout = Handout.of(assignment)
    passages = [find_passage(question, source.listing, handout) for source in sources]

    def candidates() -> Iterator[list[Cell]]:
        for source, passage in zip(sources, passages, strict=True):
            yield passage.answer if passage else []
            yield [Cell(0, _in_variable(question, source), is_code=False)]
        for source, passage in zip(sources, passages, strict=True):
            yield passage.nearby if passage else []
            yield [Cell(0, _near_variable(question, source, handout), is_code=False)]

    answer = next(filter(None, (_joined(cells, question) for cells in candidates())), "")
    return answer or (WHOLE_NOTEBOOK if any(each and each.is_task for each in passages) else "")


def is_misplaced(question: Question, sources: Sequence[Source], assignment: Assignment) -> bool:
    """Whether a blank answer may only be lost: its place is gone, but not all traces of it."""
    listings = [source.listing for source in sources]
    handout = Handout.of(assignment)
    if any(answer_variable(question) in listing.text for listing in listings) or any(
        find_passage(question, listing, handout) for listing in listings
    ):
        return False
    texts = [cell.text for listing in listings for cell in listing.cells]
    is_imported = bool(question.known_as) and any(listing.is_notebook for listing in listings)
    return is_imported or any(END_MARK in text or question.text.strip() in text for text in texts)


def _joined(cells: list[Cell], question: Question) -> str:
    """The cells that hold more than they did in the handout."""
    unwritten = _NO_CODE | {line.strip() for line in question.starter.split("\n")}
    cleaned = (replace(cell, text=_PLACEHOLDERS.sub("", cell.text)) for cell in cells)
    return "\n\n".join(
        as_marked(cell).strip()
        for cell in cleaned
        if any(line.strip() not in unwritten for line in cell.text.split("\n"))
    )


def _assignments(question: Question, source: Source) -> list[ast.Assign | ast.AnnAssign]:
    name = answer_variable(question)
    nodes = [each.node for each in source.statements] if name in source.listing.text else []
    return [
        n for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign) and name in bound_names(n)
    ]


def _in_variable(question: Question, source: Source) -> str:
    """The string as it was typed, because LaTeX's backslashes aren't escapes."""
    lines, answer = source.listing.lines, ""
    for node in _assignments(question, source):
        typed = node.value and ast.get_source_segment(source.listing.text, node.value)
        unquoted = re.fullmatch(r"""(?s)[rf]?("{3}|'{3}|"|')(.*)\1""", typed or "")
        below = takewhile(lambda line: line.startswith("#"), lines[node.end_lineno :])
        found = dedent(unquoted[2] if unquoted else typed or "")
        found += uncommented("\n".join(["", *below]))
        answer = _PLACEHOLDERS.sub("", found).strip() or answer
    for broken in source.broken:
        rest = lines[broken.first_line - 1 :]
        if not answer and "".join(rest[:1]).startswith(answer_variable(question)):
            answer = "\n".join(rest)
    return answer


def _near_variable(question: Question, source: Source, handout: Handout) -> str:
    """The comments, strings and prose between a blank answer and the code on either side."""
    if not (own := _assignments(question, source)):
        return ""
    first, last = own[-1].lineno, own[-1].end_lineno or 0
    variables = set(map(answer_variable, handout.questions))
    code = [
        node
        for node in (each.node for each in source.statements)
        if not isinstance(getattr(getattr(node, "value", None), "value", None), str)
        or variables.intersection(bound_names(node))
    ]
    start = max((n.end_lineno or 0 for n in code if n.lineno < first), default=first)
    end = min((n.lineno - 1 for n in code if n.lineno > last), default=None)
    lines = source.listing.lines
    beside = re.findall(r"""["']\s*(#.*)""", lines[last - 1])
    around = [*lines[start : first - 1], *beside, *lines[last:end]]
    around = list(takewhile(lambda line: "<!-- question:" not in line, around))
    asked = " ".join(
        f"Written question {q.points:g} point points {q.text}" for q in handout.questions
    )
    text = re.sub(r"(?m)^# Cell \d+$", "", "\n".join(around))
    return without_question(uncommented(text), asked)
