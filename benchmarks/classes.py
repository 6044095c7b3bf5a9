"""Generated classes: each submission mixes styles in its own way, and every second is wrong."""

import ast
import random
from pathlib import Path

from autograder.course.assignment import Assignment, Mistake
from autograder.course.versions import with_mistake
from autograder.grading.cases import Cases
from autograder.grading.grader import Grader
from autograder.intake.submission import Submission
from autograder.loading.names import bound_names


def write_class(assignment: Assignment, cases: Cases, folder: Path, count: int) -> list[Path]:
    chance, mistakes = random.Random(count), _mistakes_that_end(assignment, cases)
    styles = [_Style(text) for text in (assignment.source, *assignment.alternatives.values())]
    folder.mkdir(parents=True)
    seen: set[str] = set()
    while len(seen) < count:
        base = chance.choice(styles)
        # Only what nothing else calls is swapped, since styles differ in what they return.
        uncalled = base.uncalled(assignment.names)
        swapped = chance.sample(uncalled, chance.randint(1, len(uncalled)))
        parts = [chance.choice(styles).lend(name) for name in swapped]
        if len(seen) % 2:
            parts += [each.source for each in chance.sample(mistakes, chance.randint(1, 3))]
        if (module := "\n\n".join([*base.texts, *parts])) not in seen:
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


class _Style:
    def __init__(self, module: str) -> None:
        self.nodes = ast.parse(module).body
        self.texts = [ast.unparse(node) for node in self.nodes]
        self.binds = [set(bound_names(node)) for node in self.nodes]
        self.uses = [
            {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} for node in self.nodes
        ]

    def uncalled(self, names: list[str]) -> list[str]:
        return [name for name in names if not any(name in used for used in self.uses)]

    def lend(self, name: str) -> str:
        """A function, with all that it needs tucked away inside a factory."""
        wanted = {name}
        for _ in self.nodes:
            pairs = zip(self.uses, self.binds, strict=True)
            wanted = wanted.union(*(uses for uses, binds in pairs if binds & wanted))
        kept = (text for text, binds in zip(self.texts, self.binds, strict=True) if binds & wanted)
        body = "\n".join(kept).replace("\n", "\n    ")
        return f"def make_{name}():\n    {body}\n    return {name}\n\n{name} = make_{name}()"
