"""Real students' attempts, with their questions set as ordinary assignments that list no mistakes.

The data is `data.zip` of github.com/githubhuyang/refactory, unpacked (Hu, Ahmed, Mechtaev, Leong
and Roychoudhury, ASE 2019). It gives each question's solution and examples. The hidden checks and
the alternatives are ours.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.intake.submission import Submission


@dataclass(frozen=True)
class Question:
    number: int
    function: str
    task: str
    strategies: str
    arguments: str
    alternatives: tuple[str, ...]
    changes_arguments: bool = False

    @property
    def name(self) -> str:
        return f"question_{self.number}"


QUESTIONS = (
    Question(
        1,
        "search",
        "The first place at which x can go into the sorted list or tuple seq, keeping it sorted.",
        "x=st.integers(-12, 12), items=st.lists(st.integers(-9, 9), max_size=8), "
        "kind=st.booleans()",
        "x, (tuple if kind else list)(sorted(items))",
        (
            "def search(x, seq):\n    return sum(item < x for item in seq)\n",
            "def search(x, seq):\n    position = 0\n"
            "    while position < len(seq) and seq[position] < x:\n        position += 1\n"
            "    return position\n",
        ),
    ),
    Question(
        3,
        "remove_extras",
        "A new list that holds the first occurrence of each item of lst, in their order.",
        "items=st.lists(st.integers(0, 6) | st.integers(-20, 20), max_size=9)",
        "list(items)",
        (
            "def remove_extras(lst):\n    return list(dict.fromkeys(lst))\n",
            "def remove_extras(lst):\n    return sorted(set(lst), key=lst.index)\n",
        ),
    ),
    Question(
        4,
        "sort_age",
        "A list of the (gender, age) pairs of lst, the oldest first. No two ages are equal.",
        "people=st.lists(st.tuples(st.sampled_from('MF'), st.integers(1, 90)), max_size=7, "
        "unique_by=lambda person: person[1])",
        "list(people)",
        (
            "def sort_age(lst):\n"
            "    return sorted(lst, key=lambda person: person[1], reverse=True)\n",
            "def sort_age(lst):\n    rest, result = list(lst), []\n    while rest:\n"
            "        oldest = max(rest, key=lambda person: person[1])\n"
            "        rest.remove(oldest)\n        result.append(oldest)\n    return result\n",
        ),
        changes_arguments=True,  # as the question's own solution does
    ),
)

_OUTLINE = """title = "{q.name}"
seed = 1

[[exercise]]
name = "{q.function}"
title = "{q.function}"
points = 10
changes_arguments = {changes}
"""
_PUBLIC = '''from autograder import assert_close, check


@check("{q.function}")
def test_examples(student):
    """The question's examples get their answers."""
{examples}
'''
_HIDDEN = '''from hypothesis import given
from hypothesis import strategies as st

from autograder import assert_close, check


@check("{q.function}", weight=3)
@given({q.strategies})
def test_any_input(student, solution, {names}):
    """Any input gets the right answer."""
    assert_close(student.{q.function}({q.arguments}), solution.{q.function}({q.arguments}))
'''


def write_assignment(question: Question, data: Path, course: Path, *, alone: bool = False) -> Path:
    """Returns its folder. With `alone`, the solution has no alternatives."""
    origin, folder = data / question.name, course / question.name
    header, body = _read(origin / "code/reference/reference.py").split("\n", 1)
    pairs = zip(
        *(sorted(origin.glob(f"ans/{part}_*")) for part in ("input", "output")), strict=True
    )
    examples = [
        f"    assert_close(student.{_read(call)}, {_read(answer)})" for call, answer in pairs
    ]
    names = ", ".join(re.findall(r"(\w+)=st\.", question.strategies))
    files = {
        "assignment.toml": _OUTLINE.format(
            q=question, changes=str(question.changes_arguments).lower()
        ),
        f"{question.name}.py": f'{header}\n    """{question.task}"""\n{body}\n',
        "public_checks.py": _PUBLIC.format(q=question, examples="\n".join(examples)),
        "hidden_checks.py": _HIDDEN.format(q=question, names=names),
    }
    for number, source in enumerate(() if alone else question.alternatives, 1):
        files[f"alternatives/style_{number}.py"] = source
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def attempts(question: Question, data: Path, label: str = "wrong") -> Iterator[Submission]:
    """Those with the label "wrong" or "correct", below the imports that the students were given."""
    code = data / question.name / "code"
    given = "".join(f"{_read(path)}\n" for path in code.glob("global.py"))
    for path in sorted(code.glob(f"{label}/*.py")):
        yield Submission(path.stem, {f"{question.name}.py": f"{given}{_read(path)}\n".encode()})


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip()
