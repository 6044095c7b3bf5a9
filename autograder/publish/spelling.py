"""Spell a module's docstrings and comments in ASCII.

`otter check` reads a module in the system's encoding, which on Windows can't decode `₁` or `←`.
"""

import ast
import io
import re
import tokenize
import unicodedata
from itertools import groupby

_SIGNS = {
    "−": "-", "–": "-", "—": "--", "·": "*", "⋅": "*", "×": " x ", "÷": "/", "⁄": "/", "±": "+-",
    "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "←": "<-", "→": "->", "↦": "->", "‖": "||",
    "‘": "'", "’": "'", "“": "'", "”": "'", "ŷ": "y_hat", "Σ": "sum", "∑": "sum", "∏": "prod",
    "λ": "lambda", "√": "sqrt", "∞": "inf", "∇": "grad", "∂": "d", "∈": "in",
}  # fmt: skip
_SCRIPTS = {"<sub>": "_", "<super>": "^"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")


def in_ascii(module: str) -> str:
    """Text that ASCII can't spell, such as Chinese, stays as it is. So does all of the code."""
    lines = module.split("\n")
    docstring_lines = {
        node.lineno
        for node in ast.walk(ast.parse(module))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    }
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(module).readline))):
        (first, start), (last, end) = token.start, token.end
        is_docstring = token.type == tokenize.STRING and first in docstring_lines
        if (is_docstring or token.type == tokenize.COMMENT) and _is_spellable(token.string):
            spelt = lines[first - 1][:start] + _spelt(token.string) + lines[last - 1][end:]
            lines[first - 1 : last] = spelt.split("\n")
    return "\n".join(lines)


def _is_spellable(text: str) -> bool:
    """Greek letters are symbols, unless they make words."""
    return _spelt(text).isascii() and not re.search("[α-ω]{4}", text)


def _spelt(text: str) -> str:
    """`Σxᵢ²` is `sum x_i^2`: a space keeps apart what would run together."""
    spelt, was_word = "", False
    for script, group in groupby(text, _script_of):
        if script:
            letters = "".join(map(_plain, group))
            spelt += script + (letters if letters.isalnum() else f"({letters})")
            was_word = True
            continue
        for character in group:
            plain = _plain(character)
            is_word = len(plain) > 1 and plain[0].isalnum()
            touches = spelt[-1:].isalnum() and plain[:1].isalnum()
            spelt += f" {plain}" if touches and (is_word or was_word) else plain
            was_word = is_word
    return spelt


def _script_of(character: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _plain(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    if greek := _GREEK.fullmatch(unicodedata.name(character, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].title()
    parts = unicodedata.normalize("NFKD", character)
    if parts != character:
        return "".join(map(_plain, parts))
    return "" if unicodedata.combining(character) else character
