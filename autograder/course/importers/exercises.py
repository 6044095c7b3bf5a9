"""Questions with tests → exercises, with their names and their sections of the solution."""

import ast
import keyword
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from autograder.course.importers.flow import IMPORTS, Flow, Statement
from autograder.course.importers.original import Code, Tested
from autograder.course.importers.translation import Translation


@dataclass(frozen=True)
class Draft:
    """An exercise that is about to be written."""

    tested: Tested
    name: str
    title: str
    sets: tuple[str, ...]
    """Empty if it is named after the one thing that it makes."""
    section: list[Statement]
    checks: list[Translation]


def drafts_of(checks: list[Translation], working: list[Statement], flow: Flow) -> list[Draft]:
    by_question: dict[Tested, list[Translation]] = {}
    for check in sorted(checks, key=lambda check: check.placed.tested.cell):
        by_question.setdefault(check.placed.tested, []).append(check)
    sections = {
        tested: [each for each in working if tested.first_cell <= each.owner.cell < tested.cell]
        for tested in by_question
    }
    made = {tested: _made(sections[tested], own, flow) for tested, own in by_question.items()}
    makers = Counter(name for names in made.values() for name in names)
    taken = {name for each in flow.statements for name in each.binds}
    drafts = []
    for number, (tested, names) in enumerate(made.items(), 1):
        if not names:
            continue
        title = f"Question {number}" if is_random(tested.name) else tested.name
        is_bound = any(names[0] in each.binds for each in sections[tested])
        if len(names) == 1 == makers[names[0]] and is_bound and names[0].isascii():
            name, names = names[0], ()
        else:
            name = identifier(f"q{number}" if is_random(tested.name) else tested.name, taken)
            taken.add(name)
        drafts.append(Draft(tested, name, title, names, sections[tested], by_question[tested]))
    return drafts


def is_random(name: str) -> bool:
    """As the ids are that nbgrader makes up."""
    return bool(re.fullmatch(r"cell-[0-9a-f]+(_visible)?", name))


def identifier(text: str, taken: Collection[str]) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")
    name = name if name.isidentifier() and not keyword.iskeyword(name) else f"q{name}"
    others = (name, *(f"{name}_{letter}" for letter in ("q", *range(2, len(taken) + 3))))
    return next(each for each in others if each not in taken)


def _made(section: list[Statement], checks: list[Translation], flow: Flow) -> tuple[str, ...]:
    """What students must make there. The solution's own intermediate names are not asked for."""
    answers = [each for each in section if each.has_secret]
    names = [name for each in answers for name in sorted(flow.changes[each]) if name.isidentifier()]
    read = set[str]().union(*(check.reads for check in checks))
    starters = " ".join(
        each.owner.starter or "" for each in answers if isinstance(each.owner, Code)
    )
    given = set[str]().union(*(each.uses for each in section if not each.is_secret))
    asked = read | (
        (given | set(re.findall(r"(?m)(\w+)(?=[\w, ]* = \.\.\.)", starters))) - flow.imported
    )
    made = [name for name in names if name in asked]
    if read.isdisjoint(made):  # work that passes the tests may do without all of those
        made += [name for each in section for name in sorted(flow.changes[each] & read)]
    return tuple(dict.fromkeys(made or names))


def solution_text(title: str, working: list[Statement], drafts: list[Draft]) -> str:
    names = {each: draft.name for draft in drafts for each in draft.section}
    blocks = [f'"""{docstring(title)}"""']
    for name, statements in groupby(working, lambda each: names.get(each, "")):
        heading = f"# %% {name}".strip()
        blocks.append("\n".join([heading, *_regions(list(statements))]))
    return "\n\n".join(blocks) + "\n"


def docstring(text: str) -> str:
    return " ".join(text.split()).replace("\\", "\\\\").replace('"', "'")


def _regions(statements: list[Statement]) -> Iterator[str]:
    def kind(each: Statement) -> str:
        is_plain = each.has_secret or isinstance(each.node, IMPORTS)
        return "SOLUTION" if each.is_secret else "" if is_plain else "GIVEN"

    for region, run in groupby(statements, kind):
        spaced = (
            f"\n{each.text}\n"
            if isinstance(each.node, ast.FunctionDef | ast.ClassDef)
            else each.text
            for each in run
        )
        text = re.sub(r"(?m)^# (%%|(BEGIN|END) GIVEN)", r"#: \1", "\n".join(spaced).strip("\n"))
        yield f"# BEGIN {region}\n{text}\n# END {region}" if region else text
