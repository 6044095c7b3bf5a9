"""Generated classes. Every second submission is wrong, and every second of those in unlisted ways.

Each mixes the right styles in its own way, names its own variables, and orders its arithmetic in
its own way, so that even right answers differ in their last digits.
"""

import ast
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

from nbformat import v4

from autograder.audit.mutants import Mutant, mutants_of
from autograder.course.assignment import Assignment, Mistake
from autograder.course.variants import function_source, with_functions, with_support
from autograder.demo.styles import mixed
from autograder.grading.cases import record_cases
from autograder.grading.result import ExerciseResult
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader

Modules = dict[str, str]
"""Each student's code."""


def generate_class(assignment: Assignment, size: int) -> Modules:
    with Grader(assignment, record_cases(assignment)) as grader:
        writer = _Writer(assignment, grader)
        return {f"s{number + 1:04}": writer.module(number) for number in range(size)}


def hand_in(modules: Modules, folder: Path) -> Path:
    """Every third comes as a notebook."""
    folder.mkdir(parents=True)
    for number, (student, module) in enumerate(modules.items(), 1):
        if number % 3:
            (folder / f"{student}.py").write_text(module, encoding="utf-8")
        else:
            (folder / f"{student}.ipynb").write_text(notebook_of(module), encoding="utf-8")
    return folder


def notebook_of(module: str) -> str:
    cells = [v4.new_code_cell(ast.unparse(each)) for each in ast.parse(module).body]
    return json.dumps(v4.new_notebook(cells=cells))


class _Writer:
    def __init__(self, assignment: Assignment, grader: Grader) -> None:
        self._assignment, self._grader = assignment, grader
        self._random = Random(assignment.outline.seed)
        self._styles = [assignment.source, *assignment.alternatives.values()]
        kinds = {exercise.kind for exercise in assignment.exercises}
        self._can_mix = kinds == {"function"} and not assignment.given
        self._listed = [each for exercise in assignment.exercises for each in exercise.mistakes]
        self._mutants = [each for name in assignment.names for each in mutants_of(assignment, name)]
        self._as_mistake = cache(self._as_unlisted_mistake)
        self._reorderable = {text for style in self._styles for text in self._reorderings(style)}

    def module(self, number: int) -> str:
        faults = min(self._random.randint(1, 3), len(self._assignment.exercises))
        made = []
        if number % 4 == 1:
            made = self._random.choices(self._listed, k=faults)
        elif number % 4 == 3:
            made = [self._unlisted() for _ in range(faults)]
        tree = ast.parse(self._with(made))
        for node in _products(tree):
            if ast.unparse(node) in self._reorderable and self._random.random() < 0.5:
                _reorder(node)
        _rename_variables(tree, self._random)
        return ast.unparse(tree) + "\n"

    def _with(self, made: list[Mistake]) -> str:
        assignment = self._assignment
        if self._can_mix:
            return mixed(assignment.names, self._styles, made, self._random)
        if made:
            return with_functions(assignment.source, {each.exercise: each.source for each in made})
        return self._random.choice(self._styles)

    def _unlisted(self) -> Mistake:
        while not (mistake := self._as_mistake(mutant := self._random.choice(self._mutants))):
            self._mutants.remove(mutant)
        return mistake

    def _as_unlisted_mistake(self, mutant: Mutant) -> Mistake | None:
        """None if it is right after all, or behaves as a listed mistake does."""
        name, source = mutant.exercise, function_source(mutant.module, mutant.exercise)
        if self._can_mix:
            body = ast.parse(mutant.module).body
            support = [n for n in body if getattr(n, "name", "") not in self._assignment.names]
            source = with_support(ast.parse(source).body[0], support)
        failures = self._failures(with_functions(self._assignment.source, {name: source}), [name])
        kinds = (each.diagnosis.kind if each.diagnosis else "" for each in failures)
        is_unlisted = any(not kind.startswith("mistake:") for kind in kinds)
        return Mistake(mutant.change, name, "", source) if is_unlisted else None

    def _reorderings(self, style: str) -> Iterator[str]:
        """The products and quotients of a style that stay right when they are reordered."""
        for place in range(len(_products(ast.parse(style)))):
            node = _products(tree := ast.parse(style))[place]
            text = ast.unparse(node)
            _reorder(node)
            if not self._failures(ast.unparse(tree), []):
                yield text

    def _failures(self, module: str, only: list[str]) -> list[ExerciseResult]:
        submission = Submission("s", {self._assignment.main_file: module.encode()})
        result = self._grader.grade(submission, only=only)
        if result.status == "error":
            raise RuntimeError(result.message)
        return [each for each in result.exercises if each.failure]


def _products(tree: ast.AST) -> list[ast.BinOp]:
    def is_product(node: ast.AST) -> bool:
        return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.MatMult)

    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp)
        and (isinstance(node.op, ast.Div) or (is_product(node) and is_product(node.left)))
    ]


def _reorder(node: ast.BinOp) -> None:
    """`a / b` becomes `a * (1 / b)`, and `a * b * c` becomes `a * (b * c)`."""
    if isinstance(node.op, ast.Div):
        node.op, node.right = ast.Mult(), ast.BinOp(ast.Constant(1), ast.Div(), node.right)
    elif isinstance(first := node.left, ast.BinOp):
        node.right = ast.BinOp(first.right, node.op, node.right)
        node.left, node.op = first.left, first.op


def _rename_variables(tree: ast.Module, random: Random) -> None:
    for definition in (each for each in tree.body if isinstance(each, ast.FunctionDef)):
        nodes = list(ast.walk(definition))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        own -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        own -= {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        suffix = random.randrange(100)
        for node in names:
            node.id += f"_{suffix}" * (node.id in own)
