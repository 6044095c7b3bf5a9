"""Names of files and of students."""

import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from unicodedata import category, normalize

CODE = re.compile(
    r"\.(py|ipynb)( ?\(\d+\)|[ _-]\d+)?(\.(txt|json|py|ipynb)){0,3}\s*$", re.IGNORECASE
)
"""The end of a module's or a notebook's name, also as browsers and mail programs leave it."""

_SUFFIX = re.compile(r"(\.(py|ipynb|tar))?\.(\w{1,5}|pages)$", re.IGNORECASE)
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])\s*(\.|$)", re.IGNORECASE)
_MOST_BYTES = 120


def stem(file: str) -> str:
    suffix = CODE.search(file) or _SUFFIX.search(file)
    return (file[: suffix.start()] if suffix else file) or file


def printable(text: str) -> str:
    """Without control characters, direction marks, or the bytes of a name in no known encoding."""
    if not text.isprintable():
        # The two joiners are part of the spelling in Persian and in Indic scripts.
        unfit = {c for c in text if category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp")} - {
            *"\u200c\u200d"
        }
        text = "".join("_" if c in unfit else c for c in text)
    return normalize("NFC", text)


def file_name(text: str) -> str:
    """A name that Linux, macOS and Windows all take. One that had to change gains a mark."""
    safe = re.sub(r'[<>:"/\\|?*]', "_", printable(text)).strip(". ")
    safe = safe.encode()[:_MOST_BYTES].decode(errors="ignore")
    if _DEVICE.match(safe):
        safe = f"_{safe}"
    return safe if safe and safe == normalize("NFC", text) else f"{safe}~{_mark(text)}"


def student_names(people: Sequence[tuple[str, str]]) -> list[str]:
    """A file name for each distinct (key, name): the key, marked if a disk could confuse two."""
    plain = [file_name(key) for key, _ in people]
    alike = defaultdict(list)
    for number, name in enumerate(plain):
        alike[normalize("NFKC", name.upper().casefold())].append(number)
    for numbers in alike.values():
        if len(numbers) > 1:
            for number in numbers:
                plain[number] += f"~{_mark(repr(people[number]))}"
    return plain


def _mark(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
