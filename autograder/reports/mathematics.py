"""LaTeX as MathML. Students write it too, so only layout gets through."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_LONGEST = 3_000
_MACROS = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
"""A few of them can expand without end."""
_ATTRIBUTE = re.compile(
    "accent|(column|row)(align|lines|spacing)|depth|display(style)?|fence|form|height|largeop|"
    "linebreak|linethickness|[lr]space|mathvariant|m(ax|in)size|movablelimits|notation|"
    "scriptlevel|separator|stretchy|symmetric|width"
)
_VALUE = re.compile(r"[a-z -]*|[-+]?\d?(\.\d+)?[a-z]*")
"""Words, or a small length."""
_TOUCH_UPS = {
    r"<mi>\\?(arg|exp|ln|log)</mi>": r'<mo lspace="0.17em" rspace="0.17em">\1</mo>',
    r"<mo( [^>]*)?>\|</mo>": r'<mo\1 lspace="0" rspace="0">|</mo>',
    "<mi>\u29f5</mi>": "<mo>\u2216</mo>",
}
"""Where latex2mathml lacks a word, spaces it badly, or picks a sign that few fonts have."""


@lru_cache(maxsize=1024)
def mathml(latex: str, display: str) -> Markup | None:
    """None if it can't be set. `display` is "block" or "inline"."""
    if len(latex) > _LONGEST or _MACROS.search(latex):
        return None
    latex = re.sub(r"\\(begin|end)\{equation\*?\}", "", latex)
    latex = re.sub(r"\\(begin|end)\{(aligned|align|eqnarray\*?)\}", r"\\\1{align*}", latex)
    try:
        text = _written(convert_to_element(latex, display=display))
    except Exception:  # the library's errors have no common base
        return None
    for pattern, better in _TOUCH_UPS.items():
        text = re.sub(pattern, better, text)
    return Markup(text)


def _written(element: Element) -> str:
    """The library's own writer lets the `<` of a `\\text{…}` through."""
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if _ATTRIBUTE.fullmatch(name) and _VALUE.fullmatch(value)
    )
    content = str(escape(html.unescape(element.text or ""))) + "".join(map(_written, element))
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"
