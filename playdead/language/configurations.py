"""The settings of a voice configuration, which a named one, a box and a state all take."""

from collections.abc import Callable
from functools import partial

from akpy.extensions import Checker, Names, Phrase
from playdead.data import Clamp, Morph, Span


class VoiceNames:
    """The switch groups and parameters that go with a voice's event."""

    def __init__(self, checker: Checker, event: str | None, *, is_left_out: bool) -> None:
        self._checker, self.event, self._is_left_out = checker, event, is_left_out
        self._has_warned = False

    def require(self, phrase: Phrase) -> None:
        """Report the first thing that needs a voice which was left out."""
        if self._is_left_out:
            self._is_left_out = False
            phrase.error("this character has no voice to direct; give it 'voice = an_event'")

    def value(self, what: str, phrase: Phrase) -> str:
        """Return the emotion, theme or action that `phrase` names."""
        values = self.values(what, phrase)
        return values.find(phrase) if values else phrase.name()

    def values(self, what: str, phrase: Phrase) -> Names | None:
        """Return the values of a group that `phrase` needs, or None if the voice is missing or wrong."""
        self.require(phrase)
        if self.event is None:
            return None
        name = f"{self.event}_{what}"
        group = self._checker.switch_groups.get(name)
        if group is None:
            raise phrase.fault(f"this voice has no {what}s; declare the switch group '{name}'")
        if driver := self._checker.driver_of(group):
            raise phrase.fault(f"'{group}' follows the parameter '{driver}'; remove the 'by' from the group")
        return self._checker.switches(group)

    def expect_intensity(self, phrase: Phrase) -> None:
        """Warn of the first clamp that has no parameter to act on."""
        name = f"{self.event}_intensity"
        if self.event and not self._has_warned and not self._checker.parameters.get(name):
            self._has_warned = True
            cure = f"declare 'parameter {name} {{ range = 0..100 }}', and use it"
            phrase.warning(f"this clamp changes no sound; {cure}")

    def span(self, what: str, phrase: Phrase) -> Span | None:
        """Return the range of the voice's parameter for `what`, without which a setting would do nothing."""
        if self.event is None:
            return None
        name = f"{self.event}_{what}"
        parameter = self._checker.parameters.get(name)
        if parameter is None:
            raise phrase.fault(f"this would change no sound; declare the parameter '{name}', and use it")
        return self._checker.range_of(parameter)


def setting_readers(voice: VoiceNames) -> dict[str, Callable[[Phrase], object]]:
    """Return the readers by the names of the fields of `Configuration`."""
    return {
        "emotion": partial(_read_morph, voice, "emotion"),
        "theme": partial(_read_morph, voice, "theme"),
        "clamp": partial(_read_clamp, voice),
        "volume": partial(_read_volume, voice),
        "action": partial(voice.value, "action"),
        "exhale": Phrase.flag,
        "kill_delay": _read_kill_delay,
        "priority": lambda phrase: phrase.number(low=0, high=100),
    }


def read_intensities(phrase: Phrase) -> Span:
    return phrase.range(low=0, high=100)


def _read_morph(voice: VoiceNames, what: str, phrase: Phrase) -> Morph:
    start, end = _start_and_end(phrase)
    first = voice.value(what, start)
    if end is None:
        return Morph(first)
    last = voice.value(what, end[0])
    if end[1].word != "after":
        raise end.fault(f"expected when it changes, as in '{first} -> {last} after 5 s'")
    return Morph(first, last, end[2:].number("s"))


def _read_clamp(voice: VoiceNames, phrase: Phrase) -> Clamp:
    voice.expect_intensity(phrase)
    start, end = _start_and_end(phrase)
    if end is None:
        return Clamp(*_read_stage(start))
    if len(end.split("over")) == 1:
        raise end.fault(f"expected how long the morph takes, as in '{end or '0..100'} over 5 s'")
    return Clamp(*_read_stage(start), *_read_stage(end))


def _read_stage(phrase: Phrase) -> tuple[Span, float]:
    intensities, *times = phrase.split("over")
    if len(times) > 1:
        raise times[1].fault("expected one time for each range; put '->' before the second range")
    return read_intensities(intensities), times[0].number("s") if times else 0.0


def _start_and_end(phrase: Phrase) -> tuple[Phrase, Phrase | None]:
    start, *ends = phrase.split("->")
    if len(ends) > 1:
        raise ends[1].fault("a setting morphs only once; use a state machine for more steps")
    return start, ends[0] if ends else None


def _read_volume(voice: VoiceNames, phrase: Phrase) -> float:
    return phrase.number("dB", *voice.span("volume", phrase) or ())


def _read_kill_delay(phrase: Phrase) -> float | None:
    return None if phrase.word == "forever" and len(phrase) == 1 else phrase.number("s")
