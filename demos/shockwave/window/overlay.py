"""The overlay of the score: the segment that is heard, with its beats, its cues and the playhead."""

import pygame

import akpy

from ...window.camera import Camera
from ...window.overlay import AMBER, FAINT, INK, TOP, TRACK, Overlay
from ..game import Game

_LEFT, _WIDTH, _LINE = 720, 390, TOP + 58


class ScoreOverlay(Overlay):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._game = game

    def _draw(self, camera: Camera, gait: str) -> None:
        game = self._game
        self._draw_panel(gait, self.is_shown, "the music keeps its time")
        if not self.is_shown:
            return
        if game.character.is_alive:
            self._draw_intensity(game.character.voice, 390)
            place = "safe" if game.is_safe else "in the open" if game.is_exposed else "in cover"
            self._text(place, (390, TOP + 54), AMBER if game.is_exposed else INK)
        if segment := game.music.playing.segment():
            self._draw_segment(segment)

    def _draw_segment(self, segment: akpy.SegmentInfo) -> None:
        def column(seconds: float) -> int:
            return _LEFT + round(_WIDTH * min(max(seconds / segment.duration, 0.0), 1.0))

        self._text(f"MUSIC  {segment.name}", (_LEFT, TOP), FAINT)
        self._text(f"{segment.position:.2f} s", (_LEFT + _WIDTH - 40, TOP), INK)
        self._screen.fill(TRACK, (_LEFT, _LINE - 4, _WIDTH, 8))
        self._screen.fill(FAINT, (_LEFT, _LINE - 4, column(segment.position) - _LEFT, 8))
        beats_to_a_bar = round(segment.bar_duration / segment.beat_duration)
        for beat in range(round(segment.duration / segment.beat_duration) + 1):
            length = 7 if beat % beats_to_a_bar else 16
            self._screen.fill(FAINT, (column(beat * segment.beat_duration), _LINE + 8, 1, length))
        for cue in segment.cues:
            x = column(cue.position)
            self._screen.fill(AMBER, (x, _LINE - 28, 1, 24))
            self._text(cue.name, (x + 6, _LINE - 28), AMBER)
        pygame.draw.aacircle(self._screen, INK, (column(segment.position), _LINE), 7)
