"""What the solution and its alternatives offer to a repair."""

import ast

from autograder.course.assignment import Assignment, Exercise
from autograder.diagnosis.repair.grafts import functions_in
from autograder.diagnosis.repair.rewordings import reworded
from autograder.diagnosis.signs import functions_behind


class Models:
    def __init__(self, assignment: Assignment, exercise: Exercise) -> None:
        sources = [assignment.sources[exercise.file]]
        sources += assignment.alternatives.values() if exercise.file == assignment.main_file else ()
        self.versions: list[dict[str, ast.FunctionDef]] = []
        keywords: dict[str, ast.keyword] = {}
        for tree in map(ast.parse, sources):
            functions = functions_in(tree)
            behind = functions_behind(tree, exercise.name, set(assignment.names) - {exercise.name})
            own = {name: each for name, each in functions.items() if each in behind}
            if function := functions.pop(exercise.name, None):
                self.versions += [own | {exercise.name: e} for e in reworded(function, functions)]
            else:
                self.versions.append(own)
            for node in (part for each in behind for part in ast.walk(each)):
                if isinstance(node, ast.keyword) and node.arg:
                    keywords[ast.dump(node)] = node
        self.keywords = list(keywords.values())
