"""What a report is made of. The words are chosen once, then set as HTML or as Markdown."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from autograder.course.declarations import Plot
from autograder.grading.result import Edit, Example, Excerpt

State = Literal["right", "partly", "wrong", "blank", "waiting"]

SIGNS: dict[State, str] = {"right": "✓", "partly": "◐", "wrong": "✗", "blank": "○", "waiting": "…"}

_UNSEEN = re.compile(
    "\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"  # control characters
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # those that turn the direction of text
    "\u200b\u2028\u2029\ufeff]"
)


@dataclass(frozen=True)
class Remark:
    text: str
    """A message: backticks mark code, and nothing else is markup."""
    label: str = ""
    is_key: bool = False


@dataclass(frozen=True)
class Quote:
    """What the staff wrote, with their line breaks."""

    label: str
    text: str


@dataclass(frozen=True)
class Writing:
    """A question or an answer, which may hold mathematics and name images in the files."""

    label: str
    text: str
    files: Mapping[str, bytes] | None = None


@dataclass(frozen=True)
class Row:
    text: str
    mark: str
    state: State | None = None
    anchor: str = ""
    """Of the section that says more."""


@dataclass(frozen=True)
class Tally:
    """Marks, and what they are for."""

    label: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class Code:
    label: str
    excerpt: Excerpt
    marked: Collection[int] = ()
    comments: Mapping[int, Quote] = field(default_factory=dict)

    @property
    def lines(self) -> dict[int, str]:
        return dict(enumerate(self.excerpt.text.split("\n"), self.excerpt.first_line))


@dataclass(frozen=True)
class Formula:
    label: str
    latex: str


@dataclass(frozen=True)
class Hint:
    """Where a repair changes the code, and what kind of slip that is."""

    text: str
    edit: Edit | None
    """Shown only on request. None if the author withholds it."""


Block = Remark | Quote | Writing | Tally | Code | Hint | Formula | Example | Plot


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    name: str = ""
    mark: str = ""
    state: State | None = None
    anchor: str = ""


@dataclass(frozen=True)
class Report:
    title: str
    student: str
    marks: Sequence[Row]
    """The final mark comes last."""
    summary: Sequence[Block]
    first: Section | None
    """What to fix first. Its anchor is that of the exercise."""
    parts: Mapping[str, Sequence[Section]]
    """By heading."""


def split_message(message: str) -> list[str]:
    """Prose at the even places, and code at the odd ones."""
    return re.split(r"`([^`\n]+)`", message)


def visible(text: str) -> str:
    """With the code of each character that could hide or reorder the text around it."""
    return _UNSEEN.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", text)


def listed(words: Sequence[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def call_of(example: Example) -> str:
    return example.function + (f"({', '.join(example.arguments)})" if example.arguments else "")


def answers_of(example: Example) -> dict[str, str]:
    """By their labels, the right one first."""
    if example.subject:
        labels = f"Expected {example.subject}", f"Found {example.subject}"
    else:
        labels = "Expected", "Returned" if example.arguments else "Found"
    return dict(zip(labels, (example.expected, example.actual), strict=True))


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}"


def out_of(score: float, most: float) -> str:
    return f"{number(score)} / {number(most)}"


def mark_of(score: float, most: float) -> str:
    return out_of(score, most) if most else "Practice"


def counted(count: float, noun: str) -> str:
    return f"{round(count, 2):,.10g} {noun}{'' if count == 1 else 's'}"


def state_of(score: float, most: float) -> State:
    return "right" if score >= most else "partly" if score > 0 else "wrong"
