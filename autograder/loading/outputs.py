"""A cell as a person marks it: its text or code, with its saved outputs and its images.

An image stays in the submission, and an answer names it by its digest. So results stay small, and
an answer with another image is another answer.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import unquote

from autograder.loading.listing import Cell, Unreadable, read_listing

MOST_OUTPUT = 6_000
"""Characters of one cell's printed output."""
MOST_PASTED = 12
"""Images in one cell."""

_LINKED = re.compile(
    r"!\[[^\[\]\n]{0,200}\]\(<?(?P<markdown>(?:attachment|data):[^()\n\">]++)(?:\"[^\"\n]*\")?>?\)"
    r"|<img\b[^<>]{0,500}?\bsrc=[\"']?(?P<html>(?:attachment|data):[^\"'<>]++)[^<>]{0,500}>"
)
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def as_marked(cell: Cell) -> str:
    """Markdown. The images are `![](image:DIGEST)`."""
    if cell.is_code:
        parts = [fenced(cell.text, "python"), *_printed(cell)]
        return "\n".join([*parts, *map(_link, _drawn(cell))])

    def replaced(found: re.Match[str]) -> str:
        image = _linked_image(found, cell)
        return _link(image) if image else found[0]

    return _LINKED.sub(replaced, cell.text, count=MOST_PASTED)


def images_in(files: Mapping[str, bytes]) -> dict[str, str]:
    """A submission's images by their digests, as saved: in base64, or as the text of an SVG."""
    cells: list[Cell] = []
    for file, data in files.items():
        with suppress(Unreadable):
            cells += read_listing(file, data).cells
    pasted = (
        _linked_image(found, cell)
        for cell in cells
        for found in islice(_LINKED.finditer(cell.text), MOST_PASTED)
    )
    drawn = (image for cell in cells for image in _drawn(cell))
    return {_digest(image): image for image in (*pasted, *drawn) if image}


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip(chr(10))}\n{fence}"


def _digest(image: str) -> str:
    return hashlib.sha256(image.encode()).hexdigest()[:16]


def _link(image: str) -> str:
    return f"![](image:{_digest(image)})"


def _linked_image(found: re.Match[str], cell: Cell) -> str:
    scheme, _, rest = (found["markdown"] or found["html"]).strip().partition(":")
    if scheme == "data":  # as Colab pastes it
        return rest.partition(";base64,")[2]
    attachments = _table(cell.raw.get("attachments"))
    return _image(attachments.get(rest) or attachments.get(unquote(rest)))


def _drawn(cell: Cell) -> list[str]:
    return [image for output in _outputs(cell) if (image := _image(output.get("data")))]


def _printed(cell: Cell) -> Iterator[str]:
    pieces = []
    for output in _outputs(cell):
        data = _table(output.get("data"))
        if "ename" in output:
            pieces.append(f"{_text(output['ename'])}: {_text(output.get('evalue'))}\n")
        elif data and not _image(data):
            plain = _text(data.get("text/plain"))
            pieces.append(f"{plain or '(an interactive output: open the notebook to see it)'}\n")
        else:
            pieces.append(_text(output.get("text")))
    text = _TERMINAL_CODES.sub("", "".join(pieces)).rstrip()
    if len(text) > MOST_OUTPUT:
        text = f"{text[: MOST_OUTPUT // 2]}\n…\n{text[-MOST_OUTPUT // 2 :]}"
    if text:
        yield fenced(text, "output")


def _image(bundle: Any) -> str:
    """Of the forms in which one image was saved, an SVG comes last."""
    forms = _table(bundle)
    kinds = sorted((kind for kind in forms if kind.startswith("image/")), key=lambda k: "svg" in k)
    return _text(forms[kinds[0]]).strip() if kinds else ""


# Students' notebooks needn't follow the schema.


def _outputs(cell: Cell) -> list[dict[str, Any]]:
    outputs = cell.raw.get("outputs")
    return list(map(_table, outputs)) if isinstance(outputs, list) else []


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text.encode(errors="replace").decode()
