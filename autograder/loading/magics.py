"""A cell's IPython syntax, as the Python that it comes down to. The lines stay in their places."""

import re

WRITTEN_FILE = re.compile(r"\s*%%(?:writefile|file) +(?:\./)?(\S+\.py) *\n")

_AS_PYTHON = {
    r"\A(\s*)%%(?:time|timeit|capture|prun|writefile|file)\b.*": r"\1",
    r"(?m)^([ \t]*(?:\w[\w, ]*= *)?)%time +": r"\1",
    r"(?m)^%pylab\b.*": "from pylab import *",
    r"(?m)^%run +(?:-i +)?(?:\S*/)?(\w+)(?:\.py|\.ipynb)? *$": r"from \1 import *",
}


def without_magics(text: str) -> str:
    """Magics that run code become that code. The others become calls that do nothing here."""
    for magic, python in _AS_PYTHON.items():
        text = re.sub(magic, python, text)
    if not re.search(r"(?m)^\s*([%!?]|>>>|In \[)|= *[%!]|\?$|\A\s*[ \t]\S", text):
        return text
    from IPython.core.inputtransformer2 import TransformerManager

    blank = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        translated: str = TransformerManager().transform_cell(text)
    except Exception:
        return text
    return "\n" * blank + translated.lstrip("\n")
