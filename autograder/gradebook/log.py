"""The log of decisions: who decided what and when, without silent overwriting."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.gradebook.circumstances import circumstances_of, notes_shown
from autograder.gradebook.decisions import (
    AttemptChoice,
    Change,
    Decision,
    Excusal,
    GroupNote,
    Seen,
    TakeBack,
    in_force,
)
from autograder.gradebook.edits import Edits
from autograder.gradebook.records import Enrolment
from autograder.gradebook.roll import call_the_roll
from autograder.gradebook.storage import changes, runs
from autograder.gradebook.storage.database import transaction

if TYPE_CHECKING:
    from autograder.gradebook.book import Gradebook


class Conflict(Refusal):
    """Someone else decided on the same subject first."""

    def __init__(self, change: Change) -> None:
        super().__init__(f"{change.author} has changed this in the meantime. Look again first.")
        self.change = change


class DecisionLog:
    """It gives every decision in today's names, whatever has been renamed since."""

    def __init__(self, book: "Gradebook") -> None:
        self._book, self._database = book, book.database
        self._edits: dict[tuple[int, int], Edits] = {}

    def together(self) -> AbstractContextManager[None]:
        """Make several changes, or none of them."""
        return transaction(self._database)

    def decide(self, decision: Decision, author: str, *, replacing: int = 0) -> Change:
        """`replacing` is the id of the change that the author saw in force, or 0 for none."""
        with self.together():
            new = _new(decision, author, circumstances_of(decision, self._book))
            last = self._last(decision)
            held = last if last and not last.withdrawn else None
            if held and (held.decision, held.author, held.seen) == (decision, author, new.seen):
                return held
            if last and replacing != last.id and (replacing or held):
                raise Conflict(last)
            return self._add(new)

    def confirm(self, number: int, author: str) -> Change:
        """Make a decision again, for what has changed since."""
        with self.together():
            decision = self.change(number).decision
            if isinstance(decision, GroupNote):
                shown = notes_shown(self._book.standings(brief=True), decision.exercise)
                reached = (student for student, note in shown.items() if note.id == number)
                decision = replace(decision, students=tuple(reached) or decision.students)
            return self.decide(decision, author, replacing=number)

    def withdraw(self, number: int, author: str) -> Change:
        with self.together():
            change = self.change(number)
            if later := self._on_top_of(change):
                if later.withdrawn:
                    return later
                raise Conflict(later)
            if change.withdrawn:
                return change
            if not change.stands:
                raise Conflict(self._undo_of(number) or change)
            return self._add(
                replace(_new(change.decision, author, change.seen), withdrawn=True), number
            )

    def undo(self, number: int, author: str) -> Change:
        """Cancel one change, which may be an undo. Doing so again does nothing."""
        with self.together():
            if done := self._undo_of(number):
                return done
            change = first = self.change(number)
            while first.undoes:
                first = self.change(first.undoes)
            if later := self._on_top_of(first):
                raise Conflict(later)
            undo = _new(change.decision, author, change.seen)
            return self._add(replace(undo, withdrawn=change.withdrawn, undoes=number), number)

    def change(self, number: int) -> Change:
        if not (found := self._in_todays_names(changes.numbered(self._database, number))):
            raise Refusal(f"There is no change number {number}.")
        return found[0]

    def current(self, decision: Decision) -> Change | None:
        """What is in force on the subject of a decision."""
        last = self._last(decision)
        return last if last and not last.withdrawn else None

    def earlier(self, change: Change) -> Change | None:
        """The change that this one replaced."""
        before = (each for each in self.history(change.student) if each.id < change.id)
        return next((each for each in in_force(before)[::-1] if change.replaces(each)), None)

    def in_force(self, student: str) -> list[Change]:
        """One student's decisions or, for "", those on groups, rubrics and runs."""
        return in_force(self.history(student))

    def history(self, student: str) -> list[Change]:
        if enrolments := runs.enrolments(self._database, [student]):
            return self.histories(enrolments)[student]
        return self._in_todays_names(changes.of_students(self._database, [student]))

    def histories(self, enrolments: Sequence[Enrolment]) -> dict[str, list[Change]]:
        """All but an excusal is about the work, and so holds for the whole team."""
        readers, found = defaultdict(list), defaultdict(list)
        for enrolment in enrolments:
            for name in enrolment.ids:
                readers[name].append(enrolment)
        for change in self._carried(changes.of_students(self._database, list(readers))):
            for reader in readers[change.student]:
                if not (isinstance(change.decision, Excusal) and change.student in reader.shared):
                    found[reader.student].append(_of(reader.student, change))
        return found

    def recent(self, count: int, skip: int = 0) -> list[Change]:
        return self._in_todays_names(changes.recent(self._database, count, skip))

    def count(self) -> int:
        return changes.count(self._database)

    def _last(self, decision: Decision) -> Change | None:
        if isinstance(decision, GroupNote):
            shown = notes_shown(
                self._book.standings(decision.students, brief=True), decision.exercise
            )
            return max(shown.values(), key=lambda change: change.id, default=None)
        history = reversed(self.history(getattr(decision, "student", "")))
        return next(
            (c for c in history if c.stands and c.decision.subject == decision.subject), None
        )

    def _on_top_of(self, change: Change) -> Change | None:
        later = (each for each in reversed(self.history(change.student)) if each.id > change.id)
        return next((each for each in later if each.stands and each.replaces(change)), None)

    def _undo_of(self, number: int) -> Change | None:
        undos = self._in_todays_names(changes.undos_of(self._database, number))
        return next((each for each in undos if not each.is_undone), None)

    def _add(self, change: Change, like: int = 0) -> Change:
        """A change that is `like` an earlier one keeps its names, since it keeps what that saw."""
        if like:
            change = replace(change, decision=changes.numbered(self._database, like)[0].decision)
        number = changes.add_change(self._database, change)
        if isinstance(change.decision, AttemptChoice | TakeBack):
            call_the_roll(self._database)
        return self.change(number)

    def _in_todays_names(self, found: list[Change]) -> list[Change]:
        aliases = runs.aliases(self._database) if any(each.student for each in found) else {}
        return [_of(aliases.get(c.student, c.student), c) for c in self._carried(found)]

    def _carried(self, found: list[Change]) -> list[Change]:
        if not found:
            return []
        about, carried = self._book.about, []
        for change in found:
            if (key := (change.seen.run, about.run)) not in self._edits:
                self._edits[key] = Edits(
                    runs.about_at(self._database, key[0]).outline, about.outline
                )
            decision, doubt = self._edits[key].carry(change.decision)
            carried.append(replace(change, decision=decision, doubt=doubt))
        return carried


def _new(decision: Decision, author: str, seen: Seen) -> Change:
    return Change(0, decision, False, author, datetime.now(UTC), seen)


def _of(student: str, change: Change) -> Change:
    if student == change.student:
        return change
    return replace(change, decision=replace(change.decision, student=student))
