"""The files beside a source notebook: which carry over, and to where."""

import base64
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from autograder.course.contents import MOST_FILES, MOST_MEGABYTES
from autograder.course.importers.original import Code, Manual, Note, Original, Tested
from autograder.course.locations import DATA, HIDDEN_DATA, PROVIDED
from autograder.errors import Refusal
from autograder.files import decode

_NOSE = '''"""The assertions of `nose.tools`, which no longer installs."""

import re
import unittest

_case = unittest.TestCase()
for _name in filter(re.compile("assert[A-Z]").match, dir(_case)):
    globals()[re.sub("([A-Z])", r"_\\1", _name).lower()] = getattr(_case, _name)
assert_equals = eq_ = _case.assertEqual
assert_almost_equals = _case.assertAlmostEqual
ok_ = _case.assertTrue
'''
_NEVER = re.compile(r"\..*|__pycache__|.*\.(ipynb|pyc)|requirements\.txt|environment\.ya?ml")


@dataclass
class Support:
    files: dict[str, bytes] = field(default_factory=dict)
    moves: dict[str, str] = field(default_factory=dict)
    """From the paths that the notebook uses to those in the assignment."""
    notes: list[Note] = field(default_factory=list)

    def moved(self, text: str) -> str:
        """With the new paths."""
        text = re.sub(r"\b(from|import) nose\.tools\b", r"\1 nose_tools", text)
        for old, new in sorted(self.moves.items(), reverse=True):  # a file before its folder
            if old != new:
                text = _mention(old).sub(new.replace("\\", "\\\\"), text)
        return text

    def detach(self, number: int, cell: Any) -> None:
        """Turn the images that were pasted into a cell into files."""
        for name, forms in cell.pop("attachments", {}).items():
            for kind, saved in list(forms.items())[:1]:
                plain_name = re.sub(r"[^\w.-]", "_", name)
                path = f"{DATA}/images/{number}_{plain_name}"
                is_text = "svg" in kind and "<" in saved
                self.files[path] = saved.encode() if is_text else base64.b64decode(saved)
                for spelling in (name, quote(name)):
                    cell.source = cell.source.replace(f"attachment:{spelling}", path)


def support_of(
    original: Original, cells: list[Any], folder: Path, asked: Collection[str] = ()
) -> Support:
    """What the tool would hand out, and whatever else the notebook names.

    A copy of a file that students are `asked` to write would give the answer away.
    """
    whole = "\n".join(cell.source for cell in cells)
    support, paths = Support(), dict[str, Path]()
    listed, hidden = (
        {PurePosixPath(name).as_posix() for name in names}
        for names in (original.files, original.hidden_files)
    )
    entries = {name: path for name, path in _entries(folder, whole).items() if name not in asked}
    shown = _with_modules(_without_hidden_tests(original), entries)
    whole = _with_modules(whole, entries)
    for entry, top in entries.items():
        is_named = _is_named(entry, whole)
        for name, path in _below(entry, top) if is_named or listed or hidden else ():
            is_listed, is_hidden = _is_among(name, listed), _is_among(name, hidden)
            is_unshown = not _is_named(entry, shown) or (
                name != entry and path.name in whole and path.name not in shown
            )
            is_wanted = is_named and (name == entry or path.name in whole or not listed)
            if name != entry and name.endswith(".py") and _imports(shown, entry) and not is_hidden:
                paths[f"{PROVIDED}/{name}"] = path
            elif is_listed or is_hidden or is_wanted:
                is_hidden = not is_listed and (is_hidden or is_unshown)
                paths[_new_path(name, is_hidden)] = path
                old = name if is_hidden else entry
                support.moves[old] = old if old.endswith(".py") else _new_path(old, is_hidden)
    support.notes += _remarks(folder, listed | hidden, support.moves)
    size = sum(path.stat().st_size for path in paths.values())
    if len(paths) > MOST_FILES or size > MOST_MEGABYTES * 2**20:
        raise Refusal(f"The notebook has more than {MOST_FILES:,} files, or {MOST_MEGABYTES} MB.")
    for name, path in paths.items():
        data = path.read_bytes()
        if name.startswith(f"{PROVIDED}/") and b"BEGIN SOLUTION" in data:
            support.notes.append(Note(0, f"Students get all of `{name}`, with its solutions."))
        support.files[name] = support.moved(decode(data)).encode() if name.endswith(".py") else data
    if "nose.tools" in whole:
        support.files[f"{PROVIDED}/nose_tools.py"] = _NOSE.encode()
    return support


