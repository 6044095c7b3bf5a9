"""A module or a notebook as numbered lines of Python."""

import json
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from autograder.files import decode

MOST_CODE = 500_000
"""Characters of code in one file. A notebook's outputs don't count."""


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class Cell:
    number: int
    """Counted from 1 among all the cells of a notebook. A module is one cell, number 0."""
    text: str
    is_code: bool = True
    first_line: int = 1
    """Where its code starts in the listing."""


@dataclass(frozen=True)
class Listing:
    file: str
    cells: tuple[Cell, ...]
    """All of them, prose too."""
    code: tuple[Cell, ...]
    """The code cells, and then the definitions of functions that prose cells hold."""
    damage: str = ""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def text(self) -> str:
        headed = [f"# Cell {cell.number}\n{cell.text}\n" for cell in self.code if cell.number]
        return "\n".join(headed) if self.is_notebook else self.code[0].text

    @property
    def is_notebook(self) -> bool:
        return _is_notebook(self.file)

    def label(self, line: int) -> str:
        """Where a line of the listing is in the student's own file."""
        above = [cell for cell in self.code if cell.number and cell.first_line <= line]
        if not above:
            return f"line {line}"
        return f"cell {above[-1].number}, line {line - above[-1].first_line + 1}"


def read_listing(file: str, data: bytes) -> Listing:
    text = decode(data).rstrip("\x00\x1a")
    if "\x00" in text:
        raise Unreadable("isn't a text file")
    # A notebook is sometimes renamed to .py by hand.
    if _is_notebook(file) or (text.lstrip().startswith("{") and '"cell_type"' in text):
        listing = _read_notebook(file if _is_notebook(file) else f"{file}.ipynb", text)
    else:
        listing = Listing(file, (Cell(0, text),), (Cell(0, text),))
    if sum(len(cell.text) for cell in listing.code) > MOST_CODE:
        raise Unreadable(f"holds more than {MOST_CODE:,} characters of code")
    return listing


def _is_notebook(file: str) -> bool:
    return PurePosixPath(file).suffix.lower() == ".ipynb"


def _read_notebook(file: str, text: str) -> Listing:
    import jiter

    if not text.lstrip().startswith("{"):
        if re.search(r"^def \w+\(", text, re.MULTILINE):  # a module that was renamed
            return Listing(f"{file}.py", (Cell(0, text),), (Cell(0, text),))
        raise Unreadable("is empty" if not text.strip() else "isn't a notebook: it holds no JSON")
    damage = ""
    try:
        try:
            content = json.loads(text)
        except ValueError:
            content = jiter.from_json(text.encode(errors="replace"), partial_mode=True)
            damage = "is cut off or damaged, so only the cells before the damage were graded"
        cells = _cells(content)
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise Unreadable("isn't a valid notebook: its JSON is cut off or damaged") from None
    prose = [
        Cell(cell.number, _code_in(cell.text), is_code=False) for cell in cells if not cell.is_code
    ]
    code, line = [], 2
    for cell in [*(cell for cell in cells if cell.is_code), *(cell for cell in prose if cell.text)]:
        code.append(Cell(cell.number, cell.text, cell.is_code, line))
        line += cell.text.count("\n") + 3
    return Listing(file, cells, tuple(code), damage)


def _cells(content: Any) -> tuple[Cell, ...]:
    if "worksheets" in content:
        import nbformat

        with warnings.catch_warnings(action="ignore"):
            old = nbformat.v3.to_notebook_json(content)
            content = nbformat.v4.upgrade(old)
    return tuple(
        Cell(
            number,
            re.sub("\r\n?", "\n", "".join(cell["source"])).encode(errors="replace").decode(),
            cell.get("cell_type") == "code",
        )
        for number, cell in enumerate(content["cells"], 1)
        if "source" in cell
    )


def _code_in(prose: str) -> str:
    """The lines of a Markdown or raw cell that define functions, in their places."""
    if not re.search(r"^def \w+\(", prose, re.MULTILINE):
        return ""
    return re.sub(r"^(```|~~~).*$", "", prose, flags=re.MULTILINE)
