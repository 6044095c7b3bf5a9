"""How many days late some work is."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from autograder.gradebook.decisions import Change, DaysLate, Extension
from autograder.gradebook.records import About
from autograder.intake.submission import Submission

DAY = timedelta(days=1)


class Lateness:
    def __init__(self, about: About, details: Submission, changes: Sequence[Change]) -> None:
        self._about, self._time = about, details.submitted_at
        self.deadline = about.outline.deadline
        self.doubts: dict[Change, str] = {}
        for change in changes:
            # An extension never brings the deadline forward, even if the due date has moved since.
            if self.deadline and isinstance(change.decision, Extension):
                self.deadline = max(self.deadline, change.decision.until).astimezone(about.zone)
        self.days = self._days_after(self.deadline) if self._time else None if details.late else 0
        """Days begun after the deadline. None if it was late, but no one knows by how much."""
        self.is_untimed = bool(self.deadline and not self._time and details.late is None)
        """There is a deadline, and nothing says whether it was met."""
        for change in changes:
            if isinstance(change.decision, DaysLate):
                self.days, self.is_untimed = self._as_set(change, change.decision.days), False

    @property
    def clock_deadline(self) -> datetime | None:
        return self.deadline and self._on_the_clock(self.deadline)

    def is_changed_by(self, until: datetime) -> bool:
        """Whether an extension until then would make it another number of days."""
        due = self._about.outline.deadline
        return bool(due and self._days_after(max(due, until)) != self._days_after(self.deadline))

    def _days_after(self, deadline: datetime | None) -> int:
        if not (deadline and self._time):
            return 0
        delay = self._time.astimezone(UTC) - deadline.astimezone(UTC)
        if delay <= timedelta(minutes=self._about.outline.late.grace_minutes):
            return 0
        if not self._about.counts_hours:
            delay = self._on_the_clock(self._time) - self._on_the_clock(deadline)
        return max(math.ceil(delay / DAY), 1)

    def _as_set(self, change: Change, days: int) -> int:
        """They were counted from the deadline of the time, which may have moved since."""
        then, now = change.seen.deadline, self.clock_deadline
        if not (days and then and now) or then == now:
            return days
        moved = (now - then) / DAY
        if self._time and moved > 0:
            return min(days, self._days_after(self.deadline))
        if not self._time and (moved.is_integer() or moved > days):
            return max(days - math.floor(moved), 0)
        self.doubts[change] = "The deadline has moved"
        return days

    def _on_the_clock(self, time: datetime) -> datetime:
        return time.astimezone(self._about.zone).replace(tzinfo=None)
