"""Every student's standing, kept in memory so that a page needn't read the whole class."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Lock

from autograder.errors import Refusal
from autograder.gradebook import Gradebook, Standing

SECONDS_BETWEEN_LOOKS = 1


class Classroom:
    """Reads again only what has changed, whether here, at another desk or in a run of `grade`."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._standings: dict[str, Standing] = {}
        self._stamps: dict[str, object] = {}

    def standings(self, book: Gradebook) -> list[Standing]:
        with self._lock:
            stamps = book.stamps()
            changed = [each for each in stamps if stamps[each] != self._stamps.get(each)]
            self._standings |= {each.student: each for each in book.standings(changed)}
            self._standings = {student: self._standings[student] for student in stamps}
            self._stamps = stamps
            return list(self._standings.values())

    def keep_up(self, folder: Path) -> None:
        """For a thread of its own, so that no page has to catch up with a whole regrade."""
        with suppress(Refusal), Gradebook(folder) as book:  # the pages will say what is wrong
            seen = None
            while True:
                if (version := book.version) != seen:
                    seen = version
                    self.standings(book)
                time.sleep(SECONDS_BETWEEN_LOOKS)
