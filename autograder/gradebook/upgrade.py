"""Open a gradebook's file, whichever format it has."""

import sqlite3
from contextlib import ExitStack
from pathlib import Path

from autograder.errors import Refusal
from autograder.gradebook.roll import call_the_roll
from autograder.gradebook.storage import database as storage
from autograder.gradebook.storage.database import FILE_NAME, FORMAT_VERSION, Database
from autograder.gradebook.storage.format_1 import migrate


def open_upgraded(folder: Path, *, create: bool) -> Database:
    with ExitStack() as on_error:
        database = storage.connect(folder, create=create)
        on_error.callback(database.close)
        if (found := storage.format_of(database)) > FORMAT_VERSION:
            path = folder / FILE_NAME
            raise Refusal(f"{path} was written by a newer autograder. Upgrade to open it.")
        try:
            if found < FORMAT_VERSION:
                _upgrade(database)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_READONLY:
                raise
            database = storage.copy_in_memory(database)  # an archive can still be read
            _upgrade(database)
            storage.forbid_writing(database)
        on_error.pop_all()
    return database


def _upgrade(database: Database) -> None:
    with storage.transaction(database):
        if storage.format_of(database) == 1:  # unless another process has just done it
            migrate(database)
            call_the_roll(database)
        else:
            storage.create_tables(database)
