"""What the solution and its alternatives offer to a repair."""

import ast
from typing import Any

from autograder.course.assignment import Exercise
from autograder.diagnosis.repair.bench import Bench
from autograder.diagnosis.repair.grafts import functions_in
from autograder.diagnosis.repair.pieces import Piece, pieces_of
from autograder.diagnosis.repair.rewordings import reworded
from autograder.diagnosis.repair.trials import Trials
from autograder.diagnosis.signs import functions_behind
from autograder.diagnosis.trees import labels_of
from autograder.grading.examiner import Examiner

CASES_OF_A_CHECK = 6


class Models:
    def __init__(self, examiner: Examiner, exercise: Exercise) -> None:
        assignment, pieces = examiner.assignment, dict[str, Piece]()
        verdicts = [
            each.verdict_on(
                exercise.solution, each.cases[:: len(each.cases) // CASES_OF_A_CHECK + 1]
            )
            for each in examiner.rehearsals_of(exercise)
        ]
        sources = [assignment.sources[exercise.file]]
        sources += assignment.alternatives.values() if exercise.file == assignment.main_file else ()
        others = set(assignment.names) - {exercise.name}
        tops = [name.partition(".")[0] for name in assignment.names]
        for_loops, keywords = set[Piece](), dict[str, ast.keyword]()
        self.versions: list[dict[str, ast.FunctionDef]] = []
        for source in reversed(sources):
            tree = ast.parse(source)
            functions = functions_behind(tree, exercise.name, others)
            tree.body = [each for each in tree.body if not {*ast.walk(each)}.isdisjoint(functions)]
            named = {name: each for name, each in functions_in(tree).items() if each in functions}
            for name in (name for name in named if named[name] is functions[0]):
                self.versions[:0] = [named | {name: each} for each in reworded(named[name])]
            # They are the author's own code, so they run here, to show their kinds of value.
            with assignment.inside():
                namespace = vars(assignment.run({exercise.file: source}, exercise))
                bench = Bench(Trials(namespace, tops, []), assignment, exercise)
                bench.learn(verdicts, 3 * CASES_OF_A_CHECK)
                survey = bench.survey(tree)
            for each in pieces_of(survey, functions):
                pieces.setdefault(f"{ast.dump(each.node)} {each.role}", each)
                if _has(ast.For | ast.While, tree) or not _has(ast.Call, each.node):
                    for_loops.add(pieces[f"{ast.dump(each.node)} {each.role}"])
            for node in (part for each in functions for part in ast.walk(each)):
                if isinstance(node, ast.keyword) and node.arg:
                    keywords[ast.dump(node)] = node
        self.keywords = list(keywords.values())
        self._pieces = sorted(pieces.values(), key=lambda each: len(labels_of(each.node)))
        self._for_loops = [each for each in self._pieces if each in for_loops]

    def pieces_for(self, tree: ast.Module) -> list[Piece]:
        """Where a right version calls a function that does a loop's work, that isn't lent."""
        return self._for_loops if _has(ast.For | ast.While, tree) else self._pieces


def _has(kind: Any, tree: ast.AST) -> bool:
    return any(isinstance(node, kind) for node in ast.walk(tree))
