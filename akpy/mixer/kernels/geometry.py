"""Where emitters are, as the listener sees them, and how fast they move."""

import math

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.layout import Ptr
from akpy.mixer.space import SPEED_OF_SOUND, Emitter, Measure, Moves, Slot
from akpy.mixer.state import Mixer

FRONT, TOP, RIGHT, OBSTRUCTION, OCCLUSION, DRY, SCALE, SEND = (int(slot) for slot in list(Slot)[1:])

#: Game frames fall unevenly on blocks, so a velocity is averaged twice, each time over about this long.
_VELOCITY_SECONDS = 0.075

#: An emitter that has not been moved for this long stands still, and one faster than this has jumped.
_STILL_SECONDS = 0.25
_JUMP_SPEED = SPEED_OF_SOUND / 2
_SHORTEST_GAME_FRAME = 1 / 60


@kernel
def move_emitter(mixer: Mixer, emitter: Emitter, position: Ptr[float], front: Ptr[float]) -> None:
    values = emitter.values
    seconds = (mixer.now - emitter.moved_at) / mixer.sample_rate
    squared = 0.0
    for axis in range(3):
        squared += (position[axis] - values[axis]) ** 2
    is_jump = squared > (_JUMP_SPEED * max(seconds, _SHORTEST_GAME_FRAME)) ** 2
    is_smooth = emitter.has_moved and seconds <= _STILL_SECONDS and not is_jump
    kept = 1.0 / (1.0 + seconds / _VELOCITY_SECONDS)
    emitter.first_elapsed = emitter.first_elapsed * kept + seconds if is_smooth else 0.0
    emitter.elapsed = emitter.elapsed * kept + emitter.first_elapsed if is_smooth else 0.0
    for axis in range(3):
        travel = emitter.first_travel[axis] * kept + position[axis] - values[axis]
        emitter.first_travel[axis] = travel if is_smooth and abs(travel) > 1e-9 else 0.0
        travel += emitter.travel[axis] * kept
        emitter.travel[axis] = travel if is_smooth and abs(travel) > 1e-9 else 0.0
        values[axis] = position[axis]
        if front:
            values[FRONT + axis] = front[axis]
    emitter.has_moved = True
    emitter.moved_at = mixer.now
    emitter.revision += 1


@kernel
def move_emitters(mixer: Mixer, moves: Moves) -> None:
    for index in range(moves.count):
        front = moves.fronts + 3 * index if moves.fronts else moves.fronts
        move_emitter(mixer, moves.emitters[index].to, moves.positions + 3 * index, front)


@kernel
def offset_along(listener: Emitter, emitter: Emitter, direction: Ptr[float]) -> float:
    """Return how far the emitter lies from the listener along `direction`."""
    total = 0.0
    for axis in range(3):
        total += (emitter.values[axis] - listener.values[axis]) * direction[axis]
    return total


@kernel
def distance_of(listener: Emitter, emitter: Emitter) -> float:
    squared = 0.0
    for axis in range(3):
        squared += (emitter.values[axis] - listener.values[axis]) ** 2
    return math.sqrt(squared)


@kernel
def range_scale(listener: Emitter, emitter: Emitter) -> float:
    """Return how many metres make one of an attenuation's."""
    return listener.values[SCALE] * emitter.values[SCALE]


@kernel
def degrees_off(along: float, distance: float) -> float:
    """Return the angle between a line of length `distance` and a direction, given its part along that."""
    return math.degrees(math.acos(max(-1.0, min(along / distance, 1.0)))) if distance > 0.0 else 0.0


@kernel
def is_moving(mixer: Mixer, emitter: Emitter) -> bool:
    return emitter.elapsed > 0.0 and mixer.now - emitter.moved_at <= _STILL_SECONDS * mixer.sample_rate


@kernel
def doppler_ratio(mixer: Mixer, emitter: Emitter, distance: float, factor: float) -> float:
    ratio = 1.0
    for index in range(2):
        mover = emitter if index else mixer.listener
        if distance > 0.0 and is_moving(mixer, mover):
            speed = factor * offset_along(mixer.listener, emitter, mover.travel) / (distance * mover.elapsed)
            part = 1.0 + max(-0.5, min(speed / SPEED_OF_SOUND, 0.5))
            ratio = ratio / part if index else part
    return ratio


@kernel
def measure(listener: Emitter, emitter: Emitter, what: int) -> float:
    if what == Measure.OBSTRUCTION:
        return emitter.values[OBSTRUCTION]
    if what == Measure.OCCLUSION:
        return emitter.values[OCCLUSION]
    distance = distance_of(listener, emitter)
    if what == Measure.DISTANCE or distance == 0.0:
        return distance
    if what == Measure.EMITTER_CONE:
        return degrees_off(-offset_along(listener, emitter, emitter.values + FRONT), distance)
    if what == Measure.ELEVATION:
        return 90.0 - degrees_off(offset_along(listener, emitter, listener.values + TOP), distance)
    ahead = offset_along(listener, emitter, listener.values + FRONT)
    if what == Measure.LISTENER_CONE:
        return degrees_off(ahead, distance)
    right = offset_along(listener, emitter, listener.values + RIGHT)
    angle = degrees_off(ahead, math.sqrt(ahead * ahead + right * right))
    return -angle if right < 0.0 else angle
