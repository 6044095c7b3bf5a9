"""Jinja filters that turn messages, code, formulas and written answers into HTML."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Token, is_token_subtype

from autograder.grading.result import Excerpt
from autograder.loading.outputs import images_in
from autograder.reports.blocks import split_message
from autograder.reports.images import image_address
from autograder.reports.mathematics import mathml

_LEXER = PythonLexer(stripnl=False, ensurenl=False)
_STYLES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Literal: "literal",
    Token.Comment: "comment",
}
_DOCSTRING = re.compile(r"""[^"']*:\n[ \t]*r?("{3}|'{3}).*?\1$""", re.DOTALL | re.MULTILINE)
_LONGEST_COLOURED = 500
"""Characters in a line."""
_WRITTEN = re.compile(
    r"""^(?P<fence>`{3,})(?P<language>\w*)\n(?P<block>.{0,20000}?)\n(?P=fence)$\n?
    | `(?P<code>[^`\n]{1,500})`
    | !\[\]\(image:(?P<image>[0-9a-f]{16})\)\n?
    | (?P<display>\$\$.{1,3000}?\$\$ | \\\[.{1,3000}?\\\]
        | \\begin\{(?P<environment>[a-z]+\*?)\}.{1,3000}?\\end\{(?P=environment)\})\n?
    | (?P<inline>(?<!\\)\$(?![\d,.]+[ ][a-z]{2})[^$\n]{1,500}\$(?!\d) | \\\([^\n]{1,500}?\\\))
    | (?<!\S)\*\*(?P<bold>\w[^*$`\n]{0,200})\*\*(?![\w(])""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_LONGEST_SET = 50_000
"""Characters of an answer. The rest is shown as typed."""
_MOST_IMAGES = 12


def message(text: str) -> Markup:
    """Backticks mark code. All else is text."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(split_message(text))
    )


def formula(latex: str) -> Markup:
    """MathML, in pieces that can wrap on a phone."""
    pieces = [latex] if re.search(r"\\(begin|left)\b", latex) else re.split(r"\\q?quad\b", latex)
    set_pieces = [mathml(piece, "block") or "" for piece in pieces]
    return Markup().join(set_pieces) if all(set_pieces) else Markup("<code>{}</code>").format(latex)


def written(text: str, files: Mapping[str, bytes] | None = None) -> Markup:
    """An answer or a question as typed, but with its mathematics, code and images shown as such.

    The images come from the submission's files. HTML and links stay text.
    """
    images = images_in(files) if files and "](image:" in text else {}
    return Markup('<div class="written" dir="auto">{}</div>').format(
        Markup().join(_written_pieces(text, images))
    )


def without_images(text: str) -> str:
    """An answer, for where only text can stand."""
    return re.sub(r"!\[\]\(image:\w+\)", "[image]", text)


def _written_pieces(text: str, images: Mapping[str, str]) -> Iterator[str]:
    taken = shown = 0
    for found in _WRITTEN.finditer(text, 0, _LONGEST_SET):
        yield text[taken : found.start()]
        taken = found.end()
        if found["image"]:
            shown += 1
            yield _image(images.get(found["image"], "") if shown <= _MOST_IMAGES else "")
        elif found["fence"]:
            is_python = found["language"] == "python"
            lines = coloured(found["block"]) if is_python else [found["block"]]
            tag = "code" if is_python else "samp"
            yield Markup("<pre><{0}>{1}</{0}></pre>").format(tag, Markup("\n").join(lines))
        elif found["code"]:
            yield Markup("<code>{}</code>").format(found["code"])
        elif found["bold"]:
            yield Markup("<b>{}</b>").format(found["bold"])
        else:
            latex = re.sub(r"\A(\$+|\\[\[(])|(\$+|\\[\])])\Z", "", found[0].strip())
            yield mathml(latex, "block" if found["display"] else "inline") or found[0]
    yield text[taken:]


def _image(saved: str) -> Markup:
    if address := image_address(saved):
        return Markup('<img src="{}" alt="An image in the answer">').format(address)
    return Markup("<small>An image that can't be shown here: see the notebook.</small>\n")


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
