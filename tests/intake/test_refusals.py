"""A bad archive is refused for its sender alone, and no bytes or names crash the intake."""

import re
import stat
from contextlib import suppress
from functools import reduce
from pathlib import PureWindowsPath
from unicodedata import normalize
from zipfile import ZIP_BZIP2, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from autograder.errors import Refusal
from autograder.intake import contents
from tests.intake.downloads import SYSTEMS, WORK, read, save, zipped


def link():
    member = ZipInfo("b.py")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({"a.py": WORK, member: "../s001.py"})


def patched(offset, value):
    """A zip with other bytes in its one file's header."""
    data = bytearray(zipped({"a.py": WORK}))
    start = data.index(b"PK\1\2") + offset
    data[start : start + len(value)] = value
    return bytes(data)


BAD = {
    "links are never followed": link(),
    "points outside": zipped({"a.py": WORK, "../b.py": ""}),
    "`/b.py` points outside": zipped({"a.py": WORK, "/b.py": ""}),
    "`C:/b.py` points outside": zipped({"a.py": WORK, "C:\\b.py": ""}),
    "password": patched(8, b"\1"),
    "damaged in its zip": patched(24, b"\1"),
    "larger than 50 MB": patched(24, b"\xff\xff\xff\x7f"),
    "cut off": zipped({"a.py": WORK})[:-30],
    "unusual method": zipped({"a.py": WORK}, ZIP_BZIP2),
    "4 zips deep": reduce(
        lambda inner, _: zipped({"a.zip": inner}), range(4), zipped({"a.py": ""})
    ),
    "40 folders deep": zipped({"a/" * 50 + "a.py": WORK}),
    "1,000 characters": zipped({".py" * 20_000: WORK}),
    "50,000 files": b"PK\1\2" * 50_001,
    "another kind": zipped({"work.rar": b"Rar!"}),
    "only `s002.zip/work.pdf`": zipped({"work.pdf": b"%PDF"}),
    "empty": zipped({}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_archive_costs_only_its_sender(tmp_path, cause):
    _, found = read(save(tmp_path / "class.zip", {"s001.py": WORK, "s002.zip": BAD[cause]}))
    assert cause in found["s002"].problem
    assert not found["s002"].files
    assert found["s001"].files and not found["s001"].problem


def test_many_small_zips_share_one_allowance(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MOST_BYTES", 1_000_000)
    files = {f"s001/{n}.zip": zipped({"a.py": "#" * 400_000}) for n in range(10)}
    _, found = read(save(tmp_path / "class.zip", files | {"s002.py": WORK}))
    assert sum(map(len, found["s001"].files.values())) <= 1_000_000
    assert "over 1 MB" in found["s001"].doubts[0]


def test_a_path_that_leaves_the_download_belongs_to_nobody(tmp_path):
    download, found = read(save(tmp_path / "class.zip", {"s001.py": WORK, "../s001.py": "1"}))
    assert (download.ignored, found["s001"].files) == (("../s001.py",), {"s001.py": WORK.encode()})


PIECES = ["/", "..", ".", ".py", ".zip", "_1_2_", "_LATE", "_3_assignsubmission_file", "A", "a"]
PIECES += ["1-2 - a - Feb 30, 2027 9999 PM", "a_b_attempt_2027-13-01-00-00-00", ".txt", "\\", "nul"]
names = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), min_size=1, max_size=5).map("".join)
names = names.filter(lambda name: name[:1] not in ("", "\0"))
file_bodies = st.recursive(
    st.binary(max_size=30) | st.just(WORK),
    lambda inner: st.dictionaries(names, inner, max_size=3).map(zipped),
    max_leaves=5,
)


def assert_sound(found):
    assert len({normalize("NFC", student.casefold()) for student in found}) == len(found)
    for student, submission in found.items():
        assert 0 < len(student.encode()) <= 150
        assert not re.search(r'[\x00-\x1f<>:"/\\|?*]|^\.|[. ]$', student)
        assert not PureWindowsPath(student).is_reserved()
        assert bool(submission.files) != bool(submission.problem)
        assert not any(".." in name.split("/") or name[0] == "/" for name in submission.files)
        json.encode(submission)


@pytest.mark.filterwarnings("ignore:Duplicate name")
@settings(max_examples=300)
@given(st.dictionaries(names, file_bodies, max_size=5))
def test_any_names_give_sound_submissions(tmp_path_factory, files):
    assert_sound(read(save(tmp_path_factory.getbasetemp() / "any.zip", files))[1])


@settings(max_examples=300)
@given(st.sampled_from(SYSTEMS), st.lists(st.tuples(st.integers(0), st.binary(max_size=4))))
def test_any_damage_gives_submissions_or_a_refusal(tmp_path_factory, system, changes):
    data = bytearray(zipped(system({1: WORK, 2: zipped({"a.py": WORK})})))
    for place, replacement in changes:
        start = place % len(data)
        data[start : start + len(replacement)] = replacement
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(data)
    with suppress(Refusal):
        assert_sound(read(path)[1])
