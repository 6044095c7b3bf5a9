"""A submission, read: the program to run, and the way back from its lines to the student's."""

import ast
import marshal
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count

from autograder.loading.listing import Unreadable, read_listing
from autograder.loading.names import is_stub
from autograder.loading.parser import Broken, Parsed
from autograder.loading.selection import Selection
from autograder.loading.source import Definition, Finder, Source, choose_main, importable
from autograder.sandbox.program import Module, Program, Statement

MOST_FILES = 200


@dataclass(frozen=True)
class Work:
    sources: tuple[Source, ...]
    """Every file that could be read, the graded one first."""
    loaded: tuple[Source, ...]
    """The graded file, and the modules that it imports."""
    written: Mapping[str, Definition]
    program: Program
    selection: Selection
    unused: tuple[tuple[Source, Parsed], ...]
    """Script code that no graded function needs."""
    doubts: tuple[str, ...]
    """Reasons for a person to look at the submission."""

    def attempts(self, exercise: str) -> bool:
        """Whether there may be a function to call. A star import could hold anything."""
        selection = self.selection
        if exercise in self.written:
            return True
        return selection.has_star_import and not (
            selection.has_stub(exercise) or self.broken_definition(exercise)
        )

    def broken_definition(self, exercise: str) -> Broken | None:
        broken = reversed(self.sources[0].broken)
        return next((each for each in broken if exercise in each.defines), None)


def read_work(files: Mapping[str, bytes], assignment: str, exercises: Collection[str]) -> Work:
    """Raises `Unreadable`, with whole sentences, if there is no code at all."""
    if len(files) > MOST_FILES:
        raise Unreadable(f"There are more than {MOST_FILES} modules and notebooks.")
    sources, problems = [], []
    for file in sorted(files):
        try:
            sources.append(Source.parse(read_listing(file, files[file])))
        except Unreadable as problem:
            problems.append(f"`{file}` {problem}.")
    if not sources:
        raise Unreadable(" ".join(problems) or "There is no `.py` file or notebook.")

    main, rivals = choose_main(sources, assignment, exercises)
    modules = importable(sources, beside=main)
    written = Finder(modules, exercises).definitions(main)
    damaged = [f"`{s.listing.file}` {s.listing.damage}." for s in sources if s.listing.damage]
    # A file that can't be read may hold the work that the graded one lacks.
    doubts = problems + damaged if len(written) < len(exercises) or main.listing.damage else []
    doubts += [
        f"`{rival.listing.file}` holds other answers than the graded file." for rival in rivals
    ]
    if not any(_mentions(source, exercises) for source in sources):
        doubts.append("None of this assignment's functions is there. Is it the wrong file?")

    named = _with_imports(main, modules)
    loaded = tuple(dict.fromkeys(named.values()))
    selection = Selection([source.statements for source in loaded], exercises)
    unused = [
        (source, each)
        for source in loaded
        for each in source.statements
        if each not in selection.needed and _is_script_code(each.node)
    ]
    return Work(
        sources=(main, *(source for source in sources if source is not main)),
        loaded=loaded,
        written=written,
        program=_program(named, selection),
        selection=selection,
        unused=tuple(unused),
        doubts=tuple(doubts),
    )


def _mentions(source: Source, exercises: Collection[str]) -> bool:
    return any(name in cell.text for cell in source.listing.code for name in exercises)


def _is_script_code(node: ast.stmt) -> bool:
    is_text = isinstance(getattr(node, "value", None), ast.Constant)
    quiet = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    return not (is_text or is_stub(node) or isinstance(node, quiet))


def _with_imports(main: Source, modules: Mapping[str, Source]) -> dict[str, Source]:
    """The main file and the modules that it may import, by module name."""
    others, named = dict(modules), {"_submission": main}
    texts = [main.listing.text]
    while texts:
        text = texts.pop()
        for name in [name for name in others if name.rpartition(".")[2] in text]:
            named[name] = others.pop(name)
            texts.append(named[name].listing.text)
    return named


def _program(named: Mapping[str, Source], selection: Selection) -> Program:
    numbers = count(1)

    def statement(each: Parsed) -> Statement:
        binds = tuple(sorted(selection.binds[each] - {"*"}))
        return Statement(next(numbers), each.first_line, marshal.dumps(each.code), binds)

    modules = [
        Module(
            name,
            source.listing.file,
            tuple(statement(each) for each in source.statements if each in selection.needed),
        )
        for name, source in named.items()
    ]
    return Program(tuple(modules), selection.exercises, selection.functions)
