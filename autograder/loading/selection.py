"""Choose the statements that the exercises need, and leave the experiments out."""

import sys
from collections.abc import Mapping, Sequence
from functools import cached_property

from autograder.loading.brief import Brief, Target
from autograder.loading.makers import Makers, Place
from autograder.loading.names import DEFINITIONS, IMPORTS, is_placeholder
from autograder.loading.places import Places
from autograder.loading.source import Source
from autograder.loading.statements import Parsed
from autograder.sandbox.placeholders import DISPLAY_LIBRARIES


class Selection:
    def __init__(
        self, sources: Sequence[Source], homes: Mapping[str, Source], brief: Brief
    ) -> None:
        """`homes` has the file in which each exercise is looked for."""
        self.sources, self.homes, self.brief = sources, homes, brief
        self.statements = [each for source in sources for each in source.statements]
        self.functions = brief.functions | _called_and_assigned(self.statements)
        """The names that must stay callable."""
        self._places: dict[Source, Places] = {}
        self._needs: dict[str, set[Parsed]] = {}
        targets = brief.targets.values()
        self.places = {each.name: place for each in targets if (place := self._own_place(each))}
        """Of the exercises whose checks read values, and not only functions."""
        self.needed = self.for_functions.needed_by(
            brief.functions | self._offered() | {"__getattr__"}
        ).union(*(self.needs(each) for each in targets if self.values_of(each)))

    @cached_property
    def for_functions(self) -> Makers:
        return Makers(self.sources, self.brief, self.functions)

    @cached_property
    def for_values(self) -> Makers:
        return Makers(self.sources, self.brief, None)

    @cached_property
    def own_modules(self) -> set[str]:
        """With the folders that they are in."""
        return {part for each in self.sources for part in (*each.path.parent.parts, each.path.stem)}

    @cached_property
    def present(self) -> set[str]:
        """The top-level modules that can be imported."""
        given = {*self.brief.libraries, *self.brief.provided, *DISPLAY_LIBRARIES}
        return given | self.own_modules | sys.stdlib_module_names

    def places_in(self, source: Source) -> Places:
        if source not in self._places:
            self._places[source] = Places(source, self.brief)
        return self._places[source]

    def values_of(self, target: Target) -> frozenset[str]:
        """The names besides graded functions that an exercise's checks read."""
        return target.reads - self.brief.functions | set(target.names * target.is_variable)

    def needs(self, target: Target) -> set[Parsed]:
        if target.name not in self._needs:
            self._needs[target.name] = self.needs_at(target, self.places.get(target.name), None)
        return self._needs[target.name]

    def needs_at(
        self, target: Target, values: Place | None, functions: Place | None
    ) -> set[Parsed]:
        """What an exercise needs if its values, and its functions, are taken at some places."""
        called = self.brief.functions & target.reads.union(target.names)
        needed = self.for_functions.needed_by(called, functions) if called else set()
        if names := self.values_of(target):
            saving = self._saving(target, values)
            reads = names.union(*(each.reads for each in saving))
            needed |= saving | self.for_values.needed_by(reads, values)
        return needed

    def steps_of(self, target: Target) -> list[Parsed]:
        """The statements that make or change a variable, down to its place."""
        place = self.places[target.name]
        steps = {each for name in target.names for each in self.for_values.of(name, place)}
        steps |= self._saving(target, place)
        return [each for each in self.statements if each in steps]

    def last_step(self, target: Target) -> Parsed | None:
        """Of a variable, if the student has worked on it."""
        steps = self.steps_of(target)
        last = {name: each for each in steps for name in each.binds.intersection(target.names)}
        blanks = sum(is_placeholder(each.node) for each in last.values())
        is_untouched = all(self.brief.awaits(each) for each in steps)
        is_made = last or target.writes
        return None if not is_made or is_untouched or blanks == len(target.names) else steps[-1]

    def _saving(self, target: Target, place: Place | None) -> set[Parsed]:
        """No name shows which statements write a file, so all of its question are run."""
        if not (target.writes and place):
            return set()
        home = self.homes[target.name]
        start = self.places_in(home).start(target, place.line)
        own = (each for each in home.statements if start < each.first_line <= place.line)
        return {e for e in own if not (e.is_the_handouts or e.in_prose or e.is_aside)}

    def _offered(self) -> set[str]:
        """The names that provided code may look up in the modules that it imports."""
        words = set[str]().union(*self.brief.provided_words.values())
        return {
            name
            for source in self.sources
            if source.path.stem in words
            for each in source.statements
            for name in each.binds
            if name in words or isinstance(each.node, DEFINITIONS)
        }

    def _own_place(self, target: Target) -> Place | None:
        if not self.values_of(target):
            return None
        home = self.homes[target.name]
        places = self.places_in(home)
        lines = places.of_variable(target) if target.is_variable else places.marks(target)
        return Place(home.listing.file, lines[0]) if lines else None


def _called_and_assigned(statements: Sequence[Parsed]) -> set[str]:
    """The functions that definitions call, and whose names script code uses for something else."""
    code = (*DEFINITIONS, *IMPORTS)
    assigned = {name for e in statements if not isinstance(e.node, code) for name in e.binds}
    return {
        call.owner
        for each in statements
        if isinstance(each.node, DEFINITIONS) and not assigned.isdisjoint(each.mentions)
        for call in each.footprint.calls
        if call.owner in assigned
        and not call.method
        and call.owner not in each.footprint.parameters
    }
