"""Jinja filters that turn messages, code and formulas into HTML."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Token

from autograder.grading.result import Excerpt
from autograder.reports.blocks import split_message

_LEXER = PythonLexer(stripnl=False, ensurenl=False)
_STYLES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Literal: "literal",
    Token.Comment: "comment",
}
_DOCSTRING = re.compile(r""":[ \t]*\n[ \t]*r?("{3}|'{3}).*?\1[ \t]*$""", re.DOTALL | re.MULTILINE)
_LONGEST_COLOURED = 500
"""Characters in a line. Pygments takes quadratic time on some longer ones."""


def message(text: str) -> Markup:
    """Backticks mark code. All else is text."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(split_message(text))
    )


@cache
def formula(latex: str) -> Markup:
    """MathML, in pieces that can wrap on a phone."""
    pieces = [latex] if re.search(r"\\(begin|left)\b", latex) else re.split(r"\\q?quad\b", latex)
    try:
        return Markup("".join(convert(piece, display="block") for piece in pieces))
    except Exception:  # the library's errors have no common base
        return Markup("<code>{}</code>").format(latex)


@lru_cache(maxsize=1024)
def coloured(code: str) -> tuple[Markup, ...]:
    """A piece of HTML for each line."""
    plain = code.split("\n")
    if "\r" in code or max(map(len, plain)) > _LONGEST_COLOURED:
        return tuple(map(escape, plain))
    lines = [""]
    for token, text in _LEXER.get_tokens(code):
        style = next((_STYLES[kind] for kind in _STYLES if token in kind), "")
        first, *rest = (
            f'<span class="{style}">{piece}</span>' if style and piece else piece
            for piece in str(escape(text)).split("\n")
        )
        lines[-1] += first
        lines += rest
    return tuple(map(Markup, lines))


def code_lines(excerpt: Excerpt, wanted: Collection[int] = ()) -> list[tuple[int, Markup]]:
    """Numbered lines. The docstring, which is the task's text, is folded unless it is wanted."""
    lines = dict(enumerate(excerpt.text.split("\n"), excerpt.first_line))
    if found := _DOCSTRING.search(excerpt.text):
        first, last = (
            excerpt.first_line + excerpt.text.count("\n", 0, end)
            for end in (found.start(1), found.end())
        )
        if last > first and not any(first <= line <= last for line in wanted):
            lines[first] = f"{lines[first].rstrip()} …{found[1]}"
            lines = {line: text for line, text in lines.items() if not first < line <= last}
    return list(zip(lines, coloured("\n".join(lines.values())), strict=True))
