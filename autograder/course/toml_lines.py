"""Read TOML as people type it, and find the line that a slip is on."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

from autograder.errors import Refusal
from autograder.files import decode

Slip = tuple[list[str], str]
"""The keys that lead to it, and the message."""

_BACKSLASHES = "Put text that has backslashes in 'single quotes'."
_TYPING_HINTS = {
    "\\": _BACKSLASHES,
    "“”‘’": "Use straight quotes.",
    "\xa0": "Retype the spaces: one is a no-break space.",
}


class TomlFile:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.text = path, decode(data)

    def tables(self) -> dict[str, Any]:
        try:
            tables = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise _not_toml(self.path, self.text, error) from None
        for keys, message in _swallowed_backslashes(tables, []):
            raise self.slip(keys, message)
        return tables

    def slip(self, keys: list[str], message: str) -> Refusal:
        """An error at the line that keys such as `["exercise", "2", "points"]` lead to."""
        lines = self.text.split("\n")

        def keys_found(last_line: int) -> int:
            """TOML's parser keeps no lines, so see how much of the file it needs for the keys."""
            for end, closing in product(range(last_line + 1, len(lines) + 1), ("", "]")):
                with suppress(tomllib.TOMLDecodeError):
                    return _depth(tomllib.loads("\n".join([*lines[:end], closing])), keys)
            return 0

        found = bisect_left(range(len(lines)), keys_found(len(lines) - 1), key=keys_found)
        return Refusal(f"{self.path}:{found + 1}: {message}")


def _not_toml(path: Path, text: str, error: tomllib.TOMLDecodeError) -> Refusal:
    lines = text.rstrip().split("\n")
    found = re.search(r"line (\d+)", str(error))
    number = min(int(found[1]), len(lines)) if found else len(lines)
    hints = [hint for marks, hint in _TYPING_HINTS.items() if set(marks) & set(lines[number - 1])]
    return Refusal(" ".join([f"{path}:{number}: this isn't TOML: {error}.", *hints]))


def _depth(value: Any, keys: list[str]) -> int:
    parts = _parts(value)
    return 1 + _depth(parts[keys[0]], keys[1:]) if keys and keys[0] in parts else 0


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(index): part for index, part in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _swallowed_backslashes(value: Any, keys: list[str]) -> Iterator[Slip]:
    """Between double quotes, TOML reads the start of `\\frac` or `\\theta` as an escape."""
    escapes = r"[\b\f\r\t]|\n(?=abla|eq|u\b)" if keys[-1:] == ["formula"] else r"[\b\f]"
    if isinstance(value, str) and re.search(escapes, value):
        yield keys, _BACKSLASHES
    for key, part in _parts(value).items():
        yield from _swallowed_backslashes(part, [*keys, key])
