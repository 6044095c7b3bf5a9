"""Where the solution's values take the place of a wrong variable's, in a student's analysis."""

from autograder.loading.brief import Target
from autograder.loading.makers import Place
from autograder.loading.selection import Selection


def substitutions(target: Target, own: Selection, solved: Selection) -> dict[str, Place]:
    """By name: the exercise's own, and whatever else its question changes on the way."""
    place = own.places[target.name]
    steps = (e for e in own.steps_of(target) if e.file == place.file and not place.is_above(e))
    made = Place(place.file, max((each.first_line for each in steps), default=0))
    changed = _changed_in(target, own) | _changed_in(target, solved)
    return dict.fromkeys(changed, place) | dict.fromkeys(target.names, made)


def _changed_in(target: Target, selection: Selection) -> frozenset[str]:
    if not target.works_on:
        return frozenset()
    place = selection.places[target.name]
    above = (each.line for each in selection.places.values() if each.file == place.file)
    start = max((line for line in above if line < place.line), default=0)
    return target.works_on.intersection(
        name
        for each, names in selection.for_values.touched.items()
        if each.file == place.file and start < each.first_line <= place.line
        for name in names
    )
