"""Help and wrong usage, as a newcomer meets them."""

from importlib.metadata import version
from pathlib import Path

import pytest

from autograder.cli import COMMANDS, main
from autograder.cli.summary import typed


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Returns the exit code and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["autograder", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        code, printed = stop.value.code, "".join(capsys.readouterr())
        return (1, printed + code) if isinstance(code, str) else (code, printed)

    return run


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_summary_and_an_example(run, name):
    assert COMMANDS[name].__doc__[:30] in run("--help")[1]
    assert f"Example: autograder {name}" in run(name, "--help")[1]
    code, printed = run(name, "--no-such-option")
    assert code == 2
    assert f"Example: autograder {name}" in printed


def test_the_version_is_the_packages(run):
    assert run("--version") == (0, version("ml-autograder") + "\n")


def test_a_file_where_a_folder_is_needed(run):
    Path("notes").touch()
    code, printed = run("demo", "--out", "notes")
    assert code == 1
    assert "notes: a file is in the way" in printed


def test_ctrl_c_says_how_to_go_on(run, monkeypatch):
    def interrupt(folder):
        raise KeyboardInterrupt

    monkeypatch.setattr("autograder.course.scaffold.start_course", interrupt)
    assert run("init", "course") == (130, "\nStopped. Run the same command again to finish.\n")


def test_a_suggested_command_can_be_pasted():
    assert [typed(Path(path)) for path in ("notes-é", "week 1")] == ["notes-é", '"week 1"']
