"""A cell's IPython syntax, as the Python that it comes down to. The lines stay in their places."""

import ast
import re

WRITTEN_FILE = re.compile(r"\s*%%(?:writefile|file) +(?:\./)?(\S+\.py) *\n")

_FILE = r"(?:\S*/)?(\w+)(?:\.py|\.ipynb)? *$"
_AS_PYTHON = {
    r"\A(\s*)%%(?:time|timeit|capture|prun|writefile|file)\b.*": r"\1",
    r"(?m)^([ \t]*(?:\w[\w, ]*= *)?)%time +": r"\1",
    r"(?m)^%pylab\b.*": "from pylab import *",
    rf"(?m)^%run +{_FILE}": r"from \1 import *",
    # With -i, the file also sees the notebook's names.
    rf"(?m)^%run +-i +{_FILE}": r"from \1 import *; import \1 as _file; "
    "vars(_file).update(vars() | vars(_file))",
}
_HARMLESS = """aimport autoreload autosave bash cat cd clear conda config debug env history html
    javascript latex load_ext ls lsmagic markdown matplotlib memit mkdir pdb pinfo pinfo2 pip
    precision prun pwd reload_ext reset sh system tensorboard time timeit who whos xmode"""
"""These make no names."""


def is_unknown_magic(node: ast.AST) -> bool:
    """Whether it asks IPython for something that may matter, and that isn't done here."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            if method.endswith("magic") and arguments and isinstance(arguments[0], ast.Constant):
                return str(arguments[0].value).partition(" ")[0].lower() not in _HARMLESS.split()
            return method not in ("system", "getoutput")
    return False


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
