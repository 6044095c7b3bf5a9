"""Where a question stands in a notebook: of our handout, or of otter's or nbgrader's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, takewhile

from autograder.course.assignment import Assignment
from autograder.course.locations import LESSON
from autograder.course.outline import Question
from autograder.files import decode
from autograder.loading.listing import Cell, Listing

END_MARK = "<!-- end of answer -->"

_ENDS = (END_MARK, "<!-- END QUESTION -->")
_MARKS = re.compile(
    rf"(<!-- (?:question|exercise): \S+ -->|<!-- BEGIN QUESTION -->|{'|'.join(_ENDS)})"
)
_OWN_HEADING = re.compile(r"### (Written question|Question, marked by a person) \(.*\)")
_GENERATED = re.compile(
    rf"{_OWN_HEADING.pattern}|#+ (Exercise \d+: .*|Hand it in|Submission)|grader\.\w+\(.*"
)
_FILLER = re.compile(r"-{3,}|In\[.*\]:|_Points:_ [\d.]+|")


def question_mark(question: Question) -> str:
    """In a notebook, the answer is what was added between this comment and the next mark."""
    return f"<!-- question: {question.name} -->"


@dataclass(frozen=True)
class Handout:
    """What students were given, to tell it from what they wrote."""

    questions: tuple[Question, ...]
    lines: frozenset[str]

    @staticmethod
    @lru_cache(maxsize=8)
    def of(assignment: Assignment) -> "Handout":
        questions = assignment.outline.questions
        lesson = decode(assignment.files.get(LESSON, b""))
        texts = [lesson, assignment.source, *(question.text for question in questions)]
        return Handout(questions, frozenset(_lines("\n".join(texts))))

    def has(self, line: str) -> bool:
        return line.strip() in self.lines or bool(_GENERATED.fullmatch(line.strip()))

    def share_of(self, cell: Cell) -> float:
        lines = _lines(cell.text)
        return sum(map(self.has, lines)) / len(lines) if lines else 0.0


@dataclass(frozen=True)
class Passage:
    answer: list[Cell]
    """What stands in the answer's own place."""
    nearby: list[Cell]
    """What is new just above the question and just below that place."""
    is_task: bool = False
    """nbgrader's kind of question that has no place for an answer."""


def find_passage(question: Question, listing: Listing, handout: Handout) -> Passage | None:
    cells = _cut_at_marks(question, listing)
    marked = [i for i, cell in enumerate(cells) if cell.text == question_mark(question)]
    named = [i for i, cell in enumerate(cells) if cell.grade_id in question.known_as]
    if named and not marked:
        start = named[-1]
        is_task = bool(cells[start].raw["metadata"]["nbgrader"].get("task"))
        own = [_beyond(cells[start], question) if is_task else cells[start]]
        above = [_beyond(cell, question) for cell in cells[:start][-1:] if _asks(cell, question)]
        return Passage([*own, *_new_below(cells[start + 1 :], handout)], above, is_task)
    if marked:
        start = marked[-1] + 1
    elif listing.is_notebook and (asking := _asking_cell(question, cells, handout)) is not None:
        start = asking
    else:
        return None
    inside = list(takewhile(lambda cell: not _MARKS.fullmatch(cell.text), cells[start + 1 :]))
    end = start + 1 + len(inside)
    if end < len(cells) and cells[end].text in _ENDS:
        below = list(_new_below(cells[end + 1 :], handout))
        inside = [cell for cell in inside if marked or handout.share_of(cell) < 1]
    else:
        inside, below = list(_new_below(inside, handout)), []
    above = _new_above(cells[: start - bool(marked)], handout) if listing.is_notebook else []
    return Passage([_beyond(cells[start], question), *inside], [*above, *below])


def uncommented(text: str) -> str:
    return re.sub(r"(?m)^#( ?%%.*| ?)", "", text)