def _entries(folder: Path, text: str) -> dict[str, Path]:
    """The files and folders that a notebook can name, by those names."""
    entries = {path.name: path for path in sorted(folder.iterdir())}
    for name in re.findall(r"""["'(]((?:\.\./)+[\w./-]+)["')]""", text):
        entries |= {name: folder / name} if (folder / name).is_file() else {}
    if re.search(r"\bpath\.(append|insert)\(", text):  # its modules are in another folder
        entries = {path.name: path for path in sorted(folder.glob("*/*.py"))} | entries
    return {name: path for name, path in entries.items() if not _NEVER.fullmatch(path.name)}


def _with_modules(text: str, entries: dict[str, Path]) -> str:
    """With the modules that it imports, directly or not."""
    waiting = [name for name in entries if name.endswith(".py") and entries[name].is_file()]
    while name := next((name for name in waiting if _is_named(name, text)), None):
        waiting.remove(name)
        text += f"\n{decode(entries[name].read_bytes())}"
    return text


def _remarks(folder: Path, listed: set[str], moves: dict[str, str]) -> Iterator[Note]:
    for name in sorted(name for name in listed if not (folder / name).exists()):
        yield Note(0, f"The file `{name}` isn't beside the notebook.")
    for old, new in moves.items():
        if old.startswith(".."):
            yield Note(0, f"`{old}` is now `{new}`. Work that reads the old path fails.")


def _without_hidden_tests(original: Original) -> str:
    texts = []
    for part in original.parts:
        match part:
            case Tested():
                texts += [test.code for test in part.tests if test.public]
            case Code() | Manual():
                texts += [part.text, part.starter or ""]
            case _:
                texts.append(part.text)
    return "\n".join(texts)


def _mention(path: str) -> re.Pattern[str]:
    """A folder's name may be any word, so it counts only as the start of a path."""
    name = re.escape(path)
    if "." in path:
        return re.compile(rf"""(?<=["'`(])(\./)?{name}(?=["'`)/ ])""")
    return re.compile(
        rf"""(?<=["'`(])(\./{name}\b|{name}(?=/))"""
        rf"""|((?<=join\(["'])|(?<=Path\(["'])|(?<=tdir\(["'])){name}(?=["'])"""
    )


def _is_named(entry: str, text: str) -> bool:
    return bool(_mention(entry).search(text)) or _imports(text, entry.removesuffix(".py"))


def _imports(text: str, module: str) -> bool:
    return bool(re.search(rf"(?m)^\s*(from|import) ([\w, ]+, *)?{re.escape(module)}\b", text))


def _is_among(name: str, paths: set[str]) -> bool:
    return not paths.isdisjoint([name, *map(str, PurePosixPath(name).parents)])


def _below(entry: str, top: Path) -> Iterator[tuple[str, Path]]:
    for path in filter(Path.is_file, sorted(top.rglob("*")) if top.is_dir() else [top]):
        parts = path.relative_to(top).parts
        if not any(map(_NEVER.fullmatch, parts)):
            yield "/".join([entry, *parts]), path


def _new_path(name: str, is_hidden: bool) -> str:
    """Hidden checks import their own modules from beside them."""
    if name.endswith(".py") and "/" not in name:
        return name if is_hidden else f"{PROVIDED}/{name}"
    inner = re.sub(rf"^(\.\./)*({DATA}(/|$))?", "", name)
    return f"{HIDDEN_DATA if is_hidden else DATA}/{inner}".rstrip("/")
