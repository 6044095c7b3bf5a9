"""After `ax = plt.gca()`, `ax` holds all that its cell has drawn, and nothing from other cells."""

import ast
import marshal
from collections.abc import Iterator

from autograder.loading.brief import Brief
from autograder.loading.names import DEFINITIONS
from autograder.loading.source import Source
from autograder.loading.statements import Parsed

CLOSING = marshal.dumps(
    compile("__import__('matplotlib.pyplot').pyplot.close('all')", "<figures>", "exec")
)


def drawn_into(source: Source, brief: Brief) -> Iterator[tuple[Parsed, frozenset[str]]]:
    """Each statement that may draw, with the names that keep its figure."""
    for _, keeper, calls in _cells(source, brief):
        yield from ((each, keeper.binds) for each in calls)


def closing_lines(source: Source, brief: Brief) -> list[int]:
    """Jupyter closes its figures before each cell, and once it has shown them."""
    lines = set()
    for start, _, calls in _cells(source, brief) if source.listing.runs_in_cells else ():
        shows = (each for each in calls if ast.unparse(each.node).endswith("plt.show()"))
        lines |= {start, *(each.last_line + 1 for each in shows)}
    return sorted(lines)


def _cells(source: Source, brief: Brief) -> Iterator[tuple[int, Parsed, list[Parsed]]]:
    """The start of each cell that keeps a figure, the statement that does, and all with calls."""
    if "matplotlib" not in brief.libraries:
        return
    start_of = source.listing.cell_start if source.listing.runs_in_cells else lambda line: 1
    code = [
        each
        for each in source.statements
        if not (isinstance(each.node, DEFINITIONS) or each.is_the_handouts or each.in_prose)
    ]
    for keeper in (each for each in code if each.binds and each.mentions & {"gca", "gcf"}):
        start = start_of(keeper.first_line)
        own = (each for each in code if start_of(each.first_line) == start)
        yield start, keeper, [each for each in own if each.footprint.calls]
