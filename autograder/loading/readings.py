"""Other ways to run a submission, to be tried before a failure stands.

The first reading leaves out what seems needless, and gives a function the last value of each name.
That is a guess at what ran on the student's machine. Each reading here undoes one part of it,
and the last undoes all.
"""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace

from msgspec import structs

from autograder.loading.assembly import Assembler
from autograder.loading.brief import Target
from autograder.loading.finder import Definition
from autograder.loading.leftovers import Leftovers
from autograder.loading.makers import EVERYTHING, Place
from autograder.loading.names import DEFINITIONS, IMPORTS
from autograder.loading.seeding import earlier_in_their_cells
from autograder.loading.statements import Parsed
from autograder.sandbox.program import Program

MOST_PLACES = 4
"""That are tried for one exercise, besides its own."""


@dataclass(frozen=True)
class Reading:
    program: Program
    statements: Set[Parsed]
    doubt: str = ""
    """If there is one, doing better in this reading earns no marks, but a look from a person."""
    place: Place | None = None
    """Where names are taken, if not where the first reading takes them."""
    is_whole: bool = False


class Readings:
    def __init__(self, assembler: Assembler, first: Reading, written: Mapping[str, Definition]):
        self._assembler, self._first, self._written = assembler, first, written
        self._selection = assembler.selection
        self._leftovers = Leftovers(assembler.selection)

    def of(self, target: Target) -> Iterator[Reading]:
        """Only those that differ in something that the exercise may depend on."""
        is_lenient = any(map(self._imports_an_absent_library, self._selection.needs(target)))
        if is_lenient:
            yield _lenient(self._first)
        elsewhere = self._variable_elsewhere if target.is_variable else self._function_elsewhere
        for reading in (
            *self._wider(target),
            *self._with_every_draw(target),
            *elsewhere(target),
            *self._earlier_definition(target),
        ):
            yield reading
            if is_lenient:
                yield _lenient(reading)

    def whole(self, target: Target) -> Iterator[Reading]:
        """Every statement in its order; for a variable, down to its question."""
        place = self._selection.places[target.name] if target.is_variable else None
        if added := {e for e in self._leftovers.run_at_home if not (place and place.is_above(e))}:
            reading = replace(self._reading(self._selection.needed | added), is_whole=True)
            yield reading
            if any(map(self._imports_an_absent_library, reading.statements)):
                yield _lenient(reading)

    def _imports_an_absent_library(self, each: Parsed) -> bool:
        """Below the top level, where the failure would take other lines with it."""
        is_nested = not isinstance(each.node, IMPORTS)
        return is_nested and not each.footprint.imported <= self._selection.present

    def _function_elsewhere(self, target: Target) -> Iterator[Reading]:
        """With the names as they were when it was defined, or when it was checked."""
        if not (written := self._written.get(target.name)):
            return
        selection, listing = self._selection, written.source.listing
        touched, defined = selection.for_functions.touched, written.statement.last_line
        marks = [n for n in selection.places_in(written.source).marks(target) if n >= defined]
        cell_end = listing.cell_at(defined).last_line if listing.is_notebook else defined
        seen = [set[Parsed]()]
        for line in [*marks[:MOST_PLACES], cell_end]:
            place = Place(listing.file, line)
            needs = selection.needs_at(target, place, place)
            names = {EVERYTHING}.union(*(touched.get(each, ()) for each in needs))
            later = {
                each
                for each in selection.needs(target) - needs
                if place.is_above(each) and not names.isdisjoint(touched.get(each, ()))
            }
            if later not in seen:
                seen.append(later)
                # In a module, the last value is the one that any caller gets.
                counts = listing.runs_in_cells or line in marks
                changed = listing.label(min((each.first_line for each in later), default=line))
                doubt = f"`{target.name}` does better if {changed} isn't run."
                yield self._reading(
                    selection.needed - later | needs, "" if counts else doubt, place
                )

    def _earlier_definition(self, target: Target) -> Iterator[Reading]:
        """The last one counts, but in a notebook another may be the one that was run or checked."""
        written, selection = self._written.get(target.name), self._selection
        if not written or not written.source.listing.is_notebook or target.is_variable:
            return
        listing, last = written.source.listing, written.statement
        marks = selection.places_in(written.source).marks(target)
        is_unchecked = bool(marks) and marks[-1] < last.last_line
        makers = [e for e in selection.for_functions.of(target.names[0]) if e.file == last.file]
        for each in reversed(makers):
            cell = listing.cell_at(each.first_line)
            ran_later = cell.execution_count > listing.cell_at(last.first_line).execution_count
            is_earlier = isinstance(each.node, DEFINITIONS) and each.last_line < last.first_line
            if is_earlier and (ran_later or is_unchecked):
                chosen = selection.needed.difference(makers[makers.index(each) + 1 :])
                doubt = (
                    f"`{target.name}` does better as cell {cell.number} has it. "
                    "The last definition counts."
                )
                yield self._reading(chosen, doubt)
                return

    def _variable_elsewhere(self, target: Target) -> Iterator[Reading]:
        selection, home = self._selection, self._selection.homes[target.name]
        listing, fair = home.listing, selection.places_in(home).of_variable(target)[1:]
        steps = [each for name in target.names for each in selection.for_values.of(name)]
        own = sorted({each.last_line for each in steps if each.file == listing.file})
        others = [] if self._is_shared(target) else [*own[-1:], *own[:MOST_PLACES]]
        seen = [selection.needs(target)]
        for line in [*fair[:MOST_PLACES], *others[:MOST_PLACES]]:
            place = Place(listing.file, line)
            if (needs := selection.needs_at(target, place, None)) not in seen:
                seen.append(needs)
                chosen, places = selection.needed | needs, {**selection.places, target.name: place}
                program = self._assembler.program(chosen, places)
                doubt = (
                    f"`{target.name}` does better with its value after {listing.label(line)}. "
                    "The value at its own question counts."
                )
                yield Reading(program, chosen, "" if line in fair else doubt, place)

    def _is_shared(self, target: Target) -> bool:
        """Whether other questions are meant to give its names other values."""
        others = (each for each in self._selection.brief.targets.values() if each is not target)
        return any(name in target.names for each in others for name in each.names)

    def _wider(self, target: Target) -> Iterator[Reading]:
        """With the statements that were left out, as far as they could matter."""
        if added := self._leftovers.that_may_matter_to(target):
            yield self._reading(self._selection.needed | added)

    def _with_every_draw(self, target: Target) -> Iterator[Reading]:
        """In a seeded cell, what is drawn depends on all that was drawn above it."""
        selection, seed = self._selection, self._selection.brief.cell_seed
        if not seed or seed.variable or not selection.values_of(target):
            return
        needs, place = selection.needs(target), selection.places.get(target.name)
        while added := earlier_in_their_cells(needs, selection):
            reads = {name for each in added for name in each.reads}
            needs = needs | added | selection.for_values.needed_by(reads, place)
        if not needs <= selection.needed:
            yield self._reading(selection.needed | needs)

    def _reading(self, chosen: Set[Parsed], doubt: str = "", place: Place | None = None) -> Reading:
        return Reading(
            self._assembler.program(chosen, self._selection.places), chosen, doubt, place
        )


def _lenient(reading: Reading) -> Reading:
    """As at home, where a library that isn't allowed is there, and costs nothing while unused."""
    return replace(reading, program=structs.replace(reading.program, imports_anything=True))
