"""The log of decisions: who decided what and when, without silent overwriting."""

import sqlite3
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any

from msgspec import ValidationError, json

from autograder.errors import Refusal
from autograder.gradebook.database import transaction
from autograder.gradebook.decisions import Decision, Entry

_decode = json.Decoder(Decision).decode
_SELECT = "SELECT id, decision, withdrawn, author, made_at, work FROM decisions"


class Conflict(Refusal):
    """Someone else decided on the same subject first."""

    def __init__(self, entry: Entry) -> None:
        super().__init__(f"{entry.author} has changed this in the meantime. Look again first.")
        self.entry = entry


class DecisionLog:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def together(self) -> AbstractContextManager[None]:
        """Make several changes, or none of them."""
        return transaction(self._database)

    def decide(self, decision: Decision, author: str, *, replacing: int = 0) -> Entry:
        """`replacing` is the id of the entry that the author saw in force, or 0 for none."""
        return self._append(decision, False, author, replacing)

    def withdraw(self, entry_id: int, author: str) -> Entry:
        return self._append(self.entry(entry_id).decision, True, author, entry_id)

    def undo(self, entry_id: int, author: str) -> Entry:
        """Bring back what held before an entry, unless a later change has been made on top."""
        with self.together():
            entry = self.entry(entry_id)
            history = self._select("WHERE subject = ? ORDER BY id", entry.decision.subject)
            latest, earlier = history[-1], history[: history.index(entry)]
            if (latest.decision, latest.withdrawn) != (entry.decision, entry.withdrawn):
                raise Conflict(latest)
            if not earlier:
                return self._insert(entry.decision, True, author, entry.work)
            before = earlier[-1]
            return self._insert(before.decision, before.withdrawn, author, before.work)

    def carry_over(self, entry: Entry, decision: Decision) -> None:
        """Repeat an entry for a student who is now known by another id."""
        self._insert(decision, False, entry.author, entry.work)

    def entry(self, entry_id: int) -> Entry:
        if not (found := self._select("WHERE id = ?", entry_id)):
            raise Refusal(f"There is no change number {entry_id}.")
        return found[0]

    def in_force(self, student: str) -> list[Entry]:
        """One student's decisions or, for "", those on groups and rubrics. The oldest first."""
        latest = {entry.decision.subject: entry for entry in self.history(student)}
        return sorted((e for e in latest.values() if not e.withdrawn), key=lambda e: e.id)

    def history(self, student: str) -> list[Entry]:
        return self._select("WHERE student = ? ORDER BY id", student)

    def recent(self, count: int) -> list[Entry]:
        return self._select("ORDER BY id DESC LIMIT ?", count)

    def _append(self, decision: Decision, withdrawn: bool, author: str, replacing: int) -> Entry:
        with self.together():
            for latest in self._select(
                "WHERE subject = ? ORDER BY id DESC LIMIT 1", decision.subject
            ):
                if replacing != latest.id and (replacing or not latest.withdrawn):
                    raise Conflict(latest)
            work = ""
            if student := getattr(decision, "student", ""):
                query = "SELECT work FROM students WHERE student = ?"
                if not (row := self._database.execute(query, (student,)).fetchone()):
                    raise Refusal(f"There is no student {student} in this gradebook.")
                [work] = row
            return self._insert(decision, withdrawn, author, work)

    def _insert(self, decision: Decision, withdrawn: bool, author: str, work: str) -> Entry:
        encoded, now = json.encode(decision), datetime.now(UTC).replace(microsecond=0)
        try:
            _decode(encoded)  # what can't be read back must never be written
        except ValidationError as error:
            raise Refusal(f"That can't be saved: {error}.") from None
        student = getattr(decision, "student", "")
        row = (decision.subject, student, encoded, withdrawn, author, now.isoformat(), work)
        cursor = self._database.execute("INSERT INTO decisions VALUES (NULL,?,?,?,?,?,?,?)", row)
        return Entry(cursor.lastrowid or 0, decision, withdrawn, author, now, work)

    def _select(self, condition: str, parameter: Any) -> list[Entry]:
        rows = self._database.execute(f"{_SELECT} {condition}", (parameter,)).fetchall()
        return [
            Entry(
                number, _decode(decision), bool(withdrawn), author, datetime.fromisoformat(at), work
            )
            for number, decision, withdrawn, author, at, work in rows
        ]
