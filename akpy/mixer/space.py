"""The records of 3D sound. Lengths are metres, with x to the right, y up and z ahead."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from akpy.mixer.layout import Ptr, Record, array, embedded, record
from akpy.mixer.levels import Curve

GAME_SENDS = 4
SPEED_OF_SOUND = 343.0


class Slot(IntEnum):
    """The numbers of an emitter. The vectors take three slots each, and directions have length 1."""

    POSITION = 0
    FRONT = 3
    TOP = 6  # only the listener has this and the next
    RIGHT = 9
    OBSTRUCTION = 12
    OCCLUSION = 13
    DRY = 14
    SCALE = 15  # of the distances in attenuations
    SEND = 16  # the gains of the game's sends


SLOTS = Slot.SEND + GAME_SENDS


class Measure(IntEnum):
    """What a cell can follow of an emitter."""

    DISTANCE = 0
    AZIMUTH = 1
    ELEVATION = 2
    EMITTER_CONE = 3
    LISTENER_CONE = 4
    OBSTRUCTION = 5
    OCCLUSION = 6


@record
class Reference(Record):
    """An entry in an array of pointers."""

    to: Any


@record
class Emitter(Record):
    revision: int  # rises with every change
    values: Ptr[float] = array(SLOTS)
    send_buses: Ptr[Reference] = array(GAME_SENDS)

    # The velocity is `travel` over `elapsed`: sums in which older moves count for less. The second
    # of each pair is such a sum of the first.
    has_moved: bool
    moved_at: int
    first_elapsed: float
    elapsed: float
    first_travel: Ptr[float] = array(3)
    travel: Ptr[float] = array(3)


@record
class Moves(Record):
    """New places for many emitters: three numbers for each, and maybe three for its front."""

    emitters: Ptr[Reference]
    count: int
    positions: Ptr[float]
    fronts: Ptr[float]


@record
class Muffling(Record):
    """Curves for gain, and for filters in octaves. Those without knots change nothing."""

    gain: Curve = embedded()
    lowpass: Curve = embedded()
    highpass: Curve = embedded()


@record
class Attenuation(Record):
    distance: Muffling = embedded()
    send: Curve = embedded()
    spread: Curve = embedded()
    cone: Muffling = embedded()  # over the degrees off the emitter's front
    has_cone: bool
    max_distance: float
    doppler: float
