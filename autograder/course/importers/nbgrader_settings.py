"""What a course's nbgrader_config.py and autotests.yml say. The first is read, and never run."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from autograder.course.importers.original import Note, Templates
from autograder.files import decode

_USUAL_TEMPLATES = {"default": [("{{snippet}}", "")], "float": [("round({{snippet}}, 2)", "")]}
_USUAL = {
    "code_stub": "# YOUR CODE HERE\nraise NotImplementedError()",
    "text_stub": "YOUR ANSWER HERE",
    "begin_solution_delimeter": "BEGIN SOLUTION",
    "end_solution_delimeter": "END SOLUTION",
    "begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "end_test_delimeter": "END HIDDEN TESTS",
    "begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "end_mark_scheme_delimeter": "END MARK SCHEME",
    "header": "",
    "footer": "",
}


@dataclass
class Settings:
    root: Path = Path()
    """The course's folder."""
    texts: dict[str, str] = field(default_factory=_USUAL.copy)
    templates: Templates = field(default_factory=_USUAL_TEMPLATES.copy)
    notes: list[Note] = field(default_factory=list)

    def delimiters(self, region: str) -> tuple[str, str]:
        return self.texts[f"begin_{region}_delimeter"], self.texts[f"end_{region}_delimeter"]


def settings_for(notebook: Path) -> Settings:
    """A source notebook is at `COURSE/source/ASSIGNMENT/`."""
    settings, folders = Settings(), notebook.absolute().parents[:3]
    if config := _nearest("nbgrader_config.py", folders):
        settings.root = config.parent
        for key, value in _assignments(config):
            value = value.get("python", _USUAL[key]) if isinstance(value, dict) else value
            if isinstance(value, str):
                settings.texts[key] = value
            else:
                reason = f"`{key}` in {config.name} is left out, since it isn't plain text."
                settings.notes.append(Note(0, reason))
    if file := _nearest("autotests.yml", folders):
        try:
            settings.templates = {**_USUAL_TEMPLATES, **_templates(file)}
        except (yaml.YAMLError, LookupError, TypeError, AttributeError):
            reason = f"{file.name} is left out, since it has no templates for Python."
            settings.notes.append(Note(0, reason))
    return settings


def _nearest(name: str, folders: Sequence[Path]) -> Path | None:
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def _assignments(config: Path) -> Iterator[tuple[str, Any]]:
    """A value that would have to be computed is None."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(decode(config.read_bytes()))):
            match node:
                case ast.Assign([ast.Attribute(attr=key)], value) if key in _USUAL:
                    yield key, _literal(value)


def _literal(node: ast.expr) -> Any:
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "dict":
        return {each.arg: _literal(each.value) for each in node.keywords}
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return None


def _templates(file: Path) -> Templates:
    kernels = yaml.safe_load(decode(file.read_bytes()))
    templates = (kernels.get("python3") or kernels["python"])["templates"]
    return {
        kind: [(str(each["test"]), str(each.get("fail", ""))) for each in tests]
        for kind, tests in templates.items()
    }
