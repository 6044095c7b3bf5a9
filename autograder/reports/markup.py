"""Jinja filters that turn messages, code and formulas into HTML."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Token, is_token_subtype

from autograder.grading.result import Excerpt
from autograder.reports.blocks import split_message

_LEXER = PythonLexer(stripnl=False, ensurenl=False)
_STYLES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Literal: "literal",
    Token.Comment: "comment",
}
_DOCSTRING = re.compile(r"""[^"']*:\n[ \t]*r?("{3}|'{3}).*?\1$""", re.DOTALL | re.MULTILINE)
_TOUCH_UPS = {
    r"<mi>\\?(arg|exp|ln|log)</mi>": r'<mo lspace="0.17em" rspace="0.17em">\1</mo>',
    r"<mo( [^>]*)?>&#x0007C;</mo>": r'<mo\1 lspace="0" rspace="0">|</mo>',
    "<mi>&#x029F5;</mi>": "<mo>&#x02216;</mo>",
}
"""Where latex2mathml lacks a word, spaces it badly, or picks a sign that few fonts have."""
_LONGEST_COLOURED = 500
"""Characters in a line."""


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
        mathml = "".join(convert(piece, display="block") for piece in pieces)
    except Exception:  # the library's errors have no common base
        return Markup("<code>{}</code>").format(latex)
    for pattern, better in _TOUCH_UPS.items():
        mathml = re.sub(pattern, better, mathml)
    return Markup(mathml)


@lru_cache(maxsize=1024)
def coloured(code: str) -> tuple[Markup, ...]:
    """A piece of HTML for each line."""
    plain = code.split("\n")
    if re.search("[\r\ufeff]", code) or max(map(len, plain)) > _LONGEST_COLOURED:
        return tuple(map(escape, plain))  # Pygments would change it, or take too long
    lines = [""]
    for token, text in _LEXER.get_tokens(code):
        style = next((_STYLES[kind] for kind in _STYLES if is_token_subtype(token, kind)), "")
        first, *rest = (
            f'<span class="{style}">{piece}</span>' if style and piece else piece
            for piece in str(escape(text)).split("\n")
        )
        lines[-1] += first
        lines += rest
    return tuple(map(Markup, lines))


def code_lines(excerpt: Excerpt, wanted: Collection[int] = ()) -> list[tuple[int, Markup]]:
    """Numbered lines. The docstring, which is the task's text, is folded unless it is wanted."""
    lines = dict(enumerate(map(str.rstrip, excerpt.text.split("\n")), excerpt.first_line))
    text = "\n".join(lines.values())
    if found := _DOCSTRING.match(text):
        first, last = (
            excerpt.first_line + text.count("\n", 0, end) for end in (found.start(1), found.end())
        )
        if last > first and not any(first <= line <= last for line in wanted):
            lines[first] = f"{lines[first]} …{found[1]}"
            lines = {line: code for line, code in lines.items() if not first < line <= last}
    return list(zip(lines, coloured("\n".join(lines.values())), strict=True))
