"""Find a student as people type names: in any order, without accents or punctuation."""

import re
import unicodedata
from functools import cache

from autograder.gradebook import Standing

_LATIN = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]{1,2})\b")


def is_found(standing: Standing, query: str) -> bool:
    details = standing.details
    known = " ".join(
        map(_plain, (details.name, details.student, standing.team, details.ids.get("email", "")))
    )
    return all(_plain(word) in known for word in re.split(r"[\s,]+", query))


def _plain(text: str) -> str:
    return "".join(map(_letter, unicodedata.normalize("NFKD", text).casefold()))


@cache
def _letter(character: str) -> str:
    """Unicode doesn't split the stroke off an ø or a ł, but their names say what they are."""
    if found := _LATIN.match(unicodedata.name(character, "")):
        return found[1].lower()
    return character if character.isalnum() else ""
