"""Generated classes: each submission mixes styles in its own way, and every second is wrong."""

import ast
import random
from pathlib import Path

from autograder.course.assignment import Assignment, Mistake
from autograder.course.versions import with_mistake
from autograder.grading.cases import Cases
from autograder.grading.grader import Grader
from autograder.intake.submission import Submission
from autograder.loading.selecting import bound_names


def write_class(assignment: Assignment, cases: Cases, folder: Path, count: int) -> list[Path]:
    chance, mistakes = random.Random(count), _mistakes_that_end(assignment, cases)
    styles = [_Style(text) for text in (assignment.source, *assignment.alternatives.values())]
    folder.mkdir(parents=True)
    seen: set[str] = set()
    while len(seen) < count:
        base = chance.choice(styles)
        # Only what nothing else calls is swapped, since styles differ in what they return.
        swapped = {name: chance.choice(styles) for name in base.uncalled(assignment.names)}
        parts = {name: base.borrowed(name, style) for name, style in swapped.items()}
        if len(seen) % 2:
            parts |= {m.exercise: m.source for m in chance.sample(mistakes, chance.randint(1, 3))}
        if (module := base.replacing(parts, chance)) not in seen:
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

    def borrowed(self, name: str, other: "_Style") -> str:
        """Another style's function, with what it needs tucked away inside a factory."""
        if other is self:
            return "\n".join(t for t, b in zip(self.texts, self.binds, strict=True) if name in b)
        wanted = {name}
        for _ in other.nodes:
            wanted = wanted.union(
                *(u for u, b in zip(other.uses, other.binds, strict=True) if b & wanted)
            )
        kept = "\n".join(t for t, b in zip(other.texts, other.binds, strict=True) if b & wanted)
        body = kept.replace("\n", "\n    ")
        return f"def make_{name}():\n    {body}\n    return {name}\n\n{name} = make_{name}()"

    def replacing(self, parts: dict[str, str], chance: random.Random) -> str:
        """The new parts come last, in an order of their own."""
        kept = [t for t, b in zip(self.texts, self.binds, strict=True) if not b & parts.keys()]
        return "\n\n".join([*kept, *chance.sample(list(parts.values()), len(parts))]) + "\n"
