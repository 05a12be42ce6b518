"""A body's pose at each phase of each animation. Points are metres from the ground below it, facing right."""

import cmath
import math
from typing import NamedTuple

import playdead

LEG, SPINE, ARM = 0.64, 0.39, 0.44


class Pose(NamedTuple):
    """`spine` points from the hip to the neck, and the hands are counted from the neck."""

    hip: complex
    spine: complex
    right_foot: complex
    left_foot: complex
    right_hand: complex
    left_hand: complex

    def towards(self, other: "Pose", share: float) -> "Pose":
        return Pose(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))


class _Gait(NamedTuple):
    #: The ground covered in two steps, and the share of that time for which a foot is down.
    stride: float
    stance: float
    lift: float
    hip: float
    lean: float
    #: Where the hands hang, and how far they swing.
    hands: complex
    swing: float


_GAITS = {
    "sneak": _Gait(0.96, 0.62, 0.10, 0.46, 0.75, 0.10 - 0.30j, 0.05),
    "walk": _Gait(1.40, 0.50, 0.09, 0.60, 0.08, 0.02 - 0.44j, 0.15),
    "jog": _Gait(2.05, 0.33, 0.20, 0.58, 0.18, 0.06 - 0.29j, 0.16),
    "run": _Gait(2.67, 0.27, 0.30, 0.57, 0.28, 0.04 - 0.27j, 0.23),
    "sprint": _Gait(3.00, 0.24, 0.35, 0.56, 0.38, 0.02 - 0.25j, 0.28),
    "wade": _Gait(1.20, 0.55, 0.20, 0.59, 0.16, 0.08 - 0.22j, 0.14),
    "push": _Gait(0.84, 0.65, 0.08, 0.52, 0.62, 0.22 - 0.06j, 0.0),
}


def _leaning(angle: float) -> complex:
    return cmath.rect(1, math.pi / 2 - angle)


_STANDING = Pose(0.625j, _leaning(0.04), 0.08, -0.08, 0.05 - 0.44j, -0.02 - 0.44j)
_CROUCHED = Pose(-0.12 + 0.22j, _leaning(0.85), 0.10, -0.06, 0.12 - 0.36j, 0.2 - 0.2j)
_LEAPING = Pose(0.64j, _leaning(0.2), 0.3 + 0.25j, -0.36 + 0.2j, -0.25 - 0.2j, 0.32 - 0.05j)
_DROPPING = Pose(0.64j, _leaning(0.1), 0.15 + 0.06j, -0.1 + 0.12j, -0.28 - 0.05j, 0.3 + 0.08j)

#: The first and the last pose of each animation that is no gait.
_MOVES = {
    "idle": (_STANDING, _STANDING),
    "stop": (Pose(-0.06 + 0.52j, _leaning(-0.15), 0.3, -0.18, 0.26 - 0.2j, -0.22 - 0.26j), _STANDING),
    "hide": (_CROUCHED, _CROUCHED),
    "jump_up": (_DROPPING._replace(right_hand=0.15 + 0.38j, left_hand=0.22 + 0.3j), _DROPPING),
    "jump_forward": (_LEAPING, _DROPPING),
    "fall": (_DROPPING, _DROPPING),
    "land_soft": (_STANDING.towards(_CROUCHED, 0.7), _STANDING),
    "land_hard": (_CROUCHED._replace(spine=_leaning(1.1)), _STANDING),
    "death": (_LEAPING.towards(_CROUCHED, 0.6), Pose(0.09j, _leaning(1.53), -0.6, -0.52, 0.36 - 0.07j, -0.3)),
    "search": (_STANDING._replace(right_hand=0.34 - 0.16j),) * 2,
}


def pose_of(animation: str, phase: float) -> Pose:
    if animation not in _GAITS:
        first, last = _MOVES[animation]
        # He falls down faster than he gets up.
        return first.towards(last, min(2.5 * phase, 1.0) ** 2 if animation == "death" else phase**2)
    gait = _GAITS[animation]
    right, left = _foot(gait, phase), _foot(gait, (phase + 0.5) % 1)
    # A walker is highest over the standing foot, and a runner lowest.
    bob = math.cos(4 * math.pi * (phase - gait.stance / 2)) * (0.025 if gait.stance >= 0.5 else -0.035)
    swing = gait.swing * math.cos(2 * math.pi * phase)
    hands = (gait.hands + reach + 0.4j * abs(reach) for reach in (-swing, swing))
    return Pose((gait.hip + bob) * 1j, _leaning(gait.lean), right, left, *hands)


def _foot(gait: _Gait, phase: float) -> complex:
    """It comes down at phase 0, where the footstep is, and then keeps its place on the ground."""
    span = gait.stride * gait.stance
    if phase < gait.stance:
        return complex(0.42 * span - gait.stride * phase)
    share = (phase - gait.stance) / (1 - gait.stance)
    forward = (1 - math.cos(math.pi * share)) / 2 - 0.4 * gait.lift * math.sin(2 * math.pi * share)
    return complex((forward - 0.58) * span, gait.lift * math.sin(math.pi * share**0.75))


def joint(root: complex, end: complex, length: float, bend: int) -> complex:
    """Return the knee (`bend` 1) or the elbow (-1) of a limb whose two halves make up `length`."""
    half = (end - root) / 2
    offset = math.sqrt(max((length / 2) ** 2 - abs(half) ** 2, 0.0))
    return root + half + cmath.rect(offset, cmath.phase(half) + bend * math.pi / 2)


class Poser:
    """Follows a character's animation, and eases from each into the next."""

    _EASE = 0.12

    def __init__(self) -> None:
        self._pose = self._left = _STANDING
        self._name, self._since = "", 0.0

    def pose(self, animation: playdead.AnimationEvents, dt: float) -> Pose:
        name = animation.name or "idle"
        if name != self._name:
            self._name, self._left, self._since = name, self._pose, 0.0
        self._since += dt
        self._pose = self._left.towards(pose_of(name, animation.phase), min(self._since / self._EASE, 1.0))
        return self._pose


class Lungs:
    """The additive breathing pose: `fullness` rises through each inhale and falls through each exhale."""

    def __init__(self) -> None:
        self.fullness = 0.0

    def update(self, voice: playdead.VoiceSequencer, dt: float) -> None:
        target = 0.0
        if voice.breath and voice.mode != "stopped":
            done = (1 - math.cos(math.pi * min(1.25 * voice.breath_phase, 1.0))) / 2
            depth = 0.55 + 0.45 * voice.intensity / 100
            target = depth * (done if voice.breath.direction == "inhale" else 1 - done)
        # A breath that cuts in must not make the chest jump.
        self.fullness += (target - self.fullness) * (1 - math.exp(-25 * dt))
