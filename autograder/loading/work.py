"""A submission, read: the program to run, and the way back from its lines to the student's."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from autograder.boundary.errors import Raised
from autograder.course.assignment import Assignment
from autograder.loading.absence import Absence, absence_of, broken_definition
from autograder.loading.assembly import Assembler, with_values
from autograder.loading.brief import Brief, Target, brief_of
from autograder.loading.finder import Definition, Finder, choose_main
from autograder.loading.forbidden import Search, Use
from autograder.loading.makers import Place
from autograder.loading.names import DEFINITIONS, IMPORTS
from autograder.loading.readings import Reading, Readings
from autograder.loading.selection import Selection
from autograder.loading.source import (
    Source,
    importable,
    named_modules,
    read_sources,
    written_modules,
)
from autograder.loading.statements import Parsed, first_line
from autograder.loading.substitutions import substitutions
from autograder.loading.wants import cause_of_want, supplier
from autograder.sandbox.program import Program


@dataclass(frozen=True)
class Work:
    files: Mapping[str, bytes]
    sources: tuple[Source, ...]
    """Every file of the student's that could be read, the graded one first."""
    written: Mapping[str, Definition]
    """By exercise."""
    assembler: Assembler
    doubts: tuple[str, ...]
    """Reasons for a person to look at the files."""
    adopted: dict[str, Reading] = field(default_factory=dict)
    """By exercise, the further reading in which it earned its mark. Whoever grades adds them."""

    @property
    def selection(self) -> Selection:
        return self.assembler.selection

    @property
    def loaded(self) -> Sequence[Source]:
        """The graded files, and the modules that they import."""
        return self.selection.sources

    @cached_property
    def program(self) -> Program:
        return self.assembler.program(self.selection.needed, self.selection.places)

    @property
    def first_reading(self) -> Reading:
        return Reading(self.program, self.selection.needed)

    @property
    def unused(self) -> list[tuple[Source, Parsed]]:
        """What an exercise was graded without, and then the script code that none needs."""
        needed, readings = (
            self.selection.needed,
            [each.statements for each in self.adopted.values()],
        )
        dropped = {each for statements in readings for each in needed - statements}
        run = needed.union(*readings)
        unused = [
            (source, each)
            for source in self.loaded
            for each in source.statements
            if each in dropped or (each not in run and _is_script_code(each))
        ]
        return sorted(unused, key=lambda pair: pair[1] not in dropped)

    def attempts(self, exercise: str) -> bool:
        return self.absence(exercise) is None

    def absence(self, exercise: str) -> Absence | None:
        return absence_of(self._target(exercise), self.selection, self.written.get(exercise))

    def excerpt(self, exercise: str) -> tuple[str, int, str] | None:
        """The file, first line and text of what the student wrote, even if it doesn't parse."""
        if written := self.written.get(exercise):
            listing, node = written.source.listing, written.node
            first, last = first_line(node), node.end_lineno or node.lineno
            if self._target(exercise).is_variable:
                steps = self.selection.steps_of(self._target(exercise))
                start = listing.cell_start(first) if listing.runs_in_cells else 0
                own = [e for e in steps if e.file == listing.file and start <= e.first_line]
                first = min([first, *(each.first_line for each in own)])
        elif broken := broken_definition(self._target(exercise), self.selection):
            listing = self.selection.homes[exercise].listing
            first, last = broken.first_line, broken.last_line
        else:
            return None
        return listing.file, first, "\n".join(listing.lines[first - 1 : last])

    def uses(self, names: Iterable[str]) -> set[str]:
        """The names that some exercises or names may reach, and the exercises that those hold."""
        selection, targets = self.selection, self.selection.brief.targets
        names = set(names)
        needed = selection.for_functions.needed_by(names - targets.keys())
        reached, holders = set[str](), set[str]()
        for target in map(self._target, names & targets.keys()):
            needed |= selection.needs(target)
            reached.update(target.names, target.reads)
        reached.update(*(each.mentions for each in needed))
        provided = selection.brief.provided_words
        reached.update(*[provided[module] for module in provided if module in reached])
        for name, target in targets.items():
            if reached.intersection(self._substitutions(name) if target.works_on else target.names):
                holders.add(name)
        return reached | holders

    def readings(self, exercise: str) -> Iterator[Reading]:
        return self._readings.of(self._target(exercise))

    def whole_readings(self, exercise: str) -> Iterator[Reading]:
        return self._readings.whole(self._target(exercise))

    def want(self, exercise: str, errors: Iterable[Raised]) -> str:
        """A sentence, if a failed exercise lacks something that it may have had at home."""
        target = self._target(exercise)
        if exercise not in self.written:
            return supplier(exercise, self.selection)
        causes = (cause_of_want(error, target, self.selection) for error in errors)
        return next(filter(None, causes), "")

    def with_values(self, program: Program, values: Mapping[str, Mapping[str, bytes]]) -> Program:
        """In which names take the solution's values, which are given pickled, by exercise."""
        placed = [
            (place, {name: values[exercise][name]})
            for exercise in values
            for name, place in sorted(self._substitutions(exercise).items())
            if name in values[exercise]
        ]
        return with_values(program, placed)

    def forbidden_use(self, exercise: str, place: Place | None = None) -> Use | None:
        """`place` is that of a further reading."""
        target = self._target(exercise)
        if not target.forbid or exercise not in self.written:
            return None
        # Code is charged to its own exercise, if it may be used here or is forbidden there too.
        allowed = _solution(self.selection.brief).reached_by(exercise)
        spared = {
            name
            for other in self.selection.brief.targets.values()
            if other.name in allowed or set(target.forbid) <= set(other.forbid)
            for name in (other.names if other.is_variable else [other.name])
        }
        search = Search(target, self.selection, spared - {exercise, *target.names}, place)
        return search.first_use(self.written[exercise])

    def reached_by(self, exercise: str) -> set[str]:
        """As `uses`, but of a method's class only the methods that it names."""
        reached, written = self.uses([exercise]), self.written.get(exercise)
        named = {getattr(n, "attr", "") for n in ast.walk(written.node)} if written else set()
        return {name for name in reached if "." not in name or name.partition(".")[2] in named}

    @cached_property
    def _readings(self) -> Readings:
        return Readings(self.assembler, self.first_reading, self.written)

    def _substitutions(self, exercise: str) -> dict[str, Place]:
        solved = _solution(self.selection.brief).selection
        return substitutions(self._target(exercise), self.selection, solved)

    def _target(self, exercise: str) -> Target:
        return self.selection.brief.targets[exercise]


