"""The temporary folder that a launcher shares with its children."""

import itertools
import mmap
import os
import shutil
from collections.abc import Iterator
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
        self._empty_scratch()
        for name, place in self.given.items():
            if is_data_protected:
                (self.scratch / name).symlink_to(f"../data/{place}")
            elif (self.data / place).is_dir():
                _copy(self.data / place, self.scratch / name)
            else:
                shutil.copyfile(self.data / place, self.scratch / name)

    def remove(self) -> None:
        with suppress(OSError):
            self._empty_scratch()
        shutil.rmtree(self.folder, ignore_errors=True)

    def is_over_quota(self) -> bool:
        size = 0
        try:
            for count, entry in enumerate(self._written(), 1):
                with suppress(FileNotFoundError):
                    size += entry.stat(follow_symlinks=False).st_size
                if size > limits.SCRATCH_SIZE or count > limits.SCRATCH_FILES:
                    return True
        except OSError:  # a path too long to follow
            return True
        return False

    def _written(self) -> Iterator[os.DirEntry[str]]:
        folders = [str(self.scratch)]
        copies = () if self._is_linked else {str(self.scratch / name) for name in self.given}
        while folders:
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(folders.pop()) as entries,
            ):
                for entry in entries:
                    if not entry.is_symlink() and entry.path not in copies:
                        folders += [entry.path] * entry.is_dir()
                        yield entry

    def _empty_scratch(self) -> None:
        """From the top down, since folders may be nested too deeply for `rmtree`."""
        leftovers = list(self.scratch.iterdir())
        places = (self.folder / f"leftover-{number}" for number in itertools.count())
        while leftovers:
            if (path := leftovers.pop()).is_dir() and not path.is_symlink():
                leftovers += [each.rename(next(places)) for each in list(path.iterdir())]
                path.rmdir()
            else:
                path.unlink()


def _copy(folder: Path, target: Path) -> None:
    shutil.copytree(folder, target, copy_function=shutil.copyfile)
    for each in (target, *target.rglob("*/")):
        each.chmod(0o755)  # a read-only course's folders couldn't be removed again


def address_space(statm: str) -> int:
    """In bytes, from the text of a process's `statm` file."""
    return int(statm.split()[0]) * mmap.PAGESIZE
