"""`akpy inspect`."""

import fnmatch
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from akpy.cli.paths import PATH
from akpy.cli.wording import counted, size_text
from akpy.model.errors import AkError
from akpy.model.storage import Codec

_Summary = dict[str, Any]


@click.command()
@click.argument("bank", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
@click.option(
    "--name", metavar="PATTERN", help="Only sounds whose name or file has this in it; * and ? work."
)
@click.option(
    "--codec", type=click.Choice([codec.value for codec in Codec]), help="Only sounds in this codec."
)
@click.option("--stream/--no-stream", default=None, help="Only sounds that are streamed, or that are not.")
def inspect(bank: Path, as_json: bool, name: str | None, codec: str | None, stream: bool | None) -> None:
    """Verify a .bnk file, and show what it holds and how much memory its audio takes."""
    from akpy.bank.summary import summarise

    if bank.is_dir():
        inside = ", ".join(sorted(path.name for path in bank.glob("*.bnk")))
        cure = f"name a bank in it: {inside}" if inside else "name a .bnk file that `akpy build` wrote"
        raise AkError(f"{bank} is a folder; {cure}")
    summary = summarise(bank)
    is_filtered = (name, codec, stream) != (None, None, None)
    if is_filtered:
        if summary["kind"] == "init":
            raise AkError(f"{bank} is an Init bank, which has no sounds to filter; name a bank of events")
        summary["sounds"] = [sound for sound in summary["sounds"] if _matches(sound, name, codec, stream)]
    if as_json:
        click.echo(json.dumps(summary, indent=2))
        return
    click.echo(f"{bank}: bank {summary['name']}, format {summary['version']}, {size_text(summary['bytes'])}")
    for line in _init_lines(summary) if summary["kind"] == "init" else _bank_lines(summary, is_filtered):
        click.echo(line)


def _matches(sound: _Summary, name: str | None, codec: str | None, stream: bool | None) -> bool:
    pattern = f"*{name or ''}*".lower()
    is_named = any(fnmatch.fnmatchcase(sound[field].lower(), pattern) for field in ("name", "file"))
    return is_named and codec in (None, sound["codec"]) and stream in (None, sound["stream"])


def _init_lines(init: _Summary) -> Iterator[str]:
    for title, key in (("Switch groups", "switch_groups"), ("State groups", "state_groups")):
        yield from _section(title, [(g["name"], g["id"], ", ".join(g["values"])) for g in init[key]])
    yield from _section("Parameters", [(p["name"], p["id"], _range(p)) for p in init["parameters"]])
    yield from _section("Triggers", [(t["name"], t["id"]) for t in init["triggers"]])
    yield from _section("Buses", [(b["name"], b["id"], _destination(b)) for b in init["buses"]])
    yield from _section("Banks", [(b["name"], b["id"], ", ".join(b["events"])) for b in init["banks"]])


def _bank_lines(bank: _Summary, is_filtered: bool) -> Iterator[str]:
    others = (f"; {size_text(size)} in {language}" for language, size in bank["memory_by_language"].items())
    yield f"Audio in memory once loaded: {size_text(bank['memory'])}{''.join(others)}"
    largest_first = sorted(bank["sounds"], key=lambda sound: -sound["memory"])
    yield from _section("Sounds", list(map(_sound_row, largest_first)))
    if is_filtered:
        if not largest_first:
            yield "\nNo sound matches."
        return
    yield from _section("Events", [(e["name"], e["id"], ", ".join(e["actions"])) for e in bank["events"]])
    yield from _section("Objects", [(o["name"], o["kind"], _holding(o)) for o in bank["objects"]])
    music = [(o["name"], "; ".join(_music_facts(o["music"]))) for o in bank["objects"] if "music" in o]
    yield from _section("Music", music)
    yield from _section("Graphs", list(map(_graph_row, bank["graphs"])))
    yield from _section("Media", [_media_row(media) for media in bank["media"]])


def _range(parameter: _Summary) -> str:
    return f"{parameter['minimum']:g}..{parameter['maximum']:g}, default {parameter['default']:g}"


def _destination(bus: _Summary) -> str:
    return f"into {bus['parent']}" if bus["parent"] else ""


def _holding(definition: _Summary) -> str:
    return str(definition["file"] or counted(len(definition["children"]), "child", "children"))


def _music_facts(music: _Summary) -> Iterator[str]:
    if "track" in music:
        yield f"{music['track']} track with {counted(len(music['takes']), 'take')}"
        return
    if music["tempo"]:
        yield f"{music['tempo']:g} bpm"
    if music["meter"]:
        yield "{}/{}".format(*music["meter"])
    if "cues" in music:
        yield f"entry {music['entry']:g} s"
        yield "exit at the end" if music["exit"] is None else f"exit {music['exit']:g} s"
        yield from (f"cue {cue['name']} {cue['at']:g} s" for cue in music["cues"])
    elif "order" in music:
        yield f"{music['order']}{', step' * music['step']}, loop {music['loop']}"
    else:
        yield f"by {' / '.join(music['groups'])}"
    yield from (f"transition {rule}" for rule in music.get("transitions", ()))
    yield from (f"stinger {trigger}: {segment}" for trigger, segment in music["stingers"].items())


def _graph_row(graph: _Summary) -> Sequence[str]:
    needs = f"; the game must register {', '.join(graph['custom_nodes'])}" if graph["custom_nodes"] else ""
    return graph["name"], counted(sum(graph["nodes"].values()), "node"), ", ".join(graph["nodes"]) + needs


def _sound_row(sound: _Summary) -> Sequence[str]:
    return (
        f"{sound['name']} ({sound['language']})" if sound["language"] else sound["name"],
        f"{sound['seconds']:.3f} s",
        sound["codec"],
        sound["kept"],
        f"{size_text(sound['bytes'])} in the bank",
        f"{size_text(sound['memory'])} in memory",
    )


def _media_row(media: _Summary) -> Sequence[str]:
    notes = [counted(len(media["markers"]), "marker")] if media["markers"] else []
    if media["loop"]:
        notes.append("loop {}..{}".format(*media["loop"]))
    return (
        media["file"],
        f"{media['seconds']:.3f} s",
        f"{media['rate']} Hz",
        {1: "mono", 2: "stereo"}.get(media["channels"]) or " ".join(media["speakers"]),
        media["codec"],
        size_text(media["bytes"]),
        ", ".join(notes),
    )


def _section(title: str, rows: Sequence[Sequence[object]]) -> Iterator[str]:
    if not rows:
        return
    yield f"\n{title} ({len(rows):,})"
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        yield (
            "  " + "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
