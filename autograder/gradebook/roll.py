"""Who is in the class and which attempt counts for each, worked out from the runs in force."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import tzinfo
from itertools import groupby

from msgspec.structs import replace

from autograder.gradebook.attempts import History, at_their_first_times
from autograder.gradebook.decisions import AttemptChoice, Change, in_force
from autograder.gradebook.records import Attempt, Delivery, Enrolment
from autograder.intake.headings import squash
from autograder.intake.matches import match
from autograder.intake.names import CODE
from autograder.intake.roster import Person
from autograder.intake.submission import NOTHING_HANDED_IN, Submission

NOTHING = Attempt.of(Submission("", {}, problem=NOTHING_HANDED_IN))


class Roll:
    def __init__(self, deliveries: Mapping[int, Delivery], zone: tzinfo | None) -> None:
        self._histories: dict[str, History] = {}
        self._listed: set[str] = set()
        course: Sequence[Person] = ()
        own: Sequence[Person] = ()
        for number, delivery in deliveries.items():
            self._take(number, delivery, zone)
            if delivery.about:
                course = delivery.course_roster
                self._listed.update(row.student for row in (*course, *delivery.roster))
                # A roster with times may list only those who were late.
                is_timed = any(row.submitted_at for row in delivery.roster)
                own = _overlaid(own, delivery.roster) if is_timed else delivery.roster or own
        self._seat(_overlaid(course, own))

    def _take(self, number: int, delivery: Delivery, zone: tzinfo | None) -> None:
        system = delivery.about.system if delivery.about else ""
        channel = "mail" if CODE.search(delivery.source) else system
        for student, attempts in groupby(delivery.attempts, lambda each: each.details.student):
            history = self._histories.setdefault(student, History(student, zone))
            history.add(list(attempts), number, channel)
        if any(row.submitted_at or "moodle" in row.ids for row in delivery.roster):
            senders = [history.person for history in self._histories.values()]
            matching = match(delivery.roster, senders)
            pairs = [(delivery.roster[index], each) for index, each in matching.pairs.items()]
            teams = {name: row for row in delivery.roster for name in _team_names(row.team)}
            pairs += [
                (teams[n], each) for each in matching.strangers if (n := _label(each)) in teams
            ]
            for row, sender in pairs:
                self._histories[sender.student].add_row(row)

    def _seat(self, roster: Sequence[Person]) -> None:
        """Give every student their row of the roster, and every team those who handed in for it."""
        people = {student: history.person for student, history in self._histories.items()}
        matching = match(roster, list(people.values()))
        for index, sender in matching.pairs.items():
            row, own = roster[index], sender.ids or {"student": sender.student}
            people[sender.student] = Person(
                sender.student, row.name or sender.name, _ids(row) | own, team=row.team
            )
        taken = {student.casefold() for student in people}
        for row in matching.absent:
            student = row.student + "~absent" * (row.student.casefold() in taken)
            people[student] = Person(student, row.name, _ids(row), team=row.team)
        self._teams: dict[str, list[str]] = defaultdict(list)
        for person in people.values():
            if person.team:
                self._teams[squash(person.team)].append(person.student)
        names = {name: team for team in self._teams for name in _team_names(team)}
        self.strangers: list[str] = []
        """Submissions that match nobody on the roster, or more than one."""
        for sender in matching.strangers:
            if team := names.get(_label(sender)):
                self._teams[team].append(people.pop(sender.student).student)
            elif roster:
                self.strangers.append(str(sender))
        self.strangers += [f"{sender}: can't tell who" for sender in matching.ambiguous]
        self._people = people

    def enrolments(self, changes: Sequence[Change], known: Sequence[Person]) -> Iterator[Enrolment]:
        """`known` are all whom a run ever listed. Decisions about them follow them to a new id."""
        holding = in_force(each for each in changes if each.student)
        aliases = self._find_again({each.student for each in holding}, known)
        choices = defaultdict(list)
        for change in changes:
            if isinstance(change.decision, AttemptChoice) and change.stands:
                choices[change.student].append(change)
        for student, person in self._people.items():
            members = self._teams[squash(person.team)] if person.team else [student]
            others = [member for member in members if member != student]
            shared = (*others, *(alias for other in others for alias in aliases[other]))
            made = (each for one in (student, *aliases[student], *shared) for each in choices[one])
            yield replace(
                self._work_of(person, members, max(made, key=lambda c: c.id, default=None)),
                aliases=tuple(aliases[student]),
                teammates=tuple(other for other in others if other in self._people),
                shared=shared,
            )

    def _find_again(
        self, decided: Collection[str], known: Sequence[Person]
    ) -> dict[str, list[str]]:
        """Each student's former ids. Whoever a new roster dropped stays while a decision holds."""
        aliases = defaultdict(list)
        present = self._people.keys() | self._histories.keys()
        gone = {p.student: p for p in known if p.student in decided and p.student not in present}
        former = list(gone.values())
        matching = match(former, list(self._people.values()) if former else [])
        for index, person in matching.pairs.items():
            aliases[person.student].append(former[index].student)
        self._people |= {
            p.student: replace(p, team="") for p in matching.absent if p.student in self._listed
        }
        return aliases

    def _work_of(self, person: Person, members: list[str], choice: Change | None) -> Enrolment:
        histories = [self._histories[each] for each in members if each in self._histories]
        attempts = at_their_first_times([a for history in histories for a in history.attempts])
        latest = [attempts[history.latest] for history in histories]
        contenders = [each for each in latest if not each.details.problem] or latest or [NOTHING]
        if choice and not choice.withdrawn and isinstance(choice.decision, AttemptChoice):
            contenders = [
                attempts[w] for w in [choice.decision.work] if w in attempts
            ] or contenders
        counted = max(contenders, key=lambda each: each.run)
        details = replace(counted.details, student=person.student, name=person.name, ids=person.ids)
        return Enrolment(
            replace(counted, details=details),
            tuple(sorted(attempts.values(), key=lambda each: each.run)),
            team=person.team,
            is_divided=len({each.content for each in contenders}) > 1,
            is_draft=any(counted.work in history.drafts for history in histories),
        )


def _overlaid(base: Sequence[Person], rows: Sequence[Person]) -> Sequence[Person]:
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


def _team_names(team: str) -> set[str]:
    name = squash(team)
    return {name, f"team{name}", f"group{name}"} if name else set()


def _label(sender: Person) -> str:
    """Brightspace puts the name of the member who handed in after the team's."""
    return squash((sender.name or sender.student).partition(" - ")[0])
