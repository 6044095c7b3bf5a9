"""What a hidden check gets as `solution`: the reference, which needn't work out anything twice."""

from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from autograder.boundary.interface import Interface
from autograder.values.codecs import Codec
from autograder.values.packer import NoCodec, Packed, Packer, TooLarge, copy_of, key_of
from autograder.values.placeholders import Opaque


class _ExactPacker(Packer):
    """For values that a copy can replace unnoticed."""

    def split(self, codec: Codec, value: Any) -> list[Any]:
        if type(value) not in codec.kinds or codec.is_consumed(value):
            raise NoCodec(value)
        return super().split(codec, value)


class Solution:
    def __init__(self, module: ModuleType, interface: Interface, *, is_seeded: bool) -> None:
        terms = (interface.terms[name] for name in interface.functions)
        self.__pure = {t.name: t for t in terms if not (t.changes_arguments or is_seeded)}
        self.__module = module
        self.__answers: dict[bytes, Packed] = {}
        self.__packer = _ExactPacker()
        self._is_learning = True
        """Only in the rehearsal, so that students can't make it grow."""

    def __getattr__(self, name: str) -> Any:
        if name in self.__pure:
            return partial(self.__call, name)
        value = getattr(self.__module, name)
        return value if callable(value) else copy_of(value)

    def __call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        function, packer = getattr(self.__module, name), self.__packer
        try:
            keywords = kwargs and packer.pack(kwargs)
            key = key_of([name, [packer.pack(each) for each in args], keywords])
        except (NoCodec, TooLarge):
            return function(*args, **kwargs)
        # A free answer may be drawn at random. The rehearsal shows whether a check can tell.
        terms = self.__pure.get(name)
        if key in self.__answers and terms and not (self._is_learning and terms.many_answers):
            return packer.unpack(self.__answers[key])
        answer = function(*map(copy_of, args), **(kwargs and copy_of(kwargs)))
        if self._is_learning:
            with suppress(NoCodec, TooLarge):
                packed = packer.pack(answer)
                if key_of(self.__answers.setdefault(key, packed)) != key_of(packed):
                    self.__pure.pop(name, None)
        return answer


def solve(solution: Solution, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Its answer as it would look from across the boundary."""
    answer = getattr(solution, name)(*copy_of(args), **copy_of(kwargs))
    return copy_of(answer, lambda other: Opaque(f"an object of type {type(other).__name__}"))
