"""`akpy play`."""

import math
from pathlib import Path

import click

from akpy.cli.nodes import nodes_option
from akpy.cli.paths import PATH, refuse_shared_file

_MOST_SECONDS = 86_400


def _pairs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not name or not value:
            raise click.BadParameter(f"write {option.metavar}, not {text!r}")
        pairs[name] = value
    return pairs


def _sweeps(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, tuple[float, float]]:
    sweeps = {}
    for name, value in _pairs(context, option, texts).items():
        first, dots, last = value.partition("..")
        try:
            sweeps[name] = _finite(float(first)), _finite(float(last if dots else first))
        except ValueError:
            raise click.BadParameter(f"{value!r} is neither a number nor a sweep such as 0..2.5") from None
    return sweeps


def _inputs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, float]:
    inputs: dict[str, float] = {}
    for name, value in _pairs(context, option, texts).items():
        if value.lower() in ("true", "false"):
            inputs[name] = value.lower() == "true"
            continue
        try:
            number = _finite(float(value))
        except ValueError:
            raise click.BadParameter(f"{value!r} is not true, false or a number without a unit") from None
        inputs[name] = int(number) if number.is_integer() else number
    return inputs


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError(number)
    return number


def _duration(context: click.Context, option: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise click.BadParameter(f"give a number of seconds above 0 and up to {_MOST_SECONDS}")
    return seconds


def _device(context: click.Context, option: click.Parameter, text: str | None) -> str | int | None:
    return int(text) if text and text.isdecimal() else text


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("name")
@click.option("--switch", "switches", metavar="G=V", multiple=True, callback=_pairs, help="Set a switch.")
@click.option("--state", "states", metavar="G=V", multiple=True, callback=_pairs, help="Set a state.")
@click.option(
    "--rtpc",
    "parameters",
    metavar="N=X|N=A..B",
    multiple=True,
    callback=_sweeps,
    help="Set a parameter, or sweep it over the play.",
)
@click.option(
    "--input",
    "inputs",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_inputs,
    help="Set an input of a graph.",
)
@click.option("--repeat", metavar="N", type=click.IntRange(min=1), default=1, help="Post it N times.")
@click.option(
    "--every", metavar="S", default=1.0, callback=_duration, help="Seconds from post to post (default 1)."
)
@click.option("--seconds", metavar="S", type=float, callback=_duration, help="Stop after S seconds.")
@click.option(
    "--device", metavar="D", callback=_device, help="A number or part of a name from `akpy doctor`."
)
@click.option("--out", metavar="F.wav", type=PATH, help="Write a WAV file, and use no device.")
@click.option("--capture", metavar="F", type=PATH, help="Write a capture for the profiler.")
@nodes_option
def play(
    folder: Path,
    name: str,
    switches: dict[str, str],
    states: dict[str, str],
    parameters: dict[str, tuple[float, float]],
    inputs: dict[str, float],
    repeat: int,
    every: float,
    seconds: float | None,
    device: str | int | None,
    out: Path | None,
    capture: Path | None,
) -> None:
    """Play an event or audio object, of a project or of built banks."""
    from akpy.cli.audition import Audition, play_live, play_to_file
    from akpy.cli.material import banks_with

    if device is not None and out is not None:
        raise click.UsageError("--out uses no device; leave out either it or --device")
    refuse_shared_file(out=out, capture=capture)
    with banks_with(folder, name, outputs=filter(None, (out, capture))) as banks:
        audition = Audition(banks, name, switches, states, parameters, inputs, repeat, every, capture=capture)
        if out is None:
            play_live(audition, seconds, device)
        else:
            play_to_file(audition, seconds, out)
