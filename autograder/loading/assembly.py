"""Put chosen statements together as a program for the sandbox."""

import marshal
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

from msgspec.structs import replace

from autograder.course.saved_files import reading_of, variable_for
from autograder.loading.figures import CLOSING, closing_lines
from autograder.loading.makers import Place
from autograder.loading.seeding import seeded_lines, seeding_code
from autograder.loading.selection import Selection
from autograder.loading.source import Source
from autograder.loading.statements import Parsed
from autograder.sandbox.program import Module, Program, Statement

_FRONT = "_exercises"


@dataclass(frozen=True)
class Assembler:
    named: Mapping[str, Source]
    """The student's files by module name. The first holds the exercises, or some of them."""
    selection: Selection

    def program(self, chosen: Collection[Parsed], places: Mapping[str, Place]) -> Program:
        brief, numbers = self.selection.brief, count(1)
        modules = [*self._front(numbers)]
        for name, source in self.named.items():
            if self._names[source] != name:
                modules.append(Module(name, source.listing.file, (), same_as=self._names[source]))
                continue
            statements = [*self._seedings(source, numbers)]
            statements += [
                Statement(next(numbers), line, CLOSING) for line in closing_lines(source, brief)
            ]
            statements += [_statement(e, numbers) for e in source.statements if e in chosen]
            for exercise, place in places.items():
                if place.file == source.listing.file:
                    statements += _readings(brief.targets[exercise].writes, place, numbers)
                    names = tuple(sorted(self.selection.values_of(brief.targets[exercise])))
                    statements.append(Statement(next(numbers), place.line, keeps={exercise: names}))
            statements.sort(key=lambda each: each.line)
            modules.append(
                Module(name, source.listing.file, tuple(statements), source.listing.text)
            )
        for name, text in brief.provided.items():
            modules.append(_whole(name, text, numbers))
        return Program(tuple(modules), brief.functions, self.selection.functions, brief.seconds)

    def _seedings(self, source: Source, numbers: Iterator[int]) -> Iterator[Statement]:
        seed = self.selection.brief.cell_seed
        if seed and source in self.selection.homes.values():
            for line in seeded_lines(source):
                yield Statement(next(numbers), line, seeding_code(seed))

    @cached_property
    def _names(self) -> dict[Source, str]:
        """The first of each file's."""
        return {source: name for name, source in reversed([*self.named.items()])}

    def _front(self, numbers: Iterator[int]) -> Iterator[Module]:
        """A module that gathers the exercises, if they are in several."""
        homes, targets = self.selection.homes, self.selection.brief.targets.values()
        first = next(iter(self.named.values()))
        if all(home is first for home in homes.values()):
            return
        origins = {
            name: source
            for source in reversed(self.selection.sources)
            for each in source.statements
            for name in each.binds
            if any(name in target.reads for target in targets)
        }
        origins |= {name: homes[target.name] for target in targets for name in target.names}
        lines = (f"from {self._names[origins[name]]} import {name}" for name in sorted(origins))
        yield _whole(_FRONT, "\n".join(lines), numbers)


def with_values(program: Program, values: Sequence[tuple[Place, dict[str, bytes]]]) -> Program:
    """A program in which names take pickled values at some places."""
    if not values:
        return program
    numbers = count(1 + max(s.number for module in program.modules for s in module.statements))
    modules = []
    for module in program.modules:
        added = [
            Statement(next(numbers), place.line, values=pickled)
            for place, pickled in values
            if place.file == module.file
        ]
        statements = sorted([*module.statements, *added], key=lambda s: (s.line, bool(s.keeps)))
        modules.append(replace(module, statements=tuple(statements)))
    return replace(program, modules=tuple(modules))


def _readings(files: Sequence[str], place: Place, numbers: Iterator[int]) -> Iterator[Statement]:
    """A notebook from another tool's handout lacks these lines."""
    for file in files:
        code = marshal.dumps(compile(reading_of(file), "<saved>", "exec"))
        yield Statement(next(numbers), place.line, code, (variable_for(file),))


def _statement(each: Parsed, numbers: Iterator[int]) -> Statement:
    binds = tuple(sorted(each.binds - {"*"}))
    return Statement(next(numbers), each.first_line, marshal.dumps(each.code), binds)


def _whole(name: str, text: str, numbers: Iterator[int]) -> Module:
    """A module that isn't the student's."""
    source = _parsed(name, text)
    statements = (_statement(each, numbers) for each in source.statements if not each.is_aside)
    return Module(name, source.listing.file, tuple(statements), text, is_provided=True)


@lru_cache(maxsize=64)
def _parsed(name: str, text: str) -> Source:
    return Source.read(f"provided/{name}.py", text.encode())
