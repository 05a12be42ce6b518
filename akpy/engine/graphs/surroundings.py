"""What MADDER has found round the listener, where graphs can read it."""

from collections.abc import Mapping
from typing import NamedTuple

from akpy.engine.values import Value
from akpy.mixer.host import MixerHost
from akpy.mixer.ports import WallPort
from akpy.model.ids import get_id

#: Clockwise.
QUADRANTS = "front", "right", "back", "left"


class Wall(NamedTuple):
    """`angle` is in degrees from where the listener faces, positive to the right."""

    distance: float
    angle: float
    material: str


class Surroundings:
    def __init__(self, mixer: MixerHost) -> None:
        self._mixer = mixer
        self.ports = {side: WallPort() for side in ("nearest", *QUADRANTS)}
        self.is_inside = Value()
        self._walls: Mapping[str, Wall] = {}

    def set(self, walls: Mapping[str, Wall], is_inside: bool) -> None:
        """Distances are metres."""
        for side, port in self.ports.items():
            if (wall := walls.get(side)) != self._walls.get(side):
                distance, angle, name = wall or (0.0, 0.0, None)
                material = get_id(name) if name else 0
                self._mixer.patch(port, present=bool(wall), distance=distance, angle=angle, material=material)
        self._walls = walls
        if is_inside != self.is_inside.goal:
            self.is_inside.glide(self._mixer, is_inside, 0, 0, 0)
