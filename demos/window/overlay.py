"""What the audio systems are doing, drawn over the picture, and the keys."""

from abc import ABC, abstractmethod

import pygame

import playdead

from ..journal import EMOTIONS
from ..story import Story
from .camera import HEIGHT, WIDTH, Camera

INK, FAINT, TRACK, AMBER, WATER = "#dde2e8", "#8b949f", "#343a42", "#f0c36a", "#4fc3dd"
PANEL = "#0c0e10"
TOP = HEIGHT - 150
BAR = 250

_KEYS = (("Left Right", "move"), ("Space", "jump"), ("Down", "crouch"), ("Tab", "overlay"), ("Esc", "quit"))
_GAITS = ("sneak", "walk", "jog", "run", "sprint")


class Overlay(ABC):
    """It has the keys and the voice, and a demo adds its own meters."""

    def __init__(self, story: Story) -> None:
        self.is_shown = True
        self._story = story
        self._small, self._large = pygame.Font(size=20), pygame.Font(size=32)
        self._shade = pygame.Surface((WIDTH, HEIGHT - TOP + 16))
        self._shade.fill(PANEL)
        self._shade.set_alpha(205)

    def draw(self, screen: pygame.Surface, camera: Camera, gait: str) -> None:
        self._screen = screen
        self._draw(camera, gait)

    @abstractmethod
    def _draw(self, camera: Camera, gait: str) -> None: ...

    def _draw_panel(self, gait: str, is_open: bool, while_loading: str) -> None:
        self._screen.blit(self._shade, (0, TOP - 16 if is_open else HEIGHT - 42))
        self._draw_keys(gait)
        if self._story.is_loading:
            self._text(f"Loading. Updates are paused, and {while_loading}.", (WIDTH // 2 - 170, 280), FAINT)
        if is_open:
            self._draw_voice(self._story.character)

    def _draw_keys(self, gait: str) -> None:
        x, y = 40, HEIGHT - 28
        for key, meaning in (*_KEYS[:3], *zip("12345", _GAITS, strict=True), *_KEYS[3:]):
            colour = AMBER if meaning == gait else FAINT
            cap = self._text(key, (x + 6, y), INK).inflate(12, 8)
            pygame.draw.rect(self._screen, colour, cap, 1, border_radius=4)
            x = self._text(meaning, (cap.right + 7, y), colour).right + 28

    def _draw_voice(self, character: playdead.Character) -> None:
        voice, breath = character.voice, character.voice.breath
        self._text("VOICE", (40, TOP), FAINT)
        if breath and character.is_alive:
            colour = EMOTIONS.get(breath.emotion, INK)
            self._screen.blit(
                self._large.render(f"{breath.emotion} {breath.direction}", True, colour), (40, TOP + 22)
            )
            self._text(f"{voice.mode}, action {breath.action}", (40, TOP + 54), INK)
        self._text(
            ", ".join(direction.name for direction in character.director.active), (40, TOP + 78), AMBER
        )

    def _draw_intensity(self, voice: playdead.VoiceSequencer, x: int) -> None:
        intensity, (lowest, highest) = voice.intensity, voice.intensity_clamp
        self._text(f"INTENSITY  {intensity:.0f}", (x, TOP), FAINT)
        self._text(f"clamp {lowest:.0f} to {highest:.0f}", (x + BAR - 108, TOP), AMBER)
        self._bar(x, TOP + 26, intensity / 100, INK)
        clamp = x + BAR * lowest / 100 - 3, TOP + 21, BAR * (highest - lowest) / 100 + 6, 18
        pygame.draw.rect(self._screen, AMBER, clamp, 1, border_radius=3)

    def _bar(self, x: int, y: int, share: float, colour: str) -> None:
        self._screen.fill(TRACK, (x, y, BAR, 8))
        self._screen.fill(colour, (x, y, round(BAR * share), 8))

    def _text(self, text: str, place: tuple[int, int], colour: str) -> pygame.Rect:
        return self._screen.blit(self._small.render(text, True, colour), place)
