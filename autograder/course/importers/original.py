"""A source notebook, in terms that otter's and nbgrader's share."""

from dataclasses import dataclass, field, replace

from autograder.course.outline import CellSeed


@dataclass(frozen=True)
class Note:
    """Something that doesn't carry over as it was."""

    cell: int
    """Counted from 1 among all cells. 0 for the notebook as a whole."""
    reason: str
    code: str = ""

    def __str__(self) -> str:
        return f"cell {self.cell}: {self.reason}" if self.cell else self.reason


@dataclass(frozen=True, eq=False)
class Text:
    cell: int
    text: str


@dataclass(frozen=True, eq=False)
class Code:
    cell: int
    text: str
    """With its solutions, and without markers."""
    starter: str | None
    """What students get. None if a question holds that."""
    secret: frozenset[int] = frozenset()
    """The numbers of the lines that are solutions."""
    follows: range = range(0)
    """The cells whose calls it depends on, though it reads none of their names."""


@dataclass(frozen=True, eq=False)
class Test:
    __test__ = False

    cell: int
    name: str
    code: str
    points: float
    public: bool
    printed: str = ""
    shown: str | None = ""
    """The text of its last expression's value, if that counts. None if it wasn't saved."""
    message: str = ""
    """For a student who fails it."""
    shares_names: bool = False
    """What it defines lives on in the notebook, as in nbgrader."""


@dataclass(frozen=True, eq=False)
class Tested:
    """The end of a question that tests mark."""

    __test__ = False

    cell: int
    first_cell: int
    name: str
    known_as: tuple[str, ...]
    tests: tuple[Test, ...]
    all_or_nothing: bool = False
    writes: tuple[str, ...] = ()
    """The files that students save, and that its tests read."""


@dataclass(frozen=True, eq=False)
class Manual:
    """A question that a person marks."""

    cell: int
    name: str
    known_as: str
    text: str
    points: float
    is_code: bool
    starter: str
    model_answer: str


Templates = dict[str, list[tuple[str, str]]]
"""By the name of a value's type: expressions of `{{snippet}}` to compare, each with its message."""

Part = Text | Code | Tested | Manual


@dataclass
class Original:
    parts: list[Part] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """What the tool hands out with the notebook, by paths from its folder."""
    hidden_files: list[str] = field(default_factory=list)
    seed: CellSeed | None = None
    templates: Templates = field(default_factory=dict)
    """For nbgrader's `AUTOTEST`."""

    def add_to_last(self, more: Tested) -> Tested | None:
        """Give tests that have no answer of their own to the last question with tests, if any."""
        last = next((part for part in reversed(self.parts) if isinstance(part, Tested)), None)
        if last:
            self.parts.remove(last)
            known_as, tests = last.known_as + more.known_as, last.tests + more.tests
            self.parts.append(replace(last, cell=more.cell, known_as=known_as, tests=tests))
        return last

    def take_prompt(self, first_cell: int) -> str:
        """Remove the text that ends the parts so far: from a cell on, or else the last of it."""
        texts: list[str] = []
        while self.parts and isinstance(last := self.parts[-1], Text):
            if texts and last.cell < first_cell:
                break
            texts.insert(0, last.text)
            self.parts.pop()
        return "\n\n".join(texts).strip()


class Malformed(Exception):
    """Its arguments are a cell's number and what is wrong there."""
