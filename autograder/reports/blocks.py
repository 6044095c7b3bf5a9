"""What a report is made of. The words are chosen once, then set as HTML or as Markdown."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from autograder.course.declarations import Plot
from autograder.grading.result import Example, Excerpt

State = Literal["right", "partly", "wrong", "blank", "waiting"]

SIGNS: dict[State, str] = {"right": "✓", "partly": "◐", "wrong": "✗", "blank": "○", "waiting": "…"}
EXPECTED, RETURNED = "Expected", "Returned"


@dataclass(frozen=True)
class Remark:
    text: str
    """A message: backticks mark code, and nothing else is markup."""
    label: str = ""
    is_key: bool = False


@dataclass(frozen=True)
class Quote:
    """What a person wrote, with their line breaks."""

    label: str
    text: str
    by_staff: bool = True


@dataclass(frozen=True)
class Row:
    text: str
    mark: str
    state: State | None = None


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


Block = Remark | Quote | Tally | Code | Formula | Example | Plot


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    name: str = ""
    mark: str = ""
    state: State | None = None


@dataclass(frozen=True)
class Report:
    title: str
    student: str
    marks: Sequence[Row]
    """The final mark comes last."""
    summary: Sequence[Block]
    first: Section | None
    """What to fix first. Its name is that of the exercise."""
    parts: Mapping[str, Sequence[Section]]
    """By heading."""


def split_message(message: str) -> list[str]:
    """Prose at the even places, and code at the odd ones."""
    return re.split(r"`([^`\n]+)`", message)


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}"


def out_of(score: float, most: float) -> str:
    return f"{number(score)} / {number(most)}"


def counted(count: float, noun: str) -> str:
    return f"{round(count, 2):,.10g} {noun}{'' if count == 1 else 's'}"


def state_of(score: float, most: float) -> State:
    return "right" if score >= most else "partly" if score > 0 else "wrong"
