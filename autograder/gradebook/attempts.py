"""One student's attempts, run after run: which is their latest, and when each was handed in."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from msgspec.structs import replace

from autograder.gradebook.records import Attempt
from autograder.intake.roster import Person

_Key = tuple[str, datetime | None, str]


class History:
    def __init__(self, student: str, zone: tzinfo | None) -> None:
        self.person = Person(student, "", {})
        self._zone = zone
        self._attempts: dict[_Key, Attempt] = {}
        self._listed: dict[_Key, datetime] = {}
        """Times from rosters."""
        self._offers: dict[str, _Key] = {}
        self._drafts: set[_Key] = set()
        self._latest: _Key

    def add(self, attempts: Sequence[Attempt], run: int, channel: str) -> None:
        """Grading the same download again doesn't displace work that has come by another way."""
        for attempt in attempts:
            details, time = attempt.details, attempt.submitted_at
            key = (attempt.work, time and time.replace(tzinfo=None), details.ids.get("label", ""))
            first = self._attempts[key].run if key in self._attempts else run
            self._attempts[key] = replace(attempt, run=first)
            name, ids = details.name or self.person.name, self.person.ids | details.ids
            self.person = Person(details.student, name, ids)
        # On Gradescope a student may make an earlier submission the active one.
        if not self._offers or (
            self._offers.get(channel) != key
            and (channel == "gradescope" or not self._is_older(key))
        ):
            self._latest = key
        self._offers[channel] = key

    def add_row(self, row: Person) -> None:
        """What a roster says of the latest attempt."""
        latest, time = self._latest, self._zoned(row.submitted_at)
        if "moodle" in row.ids:
            (self._drafts.add if row.is_draft else self._drafts.discard)(latest)
        content = self._attempts[latest].content
        if not time or any(
            listed == time and self._attempts[key].content != content
            for key, listed in self._listed.items()
        ):
            return  # the roster is older than this attempt
        # Moodle's time moves when the same file is uploaded again. A typed one was corrected.
        self._listed[latest] = (
            min(time, self._listed.get(latest, time)) if "moodle" in row.ids else time
        )

    @property
    def latest(self) -> str:
        return self._attempts[self._latest].work

    @property
    def drafts(self) -> set[str]:
        return {self._attempts[key].work for key in self._drafts}

    @property
    def attempts(self) -> list[Attempt]:
        return [_timed(each, self._time(key), each.late) for key, each in self._attempts.items()]

    def _time(self, key: _Key) -> datetime | None:
        return self._zoned(self._attempts[key].submitted_at) or self._listed.get(key)

    def _zoned(self, time: datetime | None) -> datetime | None:
        if time and not time.tzinfo:
            return time.replace(tzinfo=self._zone) if self._zone else None
        return time

    def _is_older(self, key: _Key) -> bool:
        new, known = self._time(key), self._time(self._latest)
        return bool(new and known and new < known)


def at_their_first_times(attempts: Sequence[Attempt]) -> dict[str, Attempt]:
    """By work. Handing in the same files again makes them no later."""

    def earliness(attempt: Attempt) -> tuple[int, float]:
        if attempt.submitted_at:
            return 1, attempt.submitted_at.timestamp()
        return {False: 0, True: 2, None: 3}[attempt.late], 0

    first = {each.content: each for each in sorted(attempts, key=earliness, reverse=True)}
    found: dict[str, Attempt] = {}
    for each in attempts:
        earliest = first[each.content]
        found.setdefault(each.work, _timed(each, earliest.submitted_at, earliest.late))
    return found


def _timed(attempt: Attempt, time: datetime | None, late: bool | None) -> Attempt:
    return replace(attempt, details=replace(attempt.details, submitted_at=time, late=late))
