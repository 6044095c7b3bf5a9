"""Who is in the class and which attempt counts for each, worked out from the runs in force."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from itertools import groupby

from msgspec.structs import replace

from autograder.gradebook.attempts import History, at_their_first_times
from autograder.gradebook.decisions import AttemptChoice, Change, TakeBack, in_force
from autograder.gradebook.records import Attempt, Delivery, Enrolment, RunRecord
from autograder.gradebook.seating import Seating, overlaid
from autograder.gradebook.storage import changes, runs
from autograder.gradebook.storage.database import Database, set_fact
from autograder.intake.matches import match
from autograder.intake.names import CODE
from autograder.intake.roster import Person
from autograder.intake.submission import NOTHING_HANDED_IN, Submission

NOTHING = Attempt.of(Submission("", {}, problem=NOTHING_HANDED_IN))


def run_records(database: Database) -> list[RunRecord]:
    holding = in_force(changes.of_students(database, [""]))
    back = {c.decision.run: c for c in holding if isinstance(c.decision, TakeBack)}
    return [RunRecord(*run, back.get(run[0])) for run in runs.runs(database)]


def call_the_roll(database: Database) -> list[str]:
    """Store the class anew, in a transaction. Returns the work that the roster has no place for."""
    if not (records := run_records(database)):
        return []
    kept = {run.id: run.delivery for run in records if not run.taken_back}
    abouts = [replace(each.about, run=number) for number, each in kept.items() if each.about]
    abouts = abouts or [replace(runs.about_at(database, 1), run=1)]
    # Work that came by mail doesn't change which system the class is on.
    systems = ["folder", *(each.system for each in abouts if each.system != "folder")]
    about = replace(abouts[-1], system=systems[-1])
    roll = _Roll(kept, about.zone)
    runs.set_class(database, list(roll.enrolments(changes.everything(database), records)))
    set_fact(database, "about", about)
    return roll.strangers


class _Roll:
    def __init__(self, deliveries: Mapping[int, Delivery], zone: tzinfo | None) -> None:
        self._histories: dict[str, History] = {}
        self._listed: set[str] = set()
        course: Sequence[Person] = ()
        own: Sequence[Person] = ()
        for number, delivery in deliveries.items():
            if about := delivery.about:
                channel = "mail" if CODE.search(delivery.source) else about.system
                for student, attempts in groupby(delivery.attempts, lambda a: a.details.student):
                    history = self._histories.setdefault(student, History(student, zone))
                    history.add(list(attempts), number, channel)
                course = delivery.course_roster
                self._listed.update(row.student for row in (*course, *delivery.roster))
                # A roster with times may list only those who were late.
                is_timed = any(row.submitted_at for row in delivery.roster)
                own = overlaid(own, delivery.roster) if is_timed else delivery.roster or own
            if any(row.submitted_at or "moodle" in row.ids for row in delivery.roster):
                self._add_rows(delivery.roster, self._seated(overlaid(course, own)))
        self._roster = overlaid(course, own)
        self._seating = self._seated(self._roster)

    @property
    def strangers(self) -> list[str]:
        is_whole = not all(row.submitted_at and "moodle" not in row.ids for row in self._roster)
        unclear = (f"{sender}: can't tell who" for sender in self._seating.ambiguous)
        return [*map(str, self._seating.strangers if is_whole else ()), *unclear]

    def _seated(self, roster: Sequence[Person]) -> Seating:
        return Seating(roster, [history.person for history in self._histories.values()])

    def _add_rows(self, rows: Sequence[Person], seating: Seating) -> None:
        """A row speaks of its student's own work, or else of their team's."""
        for index, found in match(rows, list(seating.people.values())).pairs.items():
            row, person = rows[index], seating.people[found.student]
            if len({each.ids["moodle"] for each in (person, row) if "moodle" in each.ids}) > 1:
                continue  # another assignment's worksheet
            is_sender = person.student in self._histories
            for sender in [person.student] if is_sender else seating.members(person):
                if sender in self._histories and (is_sender or row.submitted_at):
                    self._histories[sender].add_row(row)

    def enrolments(
        self, log: Sequence[Change], records: Sequence[RunRecord]
    ) -> Iterator[Enrolment]:
        people = self._seating.people
        aliases = self._find_again({each.student for each in in_force(log)}, records)
        choices = defaultdict(list)
        for change in log:
            if isinstance(change.decision, AttemptChoice) and change.stands:
                choices[change.student].append(change)
        for student, person in people.items():
            members = self._seating.members(person)
            others = [member for member in members if member != student]
            shared = (*others, *(alias for other in others for alias in aliases[other]))
            made = (each for one in (student, *aliases[student], *shared) for each in choices[one])
            yield replace(
                self._work_of(person, members, max(made, key=lambda c: c.id, default=None)),
                aliases=tuple(aliases[student]),
                teammates=tuple(other for other in others if other in people),
                shared=shared,
            )

    def _find_again(self, decided: set[str], records: Sequence[RunRecord]) -> dict[str, list[str]]:
        """Each student's former ids. Whoever a new roster dropped stays while a decision holds."""
        aliases, people = defaultdict(list), self._seating.people
        if gone := decided - {"", *people, *self._histories}:
            known = (person for run in records for person in run.delivery.people)
            former = list({each.student: each for each in known if each.student in gone}.values())
            matching = match(former, list(people.values()))
            for index, person in matching.pairs.items():
                aliases[person.student].append(former[index].student)
            dropped = (each for each in matching.absent if each.student in self._listed)
            people |= {each.student: replace(each, team="") for each in dropped}
        return aliases

    def _work_of(self, person: Person, members: list[str], choice: Change | None) -> Enrolment:
        histories = [self._histories[each] for each in members if each in self._histories]
        attempts = at_their_first_times([a for history in histories for a in history.attempts])
        latest = [attempts[history.latest] for history in histories]
        contenders = [each for each in latest if not each.details.problem] or latest or [NOTHING]
        chosen = choice.decision if choice and not choice.withdrawn else None
        if isinstance(chosen, AttemptChoice) and chosen.work in attempts:
            contenders = [attempts[chosen.work]]
        counted = max(contenders, key=lambda each: each.run)
        details = replace(counted.details, student=person.student, name=person.name, ids=person.ids)
        return Enrolment(
            replace(counted, details=details),
            tuple(sorted(attempts.values(), key=lambda each: each.run)),
            team=person.team,
            is_divided=len({each.content for each in contenders}) > 1,
            is_draft=any(counted.work in history.drafts for history in histories),
        )
