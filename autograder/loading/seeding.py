"""An assignment's `cell_seed`, which is set before each cell as otter sets it."""

import ast
import marshal
from collections.abc import Set
from functools import cache

from autograder.course.outline import CellSeed
from autograder.loading.names import DEFINITIONS
from autograder.loading.selection import Selection
from autograder.loading.source import Source
from autograder.loading.statements import Parsed, compiled


def seeded_lines(source: Source) -> list[int]:
    """Where its cells start, and its end. A plain module is one cell."""
    listing = source.listing
    starts = {listing.cell_start(each.first_line) for each in source.statements}
    return [*sorted(starts if listing.runs_in_cells else [1]), len(listing.lines) + 1]


@cache
def seeding_code(seed: CellSeed) -> bytes:
    text = f"__import__('numpy').random.seed({seed.value}), __import__('random').seed({seed.value})"
    [node] = ast.parse(f"{seed.variable} = {seed.value}" if seed.variable else text).body
    return marshal.dumps(compiled(node, "<seed>"))


def earlier_in_their_cells(needs: Set[Parsed], selection: Selection) -> set[Parsed]:
    """The other calls since a seeding. Any of them may have drawn, even if only to show it."""
    found = set[Parsed]()
    for source in selection.sources:
        cell, calls = 0, list[Parsed]()
        for each in source.statements:
            if (start := source.listing.cell_start(each.first_line)) != cell:
                cell, calls = start, []
            if each.footprint.calls and not (isinstance(each.node, DEFINITIONS) or each.in_prose):
                found.update(calls if each in needs else ())
                calls += [] if each.is_the_handouts else [each]
    return found - needs
