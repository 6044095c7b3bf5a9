"""A roster or a grade sheet as rows of text, however a spreadsheet saved it."""

import csv
import re
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path

from autograder.errors import Refusal
from autograder.files import decode
from autograder.intake.headings import Row, find_roles

MOST_BYTES = 50_000_000
MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]
    """As long as the header. Title rows and empty rows are left out."""
    roles: dict[str, int]
    """The columns that say who a row is about."""
    has_bom: bool


def read_table(path: Path) -> Table:
    data = _read(path)
    text = decode(data).rstrip("\x00\x1a")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or "\x00" in text:
        raise Refusal(f"{path} is a workbook or another binary file. Save it as CSV.")
    csv.field_size_limit(MOST_BYTES)
    _, _, delimiter, start = max(_best_header(text, delimiter) for delimiter in ",;\t|")
    if start < 0:
        raise Refusal(
            f"{path} has no header row that says who the students are. "
            "Give it a column called student, name, email, username or id."
        )
    header, *rows = _parse(path, text, delimiter, start)
    has_bom = data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    return Table(header, rows, find_roles(header, rows), has_bom)


def parse_number(cell: str) -> float | None:
    """With a decimal point or a decimal comma. None for text, and for a number like 1,000."""
    text = re.sub(r"[\s']", "", cell)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    found = re.fullmatch(r"(-?\d{1,9}(?:[.,]\d{3})*?)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{path} can't be read: {error.strerror}. Check the path.") from None
    if len(data) > MOST_BYTES:
        raise Refusal(f"{path} is larger than 50 MB. Export fewer columns.")
    return data


def _best_header(text: str, delimiter: str) -> tuple[int, int, str, int]:
    """The first of the rows with most known headings: their count, its width, and its index."""
    lines = StringIO(text[:1_000_000])
    rows = list(islice(csv.reader(lines, delimiter=delimiter), MOST_TITLE_ROWS + 5))
    counts = [len(find_roles(row, rows[index + 1 :])) for index, row in enumerate(rows)]
    if not any(counts):
        return 0, 0, delimiter, -1
    start = counts.index(max(counts))
    return counts[start], len(rows[start]), delimiter, start


def _parse(path: Path, text: str, delimiter: str, start: int) -> list[Row]:
    lines, is_typed = StringIO(text), f'{delimiter} "' in text and f'{delimiter}"' not in text
    titles = csv.reader(lines, delimiter=delimiter)
    list(islice(titles, start))
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=is_typed)
    rows: list[Row] = []
    try:
        header = next(reader)
        while not header[-1].strip():
            header.pop()
        for row in reader:
            if "".join(row[len(header) :]).strip():
                raise csv.Error(f"it is wider than the header. Quote any cell with {delimiter!r}")
            if "".join(row).strip() and row[: len(header)] != header:
                rows.append((row + [""] * len(header))[: len(header)])
    except csv.Error as error:
        line = titles.line_num + reader.line_num
        raise Refusal(f"{path}, line {line}, isn't valid CSV: {error}.") from None
    margin = next(n for n, cell in enumerate(header) if cell.strip())
    if any("".join(row[:margin]).strip() for row in rows):
        margin = 0
    return [row[margin:] for row in (header, *rows)]
