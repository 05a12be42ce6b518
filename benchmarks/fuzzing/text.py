"""`.ak` text, with its words, numbers, lines and bytes changed."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import akpy
from akpy.builder import check
from akpy.dsl import load_project
from akpy.dsl.formatting import format_text
from benchmarks.fuzzing import playing
from benchmarks.fuzzing.mutating import FLOATS, INTEGERS, TEXTS, changed_bytes, changed_list, count_of_changes
from benchmarks.fuzzing.projects import small_projects, write_audio

#: Of the projects whose text has errors, so many have their audio checked too.
_CHECKED_SHARE = 0.2

#: Of the projects without errors, so many are also built and played.
_PLAYED_SHARE = 0.15

_PIECE = re.compile(r' *(?:"[^"\n]*"|`[^`\n]*`|-?\d+(?:\.\d+)?|\w+|\.\.|->|[<>=!]=|\S|\n)')
_NUMBER = re.compile(r" *-?\d.*")
_ITEM = re.compile(r"\w+ = [^,{}\n]+|\w+ by \w+ \{[^{}]*\}|\w+ \{[^{}]*\}")
_ODD = [*TEXTS, *"'“;(-", "``", "0,5", "/*", "#", '"*.wav"', '"**/*"', '"main.ak"', "\r", "\u2028"]

warm_up = playing.warm_up


class Seeds(NamedTuple):
    texts: list[str]
    #: For each piece, those that follow it somewhere.
    followers: dict[str, list[str]]
    items: list[str]


def seeds(folder: Path, step: int) -> Seeds:
    texts = list(small_projects(folder, step))
    followers: dict[str, list[str]] = {}
    for pieces in map(_PIECE.findall, texts):
        for piece, following in zip(["", *pieces], pieces, strict=False):
            followers.setdefault(piece, []).append(following)
    items = sorted({item for text in texts for item in _ITEM.findall(text)})
    return Seeds(texts, {piece: sorted(set(each)) for piece, each in followers.items()}, items)


def attempt(rng: Random, seeds: Seeds, folder: Path) -> bool:
    text = min(rng.choices(seeds.texts, k=rng.choice((1, 2, 3))), key=len)
    for _ in range(count_of_changes(rng)):
        text = _changed(rng, text, seeds)
    data = text.encode("utf-16" if rng.random() < 0.01 else "utf-8", "surrogatepass")
    if not (folder / "main.ak").exists():
        write_audio(folder)
    (folder / "main.ak").write_bytes(changed_bytes(rng, data) if rng.random() < 0.05 else data)

    diagnostics = load_project(folder).diagnostics
    if rng.random() < _CHECKED_SHARE or all(each.severity != "error" for each in diagnostics):
        diagnostics = check(folder)
    for each in diagnostics:
        assert each.place.column <= len(each.place.text) + 1 and str(each).encode()
    with suppress(akpy.AkError):
        formatted = format_text(text)
        assert rng.random() > 0.1 or format_text(formatted) == formatted, "formatting it again changes it"
    if any(each.severity == "error" for each in diagnostics):
        return False
    if rng.random() < _PLAYED_SHARE:
        try:
            akpy.build(folder, folder / "banks")
        except akpy.AkError as error:
            raise AssertionError("it passes the check, and cannot be built") from error
        with suppress(akpy.AkError):
            playing.play(rng, folder / "banks")
    return True


def _changed(rng: Random, text: str, seeds: Seeds) -> str:
    pieces = _PIECE.findall(text) or [""]
    index = rng.randrange(len(pieces))
    numbers = [at for at, piece in enumerate(pieces) if _NUMBER.fullmatch(piece)]
    blocks = [at for at, piece in enumerate(pieces) if piece.strip() == "{"]
    match rng.choice(("number",) * 4 + ("item",) * 3 + ("follower", "name", "piece", "odd", "line")):
        case "number" if numbers:
            number = rng.choice(rng.choice((FLOATS, FLOATS, INTEGERS)))
            pieces[rng.choice(numbers)] = " " + f"{number:.12f}".rstrip("0").rstrip(".")
        case "item" if blocks:
            pieces[rng.choice(blocks)] += f" {rng.choice(seeds.items)}\n"
        case "name":
            pieces[index] = " " + rng.choice(re.findall(r"\w+", text) or [""])
        case "piece":
            pieces = changed_list(rng, pieces)
        case "odd":
            pieces[index] += rng.choice(_ODD)
        case "line":
            pieces = changed_list(
                rng, text.splitlines(True), rng.choice((text, rng.choice(seeds.texts))).splitlines(True)
            )
        case _:
            pieces[index] = rng.choice(seeds.followers.get(pieces[index - 1], _ODD))
    return "".join(pieces)
