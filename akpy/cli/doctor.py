"""`akpy doctor`."""

import platform
from collections.abc import Iterator
from importlib.metadata import version

import click

from akpy.cli.cache import is_writable


@click.command()
def doctor() -> None:
    """Check PortAudio, the devices and the compile cache, and say what to do about each."""
    click.echo(f"akpy {version('akpy-audio')}, Python {platform.python_version()}, {platform.platform()}\n")
    for line in (*_audio_lines(), *_cache_lines()):
        click.echo(line)


def _audio_lines() -> Iterator[str]:
    from akpy.engine.output import portaudio
    from akpy.engine.output.choice import DeviceError, choose

    without = "  Until then, `akpy play --out` and `akpy demo --out` write WAV files."
    try:
        yield f"PortAudio: ok, {portaudio.version()}"
    except DeviceError as error:
        yield from ("PortAudio: missing", f"  {error.problem}", without, "Devices: unknown without PortAudio")
        return
    devices = portaudio.output_devices()
    if not devices:
        yield from ("Devices: none", f"  {portaudio.CONNECT_A_DEVICE}", without)
        return
    fault = portaudio.fault_of(choose(devices, None))
    yield f"Devices: the default one cannot be used ({fault})" if fault else "Devices: ok"
    for device in devices:
        yield (
            f"  {'*' if device.is_default else ' '} {device.number}: {device.name} "
            f"({device.host}, {device.channels} channels, {device.sample_rate:g} Hz)"
        )
    yield "  * is the default. Give a number or part of a name to `akpy play --device` or Engine(device=...)."


def _cache_lines() -> Iterator[str]:
    from akpy.mixer.native import MIXER
    from akpy.native.processors import processor

    path = MIXER.cache_file(processor())
    if MIXER.kept():
        yield f"Compile cache: ok, {path}"
    elif not is_writable(path.parent):
        yield f"Compile cache: not writable, {path.parent}"
        yield "  The mixer is compiled at every start. Set AKPY_CACHE_DIR to a writable folder."
    else:
        yield f"Compile cache: {'damaged' if path.exists() else 'empty'}, {path.parent}"
        yield "  Nothing to do: the next start compiles the mixer, once, in up to half a minute."
