"""Write thirty submissions: right, wrong, untidy, hanging and copied."""

import ast
import json
import random
from collections.abc import Iterator
from pathlib import Path

from nbformat import v4

from autograder.course.assignment import Assignment
from autograder.course.variants import stub_function, stub_module, with_body, with_functions
from autograder.demo.roster import roster_of
from autograder.demo.styles import disguised, mixed
from autograder.errors import Refusal
from autograder.files import write_whole
from autograder.loading.answers import answer_variable

Files = dict[str, bytes]
"""By what follows the student's name in the path."""

_EXPERIMENTS = """
import matplotlib.pyplot as plt
import pandas as pd

data = pd.read_csv("my_data.csv")
while True:
    plt.plot(data)
"""


def prepare_folder(assignment: Assignment, out: Path) -> tuple[Path, Path]:
    """Write the class into `out`, and return its folder and roster. Real work is never touched."""
    folder, mark = out / "submissions", out / "DEMO.txt"
    if out.is_dir() and any(out.iterdir()) and not mark.exists():
        raise Refusal(f"{out} holds other files. Give the demo an --out folder of its own.")
    write_whole(mark, b"These students are generated. `autograder demo` made this folder.\n")
    works = {f"s{n:03}": files for n, files in enumerate(_Class(assignment).submissions(), 1)}
    for student, files in works.items():
        for suffix, data in files.items():
            write_whole(folder / f"{student}{suffix}", data)
    write_whole(roster := out / "roster.csv", roster_of(list(works)))
    return folder, roster


class _Class:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.random = random.Random(assignment.outline.seed)
        # The most unusual style is one student's alone, so that a copy of it stands out.
        *others, self.unusual = sorted(assignment.alternatives.values(), key=_has_class)
        self.styles = [assignment.source, *others]
        mistakes = [each for exercise in assignment.exercises for each in exercise.mistakes]
        # As in a real class, a few mistakes are common and many are rare.
        self.mistakes = self.random.sample(mistakes, len(mistakes))
        self.weights = [rank**-1.3 for rank in range(1, len(mistakes) + 1)]

    def submissions(self) -> Iterator[Files]:
        assignment = self.assignment
        for mistakes in (1, 0, 2, 1, 3, 0, 5, 2, 0, 1, 2, 4, 3, 6, 2, 3):
            yield {".py": self._module(mistakes).encode()}
        for mistakes in (0, 4, 2):
            yield {".ipynb": _notebook(self._module(mistakes))}
        yield {".py": (self.unusual + self._answers()).encode()}
        yield {".py": (self._module(0) + _EXPERIMENTS).encode()}
        yield {".py": (self._module(1) + "print('done'\n").encode()}
        yield {".py": self._module(3).replace("\n", "\r\n").encode("utf-16")}
        yield {"/work/final version.py": self._module(1).encode(), "/notes.txt": b"Done."}
        yield {".ipynb": _notebook(disguised(self.unusual) + self._answers())}
        for body in ("while True:\n    pass", "return (1 +"):
            name = self.random.choice(assignment.names)
            changed = {name: with_body(assignment.source, name, body)}
            yield {".py": with_functions(self._module(1), changed).encode()}
        unfinished = {name: stub_function(assignment, name) for name in assignment.names[-4:]}
        yield {".py": with_functions(self._module(1), unfinished).encode()}
        yield {".py": stub_module(assignment).encode()}
        yield {".ipynb": b"%PDF-1.7\n"}

    def _module(self, mistakes: int) -> str:
        made = self.random.choices(self.mistakes, self.weights, k=mistakes)
        return mixed(self.assignment.names, self.styles, made, self.random) + self._answers()

    def _answers(self) -> str:
        text = ""
        for question in self.assignment.outline.questions:
            made = [item.text for item in question.rubric if self.random.random() < 0.55]
            text += f'\n\n{answer_variable(question)} = """{" ".join(made)}"""\n'
        return text


def _has_class(module: str) -> bool:
    return "\nclass " in module


def _notebook(module: str) -> bytes:
    pieces = [ast.get_source_segment(module, node) for node in ast.parse(module).body]
    sources = ["%matplotlib inline\n!pip install numpy", *pieces, _EXPERIMENTS, "len?"]
    cells = list(map(v4.new_code_cell, sources))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # not random, so that a second demo finds nothing changed
    return json.dumps(v4.new_notebook(cells=cells)).encode()
