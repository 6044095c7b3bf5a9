"""Short pieces that any code may lack.

In a piece, `_` stands for the expression that it goes around, and `_a` or `_b` for variables.
"""

import ast
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from autograder.diagnosis.repair.survey import Site, Survey
from autograder.diagnosis.trees import but, with_children

_HOLES = ("_", "_a", "_b")
_KINDS = {
    "number": "int float",
    "array": "vector matrix Tensor",
    "items": "list tuple str",
    "sized": "list tuple str dict set vector matrix",
}


class Piece:
    def __init__(self, text: str, around: str = "", *variables: str) -> None:
        """Each hole has the names of its kinds of value, or none if any will do."""
        self.text, self.node = text, fill(text)
        self.around, *self.variables = (
            frozenset(kind for name in each.split() for kind in _KINDS.get(name, name).split())
            for each in (around, *variables)
        )

    def filled(self, site: Site, survey: Survey) -> Iterator[Any]:
        """In every way that the site's variables allow."""
        for chosen in product(*(survey.variables(site, kinds) for kinds in self.variables)):
            if len(set(chosen)) == len(chosen):
                yield fill(self.text, site.node, *chosen)


def fill(text: str, *parts: Any) -> Any:
    """The expression or statement with these in place of `_`, `_a` and `_b`."""
    node, holes = _template(text)
    changes = {hole: parts[number] for hole, number in holes if number < len(parts)}
    for hole in (each for each in changes if isinstance(each.ctx, ast.Store)):
        changes[hole] = but(changes[hole], ctx=hole.ctx)
    return _filled(node, changes)


def _filled(node: ast.AST, changes: dict[Any, Any]) -> Any:
    """The parts are shared, and not copied, since thousands of edits are made."""
    return changes.get(node) or with_children(node, lambda child: _filled(child, changes))


@lru_cache(maxsize=2000)
def _template(text: str) -> tuple[ast.AST, list[tuple[ast.Name, int]]]:
    node: Any = ast.parse(text).body[0]
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in _HOLES)
    holes = [(each, _HOLES.index(each.id)) for each in names]
    return node.value if type(node) is ast.Expr else node, holes


WRAPPERS = [
    *(Piece(f"_[{part}]", "items array") for part in (0, 1, -1, "1:", ":-1", "::-1")),
    *(Piece(text, "number array") for text in ("_ * 2", "_ / 2", "_ ** 2", "-_", "abs(_)")),
    *(Piece(f"_ {sign} len(_a)", "float array", "sized") for sign in "*/"),
    *(Piece(f"_ {sign} _a", "float array", "number") for sign in "*/"),
    *(Piece(text, "array") for text in ("np.sum(_)", "np.mean(_)", "np.ravel(_)", "_.copy()")),
    *(Piece(text, "number tuple str") for text in ("[_]", "(_,)")),
    Piece("_.T", "matrix"),
    Piece("_[:_a]", "items array", "int"),
    Piece("_a[_]", "int", "items array"),
    Piece("reversed(_)", "range"),
    Piece("range(_)", "int"),
    Piece("range(len(_))", "items array"),
    Piece("len(_)", "sized"),
    Piece("sorted(_)", "list tuple set"),
    Piece("list(_)", "list tuple set dict OrderedDict range map filter zip dict_keys"),
    Piece("tuple(_)", "list"),
    Piece("int(_)", "float"),
    Piece("np.array(_, dtype=float)", "list vector float"),
    Piece("_()", "function"),
]

STATEMENTS = [
    *map(Piece, ("return True", "return False", "break", "continue")),
    *(Piece(text, "", "int") for text in ("_a += 1", "_a -= 1", "_a = 0")),
    *(Piece(text, "", "list") for text in ("_a = []", "_a.reverse()", "_a.sort()")),
    *(Piece(text, "", "list", "") for text in ("_a.append(_b)", "_a.remove(_b)")),
    Piece("_a = _b", "", "", ""),
    Piece("return _a", "", ""),
    Piece("return len(_a)", "", "sized"),
]
