"""Submissions' files, and each edition's files and cases. Nothing is kept twice."""

import hashlib
from collections.abc import Mapping

from msgspec import json, msgpack

from autograder.gradebook.storage.database import Database, transaction

Files = Mapping[str, bytes]


def keep_work(database: Database, work: str, files: Files) -> None:
    database.execute("INSERT OR IGNORE INTO bundles VALUES (?,?)", (work, msgpack.encode(files)))


def work_files(database: Database, work: str) -> dict[str, bytes]:
    row = database.execute("SELECT content FROM bundles WHERE digest = ?", (work,)).fetchone()
    return msgpack.decode(row[0], type=dict[str, bytes]) if row else {}


def digests(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest()[:32] for name, data in files.items()}


def keep_edition(
    database: Database, edition: str, files: Files, cases: Files, recording: str
) -> None:
    """`recording` stands for all that the cases depend on."""
    with transaction(database):
        row = (edition, _keep(database, files), _keep(database, cases), recording)
        database.execute("INSERT INTO editions VALUES (?,?,?,?)", row)


def has_edition(database: Database, edition: str) -> bool:
    return bool(database.execute("SELECT 1 FROM editions WHERE digest = ?", (edition,)).fetchone())


def edition_files(database: Database, edition: str, suffix: str) -> dict[str, bytes]:
    return _read(database, "SELECT files FROM editions WHERE digest = ?", edition, suffix)


def edition_cases(database: Database, edition: str) -> dict[str, bytes]:
    return _read(database, "SELECT cases FROM editions WHERE digest = ?", edition)


def recorded_cases(database: Database, recording: str) -> dict[str, bytes]:
    """Empty if no edition has them."""
    return _read(database, "SELECT cases FROM editions WHERE recording = ?", recording)


def _keep(database: Database, files: Files) -> bytes:
    names = digests(files)
    rows = ((names[name], data) for name, data in files.items())
    database.executemany("INSERT OR IGNORE INTO blobs VALUES (?,?)", rows)
    return json.encode(names)


def _read(database: Database, query: str, key: str, suffix: str = "") -> dict[str, bytes]:
    row = database.execute(query, (key,)).fetchone()
    names = json.decode(row[0], type=dict[str, str]) if row else {}
    blob = "SELECT content FROM blobs WHERE digest = ?"
    return {
        name: database.execute(blob, (digest,)).fetchone()[0]
        for name, digest in names.items()
        if name.endswith(suffix)
    }
