"""A cell that keeps pyplot's current figure, as `ax = plt.gca()` does, keeps all that it drew."""

import re
from dataclasses import replace

from autograder.course.importers.original import Code

_KEEPS_FIGURE = re.compile(r"(?m)^\w+ *= *([\w.]+)\.gc[af]\(\)")


def with_own_figure(cell: Code) -> list[Code]:
    """Jupyter starts each cell without figures, but the solution is a module."""
    if not (found := _KEEPS_FIGURE.search(cell.text)):
        return [cell]
    closing = Code(cell.cell, f'{found[1]}.close("all")', None)
    return [closing, replace(cell, follows=range(cell.cell, cell.cell + 1))]
