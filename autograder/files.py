"""Text in, whole files out."""

import logging
import re
from pathlib import Path

_CODING_LINE = re.compile(rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


def decode(data: bytes) -> str:
    """Read bytes as editors save them: by a BOM, as UTF-8, by a `# coding:` line, or as Windows."""
    from bs4.dammit import UnicodeDammit

    declared = [line[1].decode()] if (line := _CODING_LINE.match(data)) else []
    # Latin-1 takes any bytes, so nothing is ever guessed.
    encodings = ["utf-8", *declared, "windows-1252", "latin-1"]
    logging.getLogger("bs4.dammit").disabled = True  # it takes an empty file for a damaged one
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a kill or a full disk leaves the old content or the new, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        error.filename = str(path)  # the name that the user knows
        raise
    finally:
        partial.unlink(missing_ok=True)
