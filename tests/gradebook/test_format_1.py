"""A gradebook that commit 1a7a11e made, with every kind of decision."""

import gzip
import json
import os
import signal
import sqlite3
from itertools import count
from pathlib import Path

import pytest

from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import AttemptChoice, Excusal
from autograder.gradebook.storage import database
from autograder.runs.appeal import reproduce
from tests.gradebook.format_1.make import ROSTER, facts
from tests.gradebook.spread import RIGHT, blackboard

HERE = Path(__file__).parent / "format_1"
MARKS = json.loads((HERE / "marks.json").read_text())


@pytest.fixture
def old(week):
    week.out.mkdir(parents=True)
    stored = gzip.decompress((HERE / "gradebook.sqlite.gz").read_bytes())
    (week.out / "gradebook.sqlite").write_bytes(stored)
    return week


def shown(week):
    return {student: facts(standing) for student, standing in week.standings().items()}


def test_it_opens_with_the_same_marks_and_decisions(old):
    with sqlite3.connect(old.out / "gradebook.sqlite") as before:
        log = before.execute("SELECT id, author, withdrawn FROM decisions").fetchall()
    assert shown(old) == MARKS
    kept = [(each.id, each.author, each.withdrawn) for each in old.log("recent", 99)[::-1]]
    assert kept[: len(log)] == log


def test_a_kill_at_any_moment_of_the_migration_loses_nothing(old, monkeypatch):
    def dying(steps):
        def connect(folder, create):
            connection, left = real(folder, create=create), count(steps, -1)
            connection.execute("PRAGMA cache_size = 1")  # so that half-done pages reach the file
            connection.set_trace_callback(
                lambda _: next(left) or os.kill(os.getpid(), signal.SIGKILL)
            )
            return connection

        return connect

    real, path = database.connect, old.out / "gradebook.sqlite"
    original, torn = path.read_bytes(), 0
    for steps in count(1, 7):
        path.write_bytes(original)
        if not (child := os.fork()):
            try:
                monkeypatch.setattr(database, "connect", dying(steps))
                Gradebook(old.out)
            finally:
                os._exit(0)
        if not os.waitpid(child, 0)[1]:
            break
        torn += path.read_bytes() != original
        assert shown(old) == MARKS
    assert torn > 5


def test_a_read_only_one_can_be_read(old, monkeypatch):
    def read_only(folder, create):
        address = f"{(folder / 'gradebook.sqlite').as_uri()}?mode=ro"
        return sqlite3.connect(address, uri=True, isolation_level=None)

    monkeypatch.setattr(database, "connect", read_only)
    assert shown(old) == MARKS
    with pytest.raises(Refusal, match="readonly"):
        old.decide(Excusal("s001"))


def test_its_marks_can_be_reproduced_and_its_earlier_attempts_chosen(old):
    with Gradebook(old.out) as book:
        assert reproduce(book, "s003", isolated=True).score == 3
    first, _ = old["s014"].attempts
    old.decide(AttemptChoice("s014", first.work))
    assert old["s014"].result.score == 3


def test_a_regrade_keeps_its_decisions_and_lists_the_day_that_was_an_hour_short(old):
    old.edit("03-01T23:59", "03-27T12:00")
    old.edit("[1.0, 2.0, 6.0]), 3", "[1.0, 3.0]), 2", "public_checks.py")
    old.edit('{ name = "smooth", points = 1, text = "It is smooth." },', "")
    run = old.grade(blackboard({"s019 03-30 10:00": RIGHT}), roster=ROSTER)
    assert [(move.student, move.after.final) for move in run.moves] == [("s012", 4)]
    assert shown(old) | {"s012": None} == MARKS | {"s012": None}