def without_question(text: str, asked: str) -> str:
    """A question may have been wrapped, respelt or renumbered since."""
    if asked.strip() in text:
        return text.replace(asked.strip(), "", 1)
    known = set(_words(asked))

    def is_new(line: str) -> bool:
        words = _words(line)
        return not words or 4 * sum(word not in known for word in words) > len(words)

    return "\n".join(filter(is_new, text.split("\n")))


def _cut_at_marks(question: Question, listing: Listing) -> list[Cell]:
    """Each mark is a cell. A notebook that was saved as a script has its prose in comments."""
    cells: Sequence[Cell] = listing.cells
    if not listing.is_notebook:
        cells = [Cell(0, listing.text, is_code=False)] if "<!--" in listing.text else []
    pieces = []
    for cell in cells:
        parts = [cell.text] if cell.is_code or "<!--" not in cell.text else _MARKS.split(cell.text)
        pieces += [replace(cell, text=part) for part in parts] if parts[1:] else [cell]
    if listing.is_notebook:
        return pieces
    return [
        replace(piece, text=piece.text.rstrip("# "), is_code=True)
        if question.kind == "code" and before.text == question_mark(question)
        else replace(piece, text=uncommented(piece.text))
        for before, piece in pairwise([Cell(0, ""), *pieces])
    ]


def _beyond(cell: Cell, question: Question) -> Cell:
    lines = without_question(cell.text, question.text).split("\n")
    kept = (line for line in lines if not line.strip() or not _FILLER.fullmatch(line.strip()))
    return replace(cell, text="\n".join(kept))


def _asks(cell: Cell, question: Question) -> bool:
    return not cell.is_code and question.text.strip() in cell.text


def _asking_cell(question: Question, cells: list[Cell], handout: Handout) -> int | None:
    """Without a mark: the last of the cells that hold the question's words, or nearly."""
    words = _words(question.text)
    wanted = set(pairwise(["", *words]))
    scores, recent = {}, [""]
    for index, cell in enumerate(cells):
        if not cell.is_code and (own := _words(cell.text)):
            recent = [*recent[len(recent) - max(len(words) - len(own), 0) :], *own]
            pairs = set(pairwise(["", *recent]))
            if 4 * len(wanted & pairs) >= 3 * len(wanted):
                scores[index] = len(wanted & pairs)
    highest = max(scores.values(), default=0)
    best = [index for index, score in scores.items() if score == highest]
    earlier = takewhile(lambda each: each.name != question.name, handout.questions)
    twins = sum(each.text == question.text for each in earlier)
    return best[min(twins, len(best) - 1)] if best else None


def _new_below(cells: list[Cell], handout: Handout) -> Iterator[Cell]:
    """Up to the handout's next cell, and what was typed at the top of that.

    What stands just above otter's last cells is its advice on them, in any version's words.
    """
    for cell, following in pairwise([*cells, Cell(0, "")]):
        lines = _lines(cell.text)
        if cell.grade_id or _MARKS.fullmatch(cell.text):
            return
        if cell.is_code and handout.share_of(cell) >= 0.5:
            return
        if not cell.is_code and any(map(handout.has, lines)):
            new = takewhile(lambda line: not handout.has(line), lines)
            yield replace(cell, text="\n".join(new))
            return
        if lines and not re.search(r"(?m)^grader\.(check_all|export)\(", following.text):
            yield replace(cell, text=re.sub(r"\A\s*-{3,}\n", "", cell.text))


def _new_above(cells: list[Cell], handout: Handout) -> list[Cell]:
    found: list[Cell] = []
    for cell in reversed(cells):
        if cell.is_code or cell.grade_id or _MARKS.fullmatch(cell.text):
            break
        lines = [line for line in _lines(cell.text) if not _OWN_HEADING.fullmatch(line)]
        new = list(takewhile(lambda line: not handout.has(line), reversed(lines)))
        found.insert(0, replace(cell, text="\n".join(reversed(new))))
        if len(new) < len(lines):
            break
    return found


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if not _FILLER.fullmatch(line)]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
