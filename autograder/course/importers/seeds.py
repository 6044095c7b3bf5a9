"""Grading seeds each of a student's cells. The solution has none, so it seeds itself."""

import pickle
import random

import numpy as np

from autograder.course.importers.original import Code
from autograder.course.outline import CellSeed

RESEED = "reseed()"

_DEFINITION = '''def reseed():
    """As grading does before each of a student's cells."""
    import random

    import numpy

    numpy.random.seed({0})
    random.seed({0})'''


def with_seeding(cells: list[Code], seed: CellSeed) -> list[Code]:
    """Each added line is given code that belongs to a cell, and that students never see."""
    if not seed.variable:
        pairs = ((Code(each.cell, RESEED, None), each) for each in cells)
        return [Code(0, _DEFINITION.format(seed.value), None), *(x for pair in pairs for x in pair)]
    line = f"{seed.variable} = {seed.value}  # as grading sets it before each cell"
    seeded = [Code(0, line, None)]
    for each in cells:
        seeded += [each, Code(each.cell, line, None)] if seed.variable in each.text else [each]
    return seeded


def generator_states() -> dict[str, object]:
    """By the code that seeds each, once its seed is filled in."""
    return {
        "import numpy\nnumpy.random.seed({})": pickle.dumps(np.random.get_state()),
        "import random as python_random\npython_random.seed({})": random.getstate(),
    }
