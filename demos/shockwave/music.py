"""The score, as the game hears it. Nothing else in the game knows when a blast is due."""

from collections.abc import Callable

import akpy

from ..journal import Journal

BLAST = akpy.get_id("blast")


class Music:
    def __init__(
        self,
        engine: akpy.Engine,
        journal: Journal,
        *,
        on_blast: Callable[[int], None],
        on_section: Callable[[str], None],
    ) -> None:
        self._engine, self._journal = engine, journal
        self._on_blast, self._on_section = on_blast, on_section
        #: The name of the segment that was entered last.
        self.section = ""
        self.playing = engine.post_event(
            "play_score", on_cue=self._cue, on_bar=self._bar, on_entry=self._entry
        )

    def seconds_from_blast(self) -> float | None:
        """Return the time since the blast of the segment that is heard, if that has one."""
        if segment := self.playing.segment():
            return next((segment.position - cue.position for cue in segment.cues if cue.id == BLAST), None)
        return None

    def sting(self, trigger: str) -> None:
        self._engine.post_trigger(trigger)
        self._journal.note("trigger", trigger, name=trigger)

    def _cue(self, cue: akpy.CueInfo) -> None:
        self._journal.trace.add("cue", cue.frame, name=cue.name, segment=cue.segment, position=cue.position)
        if cue.id == BLAST:
            self._on_blast(cue.frame)

    def _bar(self, bar: akpy.BeatInfo) -> None:
        self._journal.trace.add("bar", bar.frame, segment=bar.segment, bar=bar.bar)

    def _entry(self, entry: akpy.BeatInfo) -> None:
        if entry.segment != self.section:
            self.section = entry.segment
            self._journal.note("section", entry.segment, entry.frame, name=entry.segment)
            self._on_section(entry.segment)
