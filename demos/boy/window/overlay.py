"""The overlay of the trigger boxes, the wetness and the phases of breath and step."""

import cmath
import math

import pygame

import playdead

from ...window.camera import WIDTH, Camera
from ...window.overlay import AMBER, FAINT, INK, PANEL, TOP, TRACK, WATER, Overlay
from ..level import zone_at


class BoyOverlay(Overlay):
    def _draw(self, camera: Camera, gait: str) -> None:
        character, is_open = self._story.character, self.is_shown and not self._story.is_loading
        if is_open:
            self._draw_boxes(character.director, camera)
        self._draw_panel(gait, is_open, "the wind blows on")
        if is_open:
            self._draw_intensity(character.voice, 450)
            self._text(f"WETNESS  {character.wetness.value:.0%}", (450, TOP + 56), FAINT)
            self._bar(450, TOP + 80, character.wetness.value, WATER)
            self._draw_phases(character.voice)

    def _draw_boxes(self, director: playdead.VoiceDirector, camera: Camera) -> None:
        """Each box has a height of its own, so that those which overlap can be told apart."""
        for index, (name, (span, _, _)) in enumerate(director.boxes.items()):
            if span is None:
                continue
            floor = zone_at(span[0]).height
            left, top = camera.pixel(complex(span[0], floor + 2.4 + 0.28 * (index % 3)))
            right, bottom = camera.pixel(complex(span[1], floor))
            if right > 0 and left < WIDTH:
                colour = AMBER if ("box", name) in director.active else INK
                corners = (left, bottom), (left, top), (right, top), (right, bottom)
                pygame.draw.lines(self._screen, colour, False, corners)
                label = self._small.render(f"  {name}  ", True, colour, PANEL)
                self._screen.blit(label, (max(left, min(right - label.width, 12)), top - label.height))

    def _draw_phases(self, voice: playdead.VoiceSequencer) -> None:
        """A dial with 0 at the top. Once the breath has locked, its two hands turn as one."""
        centre, is_rhythmic = complex(830, TOP + 46), voice.mode == "rhythmic"
        pygame.draw.aacircle(self._screen, TRACK, (centre.real, centre.imag), 46, 2)
        hands = [(voice.run_phase, 45, AMBER)] * is_rhythmic + [(voice.breath_phase, 30, INK)]
        for phase, length, colour in hands:
            tip = centre + cmath.rect(length, math.tau * (phase - 0.25))
            pygame.draw.aaline(self._screen, colour, (centre.real, centre.imag), (tip.real, tip.imag))
            pygame.draw.aacircle(self._screen, colour, (tip.real, tip.imag), 5)
        self._text("PHASES", (900, TOP), FAINT)
        self._text(f"breath  {voice.breath_phase:.2f}", (900, TOP + 26), INK)
        if is_rhythmic:
            locked = ", locked" if abs(voice.phase_error) < 0.03 else ""
            self._text(f"run cycle  {voice.run_phase:.2f}", (900, TOP + 50), AMBER)
            self._text(f"error  {voice.phase_error:+.2f}{locked}", (900, TOP + 74), INK)
        else:
            self._text("run cycle: none", (900, TOP + 50), FAINT)
