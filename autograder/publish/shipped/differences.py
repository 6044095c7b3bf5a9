"""Where the grader is stricter than your machine: in its rules, its libraries and its versions."""

import ast
import linecache
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from warnings import WarningMessage

from autograder.loading.bans import SYNTAX, in_words, is_same, recursive
from autograder.publish.shipped.handout import Facts
from autograder.publish.shipped.work import Use, Work


def other_releases(facts: Facts) -> dict[str, tuple[str, str]]:
    """The grader's release and yours, for Python and each imported library where they differ."""
    pairs = {}
    for name, theirs in facts.versions["releases"].items():
        ours = getattr(sys.modules.get(name), "__version__", theirs)
        pairs[name] = theirs, ".".join((sys.version if name == "Python" else ours).split(".")[:2])
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


class Differences:
    """Those that bear on one exercise's code."""

    def __init__(self, work: Work, facts: Facts, exercise: str) -> None:
        self._work, self._facts = work, facts
        self._releases = facts.versions["releases"]
        self._forbids = facts.exercises[exercise]["forbids"]
        self._code = work.code_of(facts.exercises[exercise]["names"], facts.exercises)
        self._uses = [use for node in self._code for use in work.uses_in(node)]

    def refusals(self) -> Iterator[str]:
        """What is sure to cost marks, although it works here."""
        functions = [node for node in self._code if isinstance(node, ast.FunctionDef)]
        loops = [Use("recursion", each.lineno, True) for each in [recursive(functions)] if each]
        yield from filter(None, map(self._forbidden, [*self._uses, *loops]))
        yield from filter(None, (self._unlisted(use) for use in self._uses if use.is_certain))

    def warnings(self, deprecations: Iterable[WarningMessage]) -> Iterator[str]:
        """What may."""
        yield from filter(None, (self._unlisted(use) for use in self._uses if not use.is_certain))
        yield from filter(None, map(self._absent, self._uses))
        yield from filter(None, map(self._too_new, self._code))
        yield from filter(None, map(self._deprecated, deprecations))

    def _forbidden(self, use: Use) -> str:
        entry = next((each for each in self._forbids if is_same(use.name, each)), "")
        words = f"This exercise must be done without {in_words(entry)}."
        return entry and f"{words}\n{self._work.quote(use.line)}"

    def _unlisted(self, use: Use) -> str:
        library, facts = use.name.partition(".")[0], self._facts
        if library in (
            "",  # of a method
            *SYNTAX,
            *sys.stdlib_module_names,
            *facts.libraries,
            *facts.provided,
            *self._work.own_modules,
        ):
            return ""
        listed = "".join(f", `{name}`" for name in self._releases if name != "Python")
        return (
            f"`{library}` isn't allowed here, and the grader doesn't have it. Graded code may use "
            f"the standard library{listed} and your own files.\n{self._work.quote(use.line)}"
        )

    def _absent(self, use: Use) -> str:
        module, _, name = use.name.rpartition(".")
        theirs, here = self._facts.versions["names"].get(module), sys.modules.get(module)
        if not (theirs and here) or name in theirs.split() or name.startswith("_"):
            return ""
        if isinstance(vars(here).get(name, here), ModuleType):  # a submodule, or absent here too
            return ""
        library = module.partition(".")[0]
        library = library if library in self._releases else "Python"
        return (
            f"The grader has {library} {self._releases[library]}, in which there is no "
            f"`{use.name}`. Write this another way.\n{self._work.quote(use.line)}"
        )

    def _too_new(self, node: ast.stmt) -> str:
        python = self._releases["Python"]
        major, minor = _numbers(python)
        try:
            ast.parse(ast.unparse(node), feature_version=(major, minor))
        except SyntaxError as error:
            return f"The grader has Python {python}. {error.msg}.\n{self._work.quote(node.lineno)}"
        return ""

    def _deprecated(self, warning: WarningMessage) -> str:
        line = linecache.getline(warning.filename, warning.lineno).strip()
        newer = [
            f"{name} {theirs}"
            for name, (theirs, ours) in other_releases(self._facts).items()
            if _numbers(theirs) > _numbers(ours)
        ]
        if not (newer and line and line in self._work.text):
            return ""
        releases = " and ".join(newer)
        return f"The grader has {releases}, which may refuse this. {warning.message}\n    {line}"


def _numbers(release: str) -> list[int]:
    return [int(part) for part in release.split(".") if part.isdigit()]
