"""The rules of a final mark, on plain values and without the gradebook's code."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tests.gradebook.spread import ANSWERED, RIGHT, SUMS, work

MODULES = {
    "right": RIGHT,
    "answered": ANSWERED,
    "sums": SUMS,
    "sums again": SUMS + "# again\n",
    "largest": work(average="max(x)"),
    "last": work(average="x[-1] + 1.0 * (len(x) > 2)"),  # as "largest" on the second numbers
}


class Setup(NamedTuple):
    """What the author may edit. The first three make an edition."""

    points: int = 2
    numbers: str = "[1.0, 2.0, 6.0]), 3"
    question: str = "why"
    due: int = 1
    item: str = "cancel"
    """Empty if it has been taken out of the rubric."""


class Decided(NamedTuple):
    id: int
    kind: str
    about: object
    """A student, a run, or the modules of a group."""
    value: object
    """None withdraws."""
    setup: Setup
    module: str = ""
    seen: frozenset = frozenset()


class Waits(Exception):
    pass


@dataclass
class Model:
    runs: list = field(default_factory=list)
    """Each has a setup, and for some students a module and a day of March."""
    log: list = field(default_factory=list)
    groups: dict = field(default_factory=dict)
    """By edition and module, once that has been graded."""

    def holding(self, kind, about):
        last = [each for each in self.log if (each.kind, each.about) == (kind, about)][-1:]
        return last[0] if last and last[0].value is not None else None

    @property
    def kept(self):
        return [run for n, run in enumerate(self.runs, 1) if not self.holding("take back", n)]

    @property
    def setup(self):
        return self.kept[-1][0]

    @property
    def students(self):
        return sorted({student for _, download in self.kept for student in download})

    def attempts(self, student):
        return [download[student] for _, download in self.kept if student in download]

    def modules(self, student):
        return frozenset(module for module, _ in self.attempts(student))

    def module(self, student):
        if (choice := self.holding("choice", student)) and choice.value in self.modules(student):
            return choice.value
        return max(self.attempts(student), key=lambda a: (a[1], list(MODULES).index(a[0])))[0]

    def way(self, module, setup=None):
        edition = (setup or self.setup)[:3]
        return edition, self.groups.get((edition, module))

    def note(self, student):
        way = self.way(self.module(student))
        alike = [module for module in self.modules(student) if self.way(module) == way]
        for note in reversed([each for each in self.log if each.kind == "note" and way[1]]):
            its_way = self.way(min(note.about), note.setup)
            if any(self.way(module, note.setup) == its_way for module in alike):
                return note
        return None

    def is_left_out(self, student):
        note, exception = self.note(student), self.holding("exception", student)
        return bool(note and exception and note.seen & exception.seen)

    def final(self, student):
        try:
            return round(self._earned(student) * max(1 - self._days(student) / 10, 0), 2)
        except Waits:
            return None

    def _earned(self, student):
        module, choice = self.module(student), self.holding("choice", student)
        if choice and (choice.value != module or not self.modules(student) <= choice.seen):
            raise Waits
        if self.holding("excusal", student) or self.way(module)[1] is None:
            raise Waits
        average = 0 if self.way(module)[1] else self.setup.points
        if override := self.holding("override", student):
            average = self._carried(override) if override.module == module else _wait()
        elif (note := self.note(student)) and not self.is_left_out(student):
            average = self._carried(note)
        if module != "answered":
            return average + 3
        mark = self.holding("mark", student) or _wait()
        return average + 3 + (mark.value and (1 if self.setup.item else _wait()))

    def _carried(self, decided):
        share = decided.value / decided.setup.points
        is_sure = share in (0, 1) or decided.setup.points == self.setup.points
        return share * self.setup.points if is_sure else _wait()

    def _days(self, student):
        module = self.module(student)
        day = min(day for each, day in self.attempts(student) if each == module)
        extension = self.holding("extension", student)
        return max(day - max(self.setup.due, extension.value if extension else 0), 0)


def _wait():
    raise Waits
