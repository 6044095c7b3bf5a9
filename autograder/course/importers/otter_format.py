"""A source notebook of `otter assign`, read with otter's own functions where they stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from otter.assign import blocks, solutions
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell

from autograder.course.importers.original import (
    Code,
    Malformed,
    Manual,
    Note,
    Original,
    Tested,
    Text,
)
from autograder.course.importers.otter_tests import read_settings, read_tests
from autograder.course.outline import CellSeed
from autograder.files import decode

_PROMPT = re.compile(r"""(?m)^[^#\n]*("{3}|'{3}) *# BEGIN PROMPT(?s:.*?)# END PROMPT *$\n?""")
_MARKER = re.compile(r"\s*# (BEGIN|END) (SOLUTION|PROMPT)( NO PROMPT)?\s*$| ?# ?SOLUTION.*")
_SETTINGS = {
    "plugins": "otter's plugins don't run here",
    "student_files": "of a submission, only modules and notebooks are read",
    "generate.points_possible": "marks aren't scaled",
    "generate.score_threshold": "there is no pass mark",
}


@dataclass
class _Question:
    first_cell: int
    config: dict[str, Any]
    cells: list[tuple[int, str, Any]] = field(default_factory=list)
    """Each with its number and the block that it is in."""


def is_otter(cells: list[Any]) -> bool:
    return any(
        _boundary(each) == ("question", False) or blocks.is_assignment_config_cell(each)
        for _, each in _unfenced(cells)
    )


def read_otter(cells: list[Any], folder: Path) -> Original:
    original, config = Original(), dict[str, Any]()
    question: _Question | None = None
    block = ""
    for number, cell in _unfenced(cells):
        if blocks.is_assignment_config_cell(cell):
            config |= _settings(number, cell, folder)
            original.notes += _unused_settings(number, config)
            continue
        match _boundary(cell), question:
            case ("question", False), None:
                question = _Question(number, read_settings(number, cell.source))
            case ("question", True), _Question() if not block:
                _add_question(original, question, number, config)
                question = None
            case (kind, False), _Question() if not block and kind != "question":
                block = kind
            case (kind, True), _ if kind == block:
                block = ""
            case (kind, is_end), _:
                line = f"# {'END' if is_end else 'BEGIN'} {kind.upper()}"
                raise Malformed(number, f"`{line}` doesn't fit the blocks that are open there")
            case None, _Question():
                question.cells.append((number, block, cell))
            case _:
                original.parts += _parts(number, "", cell, config)
    if question:
        raise Malformed(question.first_cell, "this question has no `# END QUESTION`")
    original.files = list(map(str, config.get("files") or ()))
    original.hidden_files = list(map(str, config.get("autograder_files") or ()))
    original.seed = _seed(config)
    return original


def _seed(config: dict[str, Any]) -> CellSeed | None:
    variable, value = _setting(config, "seed.variable"), _setting(config, "seed.autograder_value")
    if not variable:
        variable, value = (_setting(config, f"generate.{key}") for key in ("seed_variable", "seed"))
    return CellSeed(value % 2**32, variable) if isinstance(value, int) else None


def _unfenced(cells: list[Any]) -> Iterator[tuple[int, Any]]:
    for number, cell in enumerate(cells, 1):
        try:
            pieces = blocks.extract_all_fenced_otter_cells([cell]) if cell.source.strip() else []
        except AssignNotebookFormatException:
            raise Malformed(number, "a ```otter block is never closed") from None
        yield from ((number, piece) for piece in pieces if not is_ignore_cell(piece))


def _boundary(cell: Any) -> tuple[str, bool] | None:
    """The kind of block that a cell begins or ends, and whether it ends it."""
    for kind in blocks.BlockType:
        for is_end in (False, True):
            if blocks.is_block_boundary_cell(cell, kind, end=is_end):
                return kind.value, is_end
    return None


def _settings(number: int, cell: Any, folder: Path) -> dict[str, Any]:
    config = read_settings(number, cell.source)
    if not (name := config.get("config_file")):
        return config
    if not (folder / name).is_file():
        raise Malformed(number, f"its `config_file`, {folder / name}, isn't there")
    return read_settings(number, decode((folder / name).read_bytes())) | config


def _setting(config: Any, path: str) -> Any:
    for key in path.split("."):
        config = config.get(key) if isinstance(config, dict) else None
    return config


def _unused_settings(number: int, config: dict[str, Any]) -> Iterator[Note]:
    for key, reason in _SETTINGS.items():
        if _setting(config, key) not in (None, [], False):
            yield Note(number, f"The setting `{key}` is left out: {reason}.")


def _parts(number: int, block: str, cell: Any, config: dict[str, Any]) -> list[Text | Code]:
    """A solution in Markdown has none."""
    try:
        lines = solutions.remove_ignored_lines(cell.source.split("\n"))
        if cell.cell_type != "code":
            is_shown = block != "solution" or "otter_include" in cell.metadata.get("tags", ())
            return [Text(number, "\n".join(lines))] if is_shown else []
        if name := _setting(config, "seed.variable"):
            value = _setting(config, "seed.student_value")
            lines = [
                re.sub(rf"^(\s*{re.escape(name)}\s*=)[^=].*", rf"\1 {value}", x) for x in lines
            ]
        lines = [line for line in lines if not line.rstrip().endswith("# SEED")]  # not handed out
        starter = "\n".join(solutions.replace_solutions(lines, "python"))
    except AssertionError as error:
        raise Malformed(number, f"there is {str(error).partition(' in [')[0]}") from None
    kept, secret, is_inside = list[str](), set(), False
    for line in _PROMPT.sub("", "\n".join(lines)).split("\n"):
        is_inside |= bool(solutions.begin_solution_regex.match(line))
        if (code := _MARKER.sub("", line)).strip() or not line.strip():
            kept.append(code.rstrip())
            if is_inside or solutions.solution_line_regex.match(line):
                secret.add(len(kept))
        is_inside &= not line.rstrip().endswith("# END SOLUTION")
    # Outside a solution block, otter hands a marked solution out. Nobody means that.
    return [Code(number, "" if block == "prompt" else "\n".join(kept), starter, frozenset(secret))]


def _add_question(
    original: Original, question: _Question, last_cell: int, config: dict[str, Any]
) -> None:
    first_cell, settings = question.first_cell, question.config
    if "name" not in settings:
        raise Malformed(first_cell, "this question has no `name`")
    name = str(settings["name"])
    cells = [each for each in question.cells if each[1] != "tests"]
    tests = read_tests(
        [(number, cell) for number, block, cell in question.cells if block == "tests"],
        name,
        settings.get("points"),
        original.notes,
        as_functions=_setting(config, "tests.ok_format") is False,
    )
    points = sum(test.points for test in tests) if tests else settings.get("points")
    points = 1 if points is None else points
    if not isinstance(points, int | float):
        raise Malformed(first_cell, "its `points` aren't a number")
    start = next((i for i, (_, block, _) in enumerate(cells) if block), len(cells))
    end = max((i + 1 for i, (_, block, _) in enumerate(cells) if block), default=start)
    before, answer, after = (
        [part for number, block, cell in run for part in _parts(number, block, cell, config)]
        for run in (cells[:start], cells[start:end], cells[end:])
    )
    if config.get("show_question_points") and before and isinstance(before[-1], Text):
        before[-1] = replace(before[-1], text=f"{before[-1].text}\n\n_Points:_ {points:g}")
    original.parts += before
    if settings.get("manual"):
        if tests:
            note = f"The tests of `{name}` have all its points. Add some for a person to mark it."
            original.notes.append(Note(first_cell, note))
        elif settings.get("points") is None:
            original.notes.append(Note(first_cell, f"`{name}` has no `points`, so it is worth 1."))
        models = [cell.source for _, block, cell in cells[start:end] if block == "solution"]
        is_code = any(isinstance(part, Code) for part in answer)
        starters = [_starter(part, is_code) for part in answer]
        if is_code and any(cell.cell_type != "code" for _, _, cell in cells[start:end]):
            starters.append("# Write your answer in words in a new Markdown cell, just below.")
        text = original.take_prompt(first_cell)
        starter, model = "\n\n".join(starters), "\n\n".join(models)
        worth = 0 if tests else points
        original.parts.append(Manual(first_cell, name, name, text, worth, is_code, starter, model))
        answer = [replace(part, starter=None) for part in answer if isinstance(part, Code)]
    elif not tests:
        original.notes.append(Note(first_cell, f"`{name}` has no tests, so nothing marks it."))
    original.parts += [*answer, *after]
    if tests:
        is_whole = bool(settings.get("all_or_nothing"))
        tested = Tested(last_cell, first_cell, name, (name,), tests, is_whole)
        if not answer and (last := original.add_to_last(tested)):
            note = f"`{name}` has no answer of its own, so its tests count towards `{last.name}`."
            original.notes.append(Note(first_cell, note))
        else:
            original.parts.append(tested)


def _starter(part: Text | Code, as_code: bool) -> str:
    if isinstance(part, Code):
        return part.starter or ""
    return re.sub("(?m)^", "# ", part.text) if as_code else part.text
