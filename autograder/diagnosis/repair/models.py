"""What the solution and its alternatives offer to a repair."""

import ast
from collections import Counter

from autograder.course.assignment import Assignment, Exercise
from autograder.diagnosis.repair.grafts import functions_in
from autograder.diagnosis.repair.rewordings import reworded
from autograder.diagnosis.signs import functions_behind
from autograder.diagnosis.trees import bound_in, labels_of

PASTED_SHARE = 0.8


class Models:
    def __init__(self, assignment: Assignment, exercise: Exercise) -> None:
        sources = [assignment.sources[exercise.file]]
        sources += assignment.alternatives.values() if exercise.file == assignment.main_file else ()
        self.versions: list[dict[str, ast.FunctionDef]] = []
        self._work: list[Counter[str]] = []
        keywords: dict[str, ast.keyword] = {}
        for tree in map(ast.parse, sources):
            functions = functions_in(tree)
            behind = functions_behind(tree, exercise.name, set(assignment.names) - {exercise.name})
            own = {name: each for name, each in functions.items() if each in behind}
            if function := functions.pop(exercise.name, None):
                self.versions += [own | {exercise.name: e} for e in reworded(function, functions)]
            else:
                self.versions.append(own)
            parts = [function] if function else behind
            variables = {name for each in parts for name in bound_in(each)}
            labels = labels_of(*(node for each in parts for node in each.body))
            self._work.append(Counter(each for each in labels if each not in variables))
            for node in (part for each in behind for part in ast.walk(each)):
                if isinstance(node, ast.keyword) and node.arg:
                    keywords[ast.dump(node)] = node
        self.keywords = list(keywords.values())

    def is_pasted(self, added: Counter[str]) -> bool:
        """Whether these labels are nearly all that a right version is made of."""
        return any((each & added).total() >= PASTED_SHARE * each.total() > 0 for each in self._work)
