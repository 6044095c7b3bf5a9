"""Rank similar pairs in a process of its own. In a thread, it would hold up every page."""

import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock

from msgspec import msgpack

from autograder.errors import Refusal
from autograder.files import decode
from autograder.gradebook import Gradebook
from autograder.reports.similarity import Ranking, rank_class


class Pairing:
    def __init__(self) -> None:
        self._lock = Lock()
        self._waiter = ThreadPoolExecutor(1)
        self._job: Future[Ranking] | None = None
        self._stamp: object = None

    def ranking(self, book: Gradebook) -> Ranking | None:
        """None while it is being worked out, which starts anew when there are new results."""
        stamp = book.results_stamp
        with self._lock:
            if self._job and not self._job.done():
                return None
            if self._job and stamp == self._stamp:
                if self._job.exception():
                    self._stamp = None  # so that the next visit tries again
                return self._job.result()
            self._job, self._stamp = self._waiter.submit(_rank_apart, book.folder), stamp
            return None


def _rank_apart(folder: Path) -> Ranking:
    # -P, because the current folder may hold a student's numpy.py.
    done = subprocess.run([sys.executable, "-P", "-m", __name__, folder], capture_output=True)
    if done.returncode:
        cause = decode(done.stderr).strip().rpartition("\n")[2] or "it was stopped"
        raise Refusal(f"The search for similar pairs failed ({cause}). Reload to try again.")
    return msgpack.decode(done.stdout, type=Ranking)


if __name__ == "__main__":
    with Gradebook(Path(sys.argv[1])) as opened:
        sys.stdout.buffer.write(msgpack.encode(rank_class(opened)))
