"""What was seen when a check ran on one case. Verdicts, examples and diagnoses read only this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.boundary.errors import Raised
from autograder.values.comparison import is_close
from autograder.values.display import literal, show
from autograder.values.packer import copy_of
from autograder.values.placeholders import UNKNOWN, Opaque, is_opaque

_TEMPLATES = {
    "call": "{0}({2})",
    "getitem": "{0}[{1}]",
    "contains": "{1} in {0}",
    "items": "list({0})",
    "eq": "{0} == {1}",
    "instancecheck": "isinstance({1}, {0})",
    "subclasscheck": "issubclass({1}, {0})",
    **{name: f"__import__('copy').{name}({{0}})" for name in ("copy", "deepcopy")},
    **{name: f"{name}({{0}})" for name in ("iter", "next", "len", "bool", "str", "repr", "abs")},
}


@dataclass(eq=False, slots=True)
class Observation:
    """One call or read. These are shared between submissions, so never change one."""

    function: str
    """As "sigmoid", "KNN", "KNN.predict" or "best_k"."""
    args: tuple[Any, ...]
    expected: Any
    """The solution's answer, or `UNKNOWN`."""
    actual: Any
    """What came back, in whatever container; or the `Raised` or `Halt` that came instead."""
    changed: tuple[int, ...] = ()
    """The positions, keyword arguments last, of those that were changed though they mustn't be."""
    kwargs: dict[str, Any] = field(default_factory=dict)
    exercise: str = ""
    parameters: tuple[str, ...] = ()
    is_standalone: bool = True
    """Whether it is a function on plain values and callbacks, which another could replace."""
    is_free: bool = False
    """Whether a right answer may differ from the solution's."""
    operation: str = "call"
    subject: str = ""
    """An expression for what was called or read from, if it isn't `function`."""
    variable: str = ""
    """What later calls know the answer as, if it holds an object."""
    in_place: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """For arguments that may change: what the solution left in each, and what the student did."""
    case: Sequence["Observation"] = ()

    @property
    def returned(self) -> bool:
        return not issubclass(type(self.actual), Raised | BaseException)

    @property
    def earlier(self) -> Sequence["Observation"]:
        """The calls of its case before it."""
        return self.case[: self.case.index(self)] if self.case else ()

    @property
    def arguments(self) -> dict[str, Any]:
        unnamed = range(len(self.parameters), len(self.args))
        names = [*self.parameters, *(f"argument {n + 1}" for n in unnamed)]
        return dict(zip(names, self.args, strict=False)) | self.kwargs

    def differs(self, **tolerances: float) -> bool:
        """From the solution's answer, as far as that is known. Objects can't be compared."""
        if self.expected is UNKNOWN:
            return False
        if type(self.expected) is Raised or not self.returned:
            return (type(self.expected) is Raised) == self.returned
        pairs = [(self.expected, self.actual), *self.in_place.values()]
        return not all(
            is_close(_without_objects(ours), _without_objects(theirs), **tolerances)
            for theirs, ours in pairs
        )

    def code(self) -> str:
        """A line of Python that does it again, after those of the `earlier` calls."""
        subject, args = self.subject or self.function, list(map(literal, self.args))
        if self.operation.endswith("attr"):
            place = f"{self.subject}.{self.args[0]}".lstrip(".")
            text = {"getattr": place, "delattr": f"del {place}"}.get(self.operation)
            text = text or f"{place} = {args[1]}"
        else:
            listed = ", ".join([*args, *(f"{k}={literal(v)}" for k, v in self.kwargs.items())])
            template = _TEMPLATES.get(self.operation, f"{{0}}.__{self.operation}__({{2}})")
            text = template.format(subject, args[0] if args else "", listed)
        return f"{self.variable} = {text}" if self.variable else text


def snapshot(value: Any, *, keeps_own: bool = True) -> Any:
    """A value as it is now. Its handles, and unless `keeps_own` all objects, become mere names."""

    def name(thing: Any) -> Any:
        if not is_opaque(thing):
            return thing if keeps_own else Opaque(show(thing).strip("<>"))
        opaque = Opaque(vars(thing)["_description"])
        vars(opaque)["_expression"] = vars(thing)["_expression"]
        return opaque

    return copy_of(value, name)


def _without_objects(value: Any) -> Any:
    return copy_of(value, lambda other: object)


@dataclass(frozen=True)
class Flaw:
    message: str
    observation: Observation | None


@dataclass(frozen=True, eq=False)
class Transcript:
    calls: Sequence[Observation]
    flaw: Flaw | None = None
    """Why the check failed."""
    misshapen: Flaw | None = None
    changed: Flaw | None = None
    error: BaseException | None = None
    """What the check raised. With no `flaw`, it broke on answers that may be right."""
