"""Lay a roster over those who handed in: their names, their teams, and who is absent."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.headings import squash
from autograder.intake.matches import match
from autograder.intake.roster import Person


class Seating:
    def __init__(self, roster: Sequence[Person], senders: Sequence[Person]) -> None:
        self.people = {sender.student: sender for sender in senders}
        """The class, by student. Work under a team's name is no student's."""
        matching, taken = match(roster, senders), {student.casefold() for student in self.people}
        for index, sender in matching.pairs.items():
            row, own = roster[index], sender.ids or {"student": sender.student}
            name, ids = row.name or sender.name, _ids(row) | own
            self.people[sender.student] = Person(sender.student, name, ids, team=row.team)
        for row in matching.absent:
            student = row.student + "~absent" * (row.student.casefold() in taken)
            self.people[student] = Person(student, row.name, _ids(row), team=row.team)
        self._teams: dict[str, list[str]] = defaultdict(list)
        for person in self.people.values():
            if person.team:
                self._teams[squash(person.team)].append(person.student)
        names = {word + team: team for word in ("team", "group", "") for team in self._teams}
        self.strangers: list[Person] = []
        self.ambiguous = matching.ambiguous
        for sender in matching.strangers:
            # Brightspace puts the name of the member who handed in after the team's.
            if team := names.get(squash((sender.name or sender.student).partition(" - ")[0])):
                self._teams[team].append(self.people.pop(sender.student).student)
            else:
                self.strangers.append(sender)

    def members(self, person: Person) -> list[str]:
        """The ids that this student's work may have come under."""
        return self._teams[squash(person.team)] if person.team else [person.student]


def overlaid(base: Sequence[Person], rows: Sequence[Person]) -> Sequence[Person]:
    """One roster, with what another adds to it."""
    if not (base and rows):
        return base or rows
    people, by_id = list(base), {row.student: row for row in rows}
    matching = match(base, rows)
    for index, found in matching.pairs.items():
        old, new = base[index], by_id[found.student]
        ids, team = old.ids | new.ids, new.team or old.team
        people[index] = Person(old.student, old.name or new.name, ids, team=team)
    taken = {person.student for person in base}
    return [*people, *(by_id[p.student] for p in matching.strangers if p.student not in taken)]


def _ids(row: Person) -> dict[str, str]:
    """A download's label names its feedback. A roster's is only Moodle's word "Participant"."""
    return {kind: value for kind, value in row.ids.items() if kind != "label"}
