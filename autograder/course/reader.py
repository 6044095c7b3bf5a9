"""Read an assignment's folder. Every slip of its author is reported with its file and line."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.assignment import FORM_SHARE, Assignment, Check, Exercise
from autograder.course.checks import names_read, read_checks, share
from autograder.course.contents import read_files
from autograder.course.definitions import (
    imported_modules,
    kind_of,
    parameters_of,
    section_of,
    statements_of,
)
from autograder.course.locations import (
    HIDDEN_CHECKS,
    OUTLINE_FILE,
    PICTURES,
    PROVIDED,
    PUBLIC_CHECKS,
)
from autograder.course.mistakes import read_mistakes
from autograder.course.outline import Outline, Task, outline_from
from autograder.course.places import run_to_places, with_values
from autograder.course.regions import Regions
from autograder.course.settings import scheduled
from autograder.course.slips import (
    known_exercise,
    refuse_clashes,
    require_module_name,
    unknown_bans,
)
from autograder.course.stub import stubs_of
from autograder.course.toml_lines import TomlFile
from autograder.course.workspace import Workspace
from autograder.errors import Refusal
from autograder.files import decode

Refuse = Callable[[str], Refusal]


def read_assignment(folder: Path) -> Assignment:
    """The solution's file is named after the folder, and so is the assignment."""
    folder = folder.absolute()
    paths = sorted(folder.glob("alternatives/[!.]*.py"))
    alternatives = {path.stem: decode(path.read_bytes()) for path in paths}
    assignment = assignment_from(folder, read_files(folder), alternatives)
    toml = TomlFile(folder / OUTLINE_FILE, assignment.files[OUTLINE_FILE])
    return replace(assignment, outline=scheduled(assignment.outline, toml))


def assignment_from(
    folder: Path, files: Mapping[str, bytes], alternatives: Mapping[str, str] | None = None
) -> Assignment:
    """Nothing is read from `folder`. It gives the assignment its name, and messages their paths."""
    require_module_name(folder.name)
    main, toml = f"{folder.name}.py", TomlFile(folder / OUTLINE_FILE, files[OUTLINE_FILE])
    outline = outline_from(toml)
    workspace = _workspace(folder, files, outline, toml)
    modules = {
        file: Regions(folder / file, workspace.texts[file])
        for file in _with_imports(workspace, main)
    }
    names, reads = [task.name for task in outline.tasks], names_read(workspace)
    watched = {task.name: {*reads[task.name], *task.sets, task.name} for task in outline.tasks}
    solution, states = run_to_places(workspace, main, watched)

    def refuser(task: Task) -> Refuse:
        return partial(toml.slip, ["exercise", str(names.index(task.name)), "name"])

    homes = {task: _home(task, modules, solution, refuser(task)) for task in outline.tasks}
    checks = read_checks(workspace, names, modules)
    mistakes = list(read_mistakes(workspace, homes))
    pictures = dict(_pictures(workspace, names))

    def exercise(task: Task) -> Exercise:
        node = statements_of(modules[homes[task]].source, task.name)[0]
        kind = kind_of(task.name, node)
        form = 0.0 if outline.checks_only else round(task.points * FORM_SHARE, 2)
        argument_points = 0.0 if kind == "variable" or task.changes_arguments else form
        own = [check for check in checks if check.exercise == task.name]
        shared = share(
            task.points - (form + argument_points), own, is_rounded=not outline.checks_only
        )
        for message in _unshared_points(task, shared):
            raise refuser(task)(message)
        return Exercise(
            task=task,
            kind=kind,
            file=homes[task],
            parameters=parameters_of(node, kind),
            checks=shared,
            shape_points=form,
            argument_points=argument_points,
            mistakes=tuple(mistake for mistake in mistakes if mistake.exercise == task.name),
            picture=pictures.get(task.name),
            reads=frozenset(reads[task.name]),
            solution=states.get(task.name, solution),
        )

    own_values = {name: vars(state)[name] for name, state in states.items() if name in vars(state)}
    return Assignment(
        name=folder.name,
        folder=folder,
        outline=outline,
        exercises=tuple(map(exercise, outline.tasks)),
        solution=with_values(solution, own_values) if own_values else solution,
        sources={file: module.source for file, module in modules.items()},
        stubs=stubs_of(modules, homes),
        alternatives=alternatives or {},
        files=files,
        workspace=workspace,
    )


def _workspace(
    folder: Path, files: Mapping[str, bytes], outline: Outline, toml: TomlFile
) -> Workspace:
    """Once all that the outline and the code need is there."""
    for file in (f"{folder.name}.py", PUBLIC_CHECKS, HIDDEN_CHECKS):
        if file not in files:
            advice = "`autograder new` shows what an assignment holds."
            raise Refusal(f"{folder / file} is missing. {advice}")
    for library in outline.libraries:
        if not (library in sys.modules or find_spec(library)):
            message = f"`{library}` isn't installed. Install it, or take it off the list."
            raise toml.slip(["libraries"], message)
    workspace = Workspace(folder, files)
    refuse_clashes(folder, workspace.texts, outline.libraries)
    for file in workspace.texts:
        if file.startswith(f"{PROVIDED}/"):
            workspace.parse(file)  # even if only students import it
    with workspace.entered():
        for index, task in enumerate(outline.tasks):
            for message in unknown_bans(task.forbid):
                raise toml.slip(["exercise", str(index), "forbid"], message)
    return workspace


def _with_imports(workspace: Workspace, main: str) -> list[str]:
    """The main module, and those beside it that it imports, directly or not."""
    files = [main]
    for file in files:
        imported = {f"{module}.py" for _, module in imported_modules(workspace.parse(file))}
        files += sorted(imported.intersection(workspace.texts).difference(files))
    return files


def _home(task: Task, modules: Mapping[str, Regions], solution: ModuleType, refuse: Refuse) -> str:
    """The file that defines an exercise."""
    main, name = next(iter(modules)), task.name
    file = next((file for file in modules if statements_of(modules[file].source, name)), None)
    if task.sets and not (file == main and section_of(modules[main].source, name)):
        raise refuse(f"with `sets`, {main} needs a line `# %% {name}` above the exercise's code.")
    if not file:
        kinds = "method" if "." in name else "function, class or variable"
        raise refuse(f"{main} defines no {kinds} `{name}`.")
    if file != main and not hasattr(solution, root := name.partition(".")[0]):
        raise refuse(f"checks reach `{name}` through {main}, so import `{root}` there.")
    return file


def _unshared_points(task: Task, checks: tuple[Check, ...]) -> Iterator[str]:
    weighted = [check.points for check in checks if check.weight]
    if not checks:
        yield f'`{task.name}` has no check. Mark a test with @check("{task.name}").'
    elif task.points and not weighted:
        yield f"every check of `{task.name}` has weight 0. For practice, set points = 0."
    elif task.points and min(weighted) <= 0:
        yield f"`{task.name}` has too few points to share among its checks."


def _pictures(workspace: Workspace, names: list[str]) -> Iterator[tuple[str, Callable[..., Any]]]:
    if PICTURES not in workspace.texts:
        return
    for function in filter(inspect.isfunction, vars(workspace.run(PICTURES)).values()):
        place = f"{workspace.folder / PICTURES}:{function.__code__.co_firstlineno}"
        for exercise in getattr(function, "picture", ()):
            yield known_exercise(exercise, names, place), function
