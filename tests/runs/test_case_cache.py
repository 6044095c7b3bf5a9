from autograder.course.reader import read_assignment
from autograder.runs.case_cache import kept_cases


def test_cases_are_kept_until_any_file_changes_or_the_cache_is_damaged(draft, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := draft.folder.parents[1] / "cache"))

    def cases(new):
        return kept_cases(read_assignment(draft.folder), lambda: {"test": new})["test"]

    assert [cases(b"first"), cases(b"second")] == [b"first", b"first"]
    (draft.folder / "hidden_data").mkdir()
    (draft.folder / "hidden_data/rows.csv").write_text("1")
    assert cases(b"third") == b"third"
    for path in (cache / "ml-autograder").iterdir():
        path.write_bytes(path.read_bytes()[:-1])
    assert cases(b"fourth") == b"fourth"
