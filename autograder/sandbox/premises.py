"""The temporary folder that a launcher shares with its children."""

import itertools
import mmap
import os
import shutil
from contextlib import suppress
from pathlib import Path

from autograder.sandbox import limits

MOST_SHORTCUTS = 50


class Premises:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.progress = folder / "progress"
        self.root = folder / "root"
        # In a jail the libraries are under `root` too, and may be installed in /data or /scratch.
        self.scratch = self.root / folder.name / "scratch"
        self.data = self.root / folder.name / "data"
        self._is_linked = False
        self.given: dict[str, str] = {}
        """What a child finds in its scratch folder, and where in `data` that is."""

    def furnish(self, data: Path | None) -> None:
        self.scratch.mkdir(parents=True)
        self.progress.write_bytes(bytes(mmap.PAGESIZE))
        if data and data.is_dir():
            _copy(data, self.data)
            # Many students keep a data file beside their code.
            names = sorted(path.name for path in data.iterdir())[:MOST_SHORTCUTS]
            self.given = {name: name for name in names} | {"data": "."}

    def tidy(self, *, is_data_protected: bool) -> None:
        """Leave nothing in the scratch folder but the data: links, or else copies."""
        self._is_linked = is_data_protected
        for leftover in self.scratch.iterdir():
            is_folder = leftover.is_dir() and not leftover.is_symlink()
            shutil.rmtree(leftover) if is_folder else leftover.unlink()
        for name, place in self.given.items():
            if is_data_protected:
                (self.scratch / name).symlink_to(f"../data/{place}")
            elif (self.data / place).is_dir():
                _copy(self.data / place, self.scratch / name)
            else:
                shutil.copyfile(self.data / place, self.scratch / name)

    def _is_given(self, entry: os.DirEntry[str]) -> bool:
        return entry.is_symlink() if self._is_linked else entry.name in self.given

    def is_over_quota(self) -> bool:
        with os.scandir(self.scratch) as entries:
            written = (entry for entry in entries if not self._is_given(entry))
            files = list(itertools.islice(written, limits.SCRATCH_FILES + 1))
        size = 0
        for file in files:
            with suppress(FileNotFoundError):
                size += file.stat(follow_symlinks=False).st_size
        return size > limits.SCRATCH_SIZE or len(files) > limits.SCRATCH_FILES


def _copy(folder: Path, target: Path) -> None:
    shutil.copytree(folder, target, copy_function=shutil.copyfile)
    for each in (target, *target.rglob("*/")):
        each.chmod(0o755)  # a read-only course's folders couldn't be removed again


def address_space(statm: str) -> int:
    """In bytes, from the text of a process's `statm` file."""
    return int(statm.split()[0]) * mmap.PAGESIZE
