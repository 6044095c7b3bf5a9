"""Which statements make or change each name, and so which ones some names need."""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from autograder.loading.brief import Brief
from autograder.loading.effects import Effects
from autograder.loading.figures import drawn_into
from autograder.loading.names import DEFINITIONS, IMPORTS, is_placeholder, root_name
from autograder.loading.source import Source
from autograder.loading.statements import Parsed

EVERYTHING = "*"
"""What a statement touches if any other may depend on it."""

_SEEDING = re.compile(r"\w*seed|default_rng|RandomState")
_DRAWING = re.compile(rf"{_SEEDING.pattern}|random|rng|randn?|randint|sample|shuffle")


class Place(NamedTuple):
    """Just below a line."""

    file: str
    line: int

    def is_above(self, statement: Parsed) -> bool:
        return statement.file == self.file and statement.first_line > self.line


class Makers:
    """Of several modules, which may use each other's names."""

    def __init__(
        self, sources: Sequence[Source], brief: Brief, functions: Collection[str] | None
    ) -> None:
        """Given the `functions` that must stay functions, experiments with them are left out."""
        self._brief = brief
        statements = [e for source in sources for e in source.statements if not e.is_the_handouts]
        if functions is not None:
            results = {e for e in statements if self._overwrites(e, functions)}
            real = (e for e in statements if e not in results and not brief.awaits(e))
            defined = (
                set(vars(builtins)).union(*(each.binds for each in real)) if results else set()
            )
            statements = [e for e in statements if not (e in results and e.binds & defined)]
        effects = Effects(statements, () if functions is None else brief.functions)
        self.touched = {each: each.binds | effects.changed_by(each) for each in statements}
        if functions is None and any(any(map(_SEEDING.fullmatch, e.mentions)) for e in statements):
            for each in statements:
                if any(map(_DRAWING.fullmatch, each.mentions)):
                    self.touched[each] |= {EVERYTHING}
        for source in sources if functions is None else ():
            for each, names in drawn_into(source, brief):
                self.touched[each] |= names
        self.superseded = self._superseded_stubs(sources)
        self._makers: dict[str, list[Parsed]] = {}
        for source in sources:
            self._add(
                [e for e in source.statements if e in self.touched and e not in self.superseded]
            )

    def of(self, name: str, place: Place | None = None) -> list[Parsed]:
        """In their order. A name that is first made below the place has its first value."""
        makers = self._makers.get(name, [])
        if place is None:
            return makers
        above = [each for each in makers if not place.is_above(each)]
        if name == EVERYTHING or any(name in each.binds for each in above):
            return above
        binders = [each for each in makers if name in each.binds]
        return makers[: makers.index(binders[1])] if len(binders) > 1 else makers

    def needed_by(self, names: Iterable[str], place: Place | None = None) -> set[Parsed]:
        """Start from some names, and add whatever makes or changes a name that is needed."""
        needed = {each for name in (EVERYTHING, *names) for each in self.of(name, place)}
        unread, followed = list(needed), set[str]()
        while unread:
            user = unread.pop()
            for name in user.mentions - followed:
                makers = [each for each in self.of(name, place) if each not in needed]
                # `np.mean` mustn't bring in a variable `mean`, and the experiments behind it.
                certain = [
                    each
                    for each in makers
                    if isinstance(each.node, DEFINITIONS + IMPORTS)
                    or each.file != user.file
                    or name in user.reads
                ]
                if len(certain) == len(makers):
                    followed.add(name)
                needed.update(certain)
                unread += certain
        return needed

    def _add(self, module: Sequence[Parsed]) -> None:
        """Asides and prose, in that order, touch only what nothing better binds."""

        def rank(each: Parsed) -> int:
            return 2 if each.in_prose else int(each.is_aside)

        best: dict[str, int] = {}
        for each in module:
            if not self._brief.awaits(each):
                best |= {name: min(rank(each), best.get(name, 2)) for name in each.binds}
        for each in module:
            names = each.binds if isinstance(each.node, DEFINITIONS) else self.touched[each]
            if all(rank(each) <= best.get(name, 2) for name in names):
                for name in self.touched[each]:
                    self._makers.setdefault(name, []).append(each)

    def _superseded_stubs(self, sources: Sequence[Source]) -> set[Parsed]:
        """A stub never replaces written code, whether from below it or through an import."""
        stubs, written = set(), dict[str, list[Parsed]]()
        for each in self.touched:
            if self._brief.awaits(each):
                stubs.add(each)
            elif not isinstance(each.node, IMPORTS) or each.binds & self._brief.functions:
                for name in each.binds:
                    written.setdefault(name, []).append(each)
        listings = {source.listing.file: source.listing for source in sources}

        def replaces(stub: Parsed, name: str, code: Parsed) -> bool:
            if code.file != stub.file:
                is_own = not isinstance(code.node, IMPORTS) and name not in code.reads
                return name in self._brief.functions and is_own
            if not isinstance(stub.node, DEFINITIONS):  # another question may use the same name
                start = listings[stub.file].cell_start(stub.first_line)
                return is_placeholder(stub.node) and start <= code.first_line < stub.first_line
            return code.first_line < stub.first_line

        return {
            stub
            for stub in stubs
            for name in stub.binds
            if any(replaces(stub, name, code) for code in written.get(name, ()))
        }

    def _overwrites(self, each: Parsed, functions: Collection[str]) -> bool:
        """True of `margins = margins(X, y, w)`, not of `threshold = np.vectorize(threshold)`."""
        if not isinstance(each.node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            return False
        names = {name for name in each.binds if name in functions}
        value = each.node.value
        if not names or isinstance(value, ast.Lambda | ast.Name | ast.Attribute | ast.IfExp):
            return False
        if isinstance(value, ast.Call):
            is_result = not isinstance(value.func, ast.Attribute | ast.Call)
            return is_result and root_name(value.func) in names | self._brief.functions
        return not isinstance(value, ast.Tuple | ast.Subscript)
