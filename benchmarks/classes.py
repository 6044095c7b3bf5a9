"""Generated classes: each submission mixes styles in its own way, and every second is wrong."""

import random
from pathlib import Path

from autograder.course.assignment import Assignment, Mistake
from autograder.course.variants import with_mistake
from autograder.demo.styles import mixed
from autograder.grading.cases import Cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader


def write_class(assignment: Assignment, cases: Cases, folder: Path, count: int) -> list[Path]:
    chance, mistakes = random.Random(count), _mistakes_that_end(assignment, cases)
    styles = [assignment.source, *assignment.alternatives.values()]
    folder.mkdir(parents=True)
    seen: set[str] = set()
    while len(seen) < count:
        made = chance.sample(mistakes, chance.randint(1, 3)) if len(seen) % 2 else []
        if (module := mixed(assignment.names, styles, made, chance)) not in seen:
            seen.add(module)
            (folder / f"s{len(seen):05}.py").write_text(module, encoding="utf-8")
    return sorted(folder.iterdir())


def _mistakes_that_end(assignment: Assignment, cases: Cases) -> list[Mistake]:
    """An endless loop would hang otter, pytest and the floor."""

    def ends(mistake: Mistake) -> bool:
        files = {"a.py": with_mistake(assignment.source, mistake).encode()}
        [result] = grader.grade(Submission("s", files), only=[mistake.exercise]).exercises
        examples = (check.failure.example for check in result.checks if check.failure)
        return not any(example and "stopped" in example.actual for example in examples)

    with Grader(assignment, cases) as grader:
        return [
            each for exercise in assignment.exercises for each in exercise.mistakes if ends(each)
        ]
