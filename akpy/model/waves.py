"""What the wave node of a graph can play."""

from collections.abc import Mapping

from akpy.model.objects import AudioObject, RandomContainer, Sound, children_of


def unfit_for_wave(key: str, objects: Mapping[str, AudioObject]) -> str | None:
    """Return a clause that says why a wave cannot play the object. One that is missing is passed over.

    The mixer starts a wave's voices without the director, and of all containers it knows only one.
    """
    waiting, seen = [key], {key}
    for each in waiting:
        definition, verb = objects.get(each), "is" if each == key else "holds"
        if isinstance(definition, RandomContainer):
            if definition.continuous:
                return f"{verb} a continuous container"
            waiting += (child for child in dict.fromkeys(children_of(definition)) if child not in seen)
            seen.update(children_of(definition))
        elif isinstance(definition, Sound):
            if not definition.file:
                return f"{verb} an external sound"
            if definition.loop_spread:
                return f"{verb} a sound with a range of loops"
        elif definition is not None:
            return f"{verb} an object of another kind"
    return None
