"""What the boundary needs to know of an assignment. A handout holds it too, so it is no secret."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Terms:
    """Of one exercise."""

    name: str
    many_answers: bool = False
    changes_arguments: bool = False


@dataclass(frozen=True)
class Interface:
    libraries: tuple[str, ...]
    terms: dict[str, Terms]
    functions: frozenset[str]
    classes: frozenset[str]
    parameters: dict[str, tuple[str, ...]]
    """As the solution names them, for each function, class and method."""
    checks_only: bool = False
    """Whether answers reach the checks just as they are, and only the checks judge them."""

    def terms_of(self, name: str) -> Terms | None:
        """Those of a step's exercise: `KNN.fit()` belongs to `KNN.fit`, or else to `KNN`."""
        terms = self.terms.get(name) or self.terms.get(f"{name}.__init__")
        while terms is None and name:
            name = name.removesuffix("()") if name.endswith("()") else name.rpartition(".")[0]
            terms = self.terms.get(name)
        return terms
