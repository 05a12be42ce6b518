"""Checks the arguments that an engine is made with."""

import functools
import secrets
from typing import Any

from attrs import field, frozen

from akpy.engine import arguments
from akpy.engine.emitters import AXES
from akpy.engine.routing import OUTPUT_LAYOUTS
from akpy.mixer.state import LANES
from akpy.model.errors import AkError
from akpy.model.properties import SILENCE_DB


def _seed(value: Any) -> int:
    if value is not None and not hasattr(value, "__index__"):
        raise AkError(f"seed must be a whole number, not {value!r}")
    return secrets.randbits(64) if value is None else int(value)


def _channels(value: Any) -> int:
    count = arguments.whole_number(value, "channels", 1, max(OUTPUT_LAYOUTS))
    if count not in OUTPUT_LAYOUTS:
        raise AkError(f"channels must be one of {', '.join(map(str, OUTPUT_LAYOUTS))}, not {value}")
    return count


def _block_size(value: Any) -> int:
    frames = arguments.whole_number(value, "block_size", LANES, 8192)
    if frames % LANES:
        raise AkError(f"block_size must be a multiple of {LANES}, not {value}")
    return frames


def _axes(value: Any) -> str:
    if not isinstance(value, str) or value not in AXES:
        raise AkError(f"axes must be one of {', '.join(map(repr, AXES))}, not {value!r}")
    return value


def _device(value: Any) -> str | int | None:
    if value is None or type(value) is int or (isinstance(value, str) and value.strip()):
        return value
    raise AkError(f"device must be a number or part of a name from `akpy doctor`, not {value!r}")


def _audio_core(value: Any) -> int | None:
    return None if value is None else arguments.whole_number(value, "audio_core", 0, 1023)


def _number(what: str, low: float, high: float) -> Any:
    return field(converter=functools.partial(arguments.number, what=what, low=low, high=high))


def _whole_number(what: str, low: int, high: int) -> Any:
    return field(converter=functools.partial(arguments.whole_number, what=what, low=low, high=high))


@frozen(kw_only=True)
class MixOptions:
    """Those that the samples depend on. A capture has them in its header, by these names."""

    offline: bool = field(converter=bool)
    seed: int = field(converter=_seed)
    sample_rate: int = _whole_number("sample_rate", 8_000, 192_000)
    channels: int = field(converter=_channels)
    block_size: int = field(converter=_block_size)
    max_voices: int = _whole_number("max_voices", 1, 16_384)
    axes: str = field(converter=_axes)
    units_per_metre: float = _number("units_per_metre", 1e-6, 1e6)
    volume_threshold: float = _number("volume_threshold, in dB,", SILENCE_DB, 0)


@frozen(kw_only=True)
class DeviceOptions:
    device: str | int | None = field(converter=_device)
    latency: float = _number("latency, in seconds,", 0, 2)
    audio_core: int | None = field(converter=_audio_core)