def read_work(files: Mapping[str, bytes], assignment: Assignment | Brief) -> Work:
    """Raises `Unreadable`, with whole sentences, if there is no code at all."""
    brief = assignment if isinstance(assignment, Brief) else brief_of(assignment)
    sources, problems = read_sources(files, brief)
    graded, rivals = dict[str, Source](), list[Source]()
    for module in dict.fromkeys([brief.name, *(each.module for each in brief.targets.values())]):
        graded[module], others = choose_main(sources, module, brief)
        rivals += others
    main = graded[brief.name]
    sources += [made for each in dict.fromkeys(graded.values()) for made in written_modules(each)]
    named = named_modules(graded, importable(sources, beside=main), brief)
    selection, written = _select(graded, named, brief)

    damaged = [f"`{s.listing.file}` {s.listing.damage}." for s in sources if s.listing.damage]
    # A file that can't be read may hold the work that the graded one lacks.
    doubts = problems + damaged if len(written) < len(brief.targets) or main.listing.damage else []
    for rival in dict.fromkeys(rivals):
        if not _is_helper(rival, selection, written):
            doubts.append(f"`{rival.listing.file}` holds other answers than the graded file.")
    others = [source for source in sources if source is not main]
    return Work(files, (main, *others), written, Assembler(named, selection), tuple(doubts))


def _select(
    graded: Mapping[str, Source], named: Mapping[str, Source], brief: Brief
) -> tuple[Selection, dict[str, Definition]]:
    finder, written, homes = Finder(named, brief), {}, {}
    for name, target in brief.targets.items():
        found = finder.exercises(graded[target.module], [target]).get(name)
        homes[name] = found.source if found and target.is_variable else graded[target.module]
        if found and not target.is_variable:
            written[name] = found
    selection = Selection(list(dict.fromkeys(named.values())), homes, brief)
    for name, target in brief.targets.items():
        if target.is_variable and (step := selection.last_step(target)):
            source = next(each for each in selection.sources if each.listing.file == step.file)
            written[name] = Definition(source, step, step.node)
    return selection, written


def _is_helper(other: Source, selection: Selection, written: Mapping[str, Definition]) -> bool:
    """Whether the exercises import a file or name its path, and it holds none that they lack."""
    brief, stem = selection.brief, other.path.stem
    own = {name for e in other.statements if not brief.awaits(e) for name in e.binds}
    if own & brief.targets.keys() - written.keys():
        return False
    users = (each for each in selection.needed if each.file != other.listing.file)
    for node in (node for each in users for node in ast.walk(each.node)):
        match node:
            case ast.alias(path) | ast.ImportFrom(str(path)) | ast.Constant(str(path)):
                if re.split(r"[./\\]", path.removesuffix(".py"))[-1] == stem:
                    return other in selection.sources
    return False


def _is_script_code(each: Parsed) -> bool:
    is_text = isinstance(getattr(each.node, "value", None), ast.Constant)
    is_text |= any(name.startswith("answer_") for name in each.binds)
    return not (is_text or each.is_the_handouts or isinstance(each.node, DEFINITIONS + IMPORTS))


@lru_cache(maxsize=16)
def _solution(brief: Brief) -> Work:
    return read_work(brief.solution, brief)
