"""Every run, and the class as those in force leave it."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from msgspec import json

from autograder.gradebook.records import About, Delivery, Enrolment
from autograder.gradebook.storage.database import Database, listed

decode_enrolment = json.Decoder(Enrolment).decode


def add_run(database: Database, delivery: Delivery, made_at: str = "") -> None:
    now = made_at or datetime.now(UTC).isoformat(timespec="seconds")
    row = (now, json.encode(delivery.about), json.encode(delivery))
    database.execute("INSERT INTO runs VALUES (NULL,?,?,?)", row)


def runs(database: Database) -> Iterator[tuple[int, datetime, Delivery]]:
    rows = database.execute("SELECT id, made_at, delivery FROM runs ORDER BY id").fetchall()
    for number, made_at, delivery in rows:
        yield number, datetime.fromisoformat(made_at), json.decode(delivery, type=Delivery)


def abouts(database: Database) -> dict[int, About]:
    """By run, without reading what else the runs brought."""
    rows = database.execute("SELECT id, about FROM runs ORDER BY id")
    found = ((number, json.decode(about, type=About | None)) for number, about in rows)
    return {number: about for number, about in found if about}


def about_at(database: Database, run: int) -> About:
    [about] = database.execute("SELECT about FROM runs WHERE id = ?", (run,)).fetchone()
    return json.decode(about, type=About)


def set_class(database: Database, enrolments: Sequence[Enrolment]) -> None:
    database.execute("DELETE FROM enrolments")
    database.execute("DELETE FROM aliases")
    rows = ((each.student, each.counted.work, json.encode(each)) for each in enrolments)
    database.executemany("INSERT INTO enrolments VALUES (?,?,?)", rows)
    aliases = ((alias, each.student) for each in enrolments for alias in each.aliases)
    database.executemany("INSERT INTO aliases VALUES (?,?)", aliases)


def students(database: Database) -> list[str]:
    return [student for [student] in database.execute("SELECT student FROM enrolments ORDER BY 1")]


def enrolments(database: Database, chosen: Sequence[str] | None = None) -> list[Enrolment]:
    query = """
        SELECT enrolment FROM enrolments
        WHERE student IN (SELECT value FROM json_each(?)) ORDER BY student"""
    rows = database.execute(query, (listed(students(database) if chosen is None else chosen),))
    return [decode_enrolment(enrolment) for [enrolment] in rows]


def aliases(database: Database) -> dict[str, str]:
    return dict(database.execute("SELECT alias, student FROM aliases"))
