"""Wwise projects with their values, references, elements or bytes changed."""

import copy
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

from akpy.builder import check
from akpy.wwise.importer.accounts import settle
from akpy.wwise.importer.conversion import convert
from akpy.wwise.importer.project import Project
from akpy.wwise.importer.steps import import_project
from akpy.wwise.importer.summary import report_text
from akpy.wwise.importer.text import lay_out
from benchmarks.fuzzing.mutating import (
    FLOATS,
    INTEGERS,
    TEXTS,
    changed_bytes,
    changed_list,
    count_of_changes,
)
from benchmarks.fuzzing.wav import wav_file

#: So many are imported in full and then checked. The rest stop at the text, before it is proofed.
_WRITTEN_SHARE = 0.08

_LARGEST_SEED_BYTES = 9000
_AUDIO = wav_file(frames=1500, rate=500)
_ODD = [*filter(str.isprintable, TEXTS), "a\nb", "nan", "inf", "True", "False", "../x.wav", "master"]


class Seeds(NamedTuple):
    projects: list[dict[str, bytes]]
    #: By the tag of their parent.
    elements: dict[str, list[bytes]]


def seeds(folder: Path, step: int) -> Seeds:
    """Take the projects that the importer's tests write, since those reach every converter."""
    tests = Path(__file__).parents[2] / "tests/wwise/importer"
    command = [sys.executable, "-m", "pytest", str(tests), "-k", "not real", f"--basetemp={folder}"]
    subprocess.run(command, check=True, capture_output=True)
    found = seeds_of(sorted(folder.glob("*/*/wwise/game.wproj"))[::step])
    shutil.rmtree(folder)
    return found


def seeds_of(paths: Iterable[Path]) -> Seeds:
    projects, elements = {}, dict[str, set[bytes]]()
    for path in paths:
        files = {
            file.relative_to(path.parent).as_posix(): file.read_bytes() if _is_xml(file.name) else _AUDIO
            for file in sorted(path.parent.rglob("*"))
            if file.is_file()
        }
        documents = [data for name, data in files.items() if _is_xml(name)]
        with suppress(ET.ParseError):
            for parent in [each for data in documents for each in ET.fromstring(data).iter()]:
                small = (ET.tostring(child) for child in parent if len(list(child.iter())) < 60)
                elements.setdefault(parent.tag, set()).update(small)
            if sum(map(len, documents)) <= _LARGEST_SEED_BYTES:
                projects[repr(documents)] = files
    return Seeds(list(projects.values()), {tag: sorted(each) for tag, each in elements.items() if each})


def attempt(rng: Random, seeds: Seeds, folder: Path) -> bool:
    files = dict(rng.choice(seeds.projects))
    names = list(filter(_is_xml, files))
    [name] = rng.choices(names, [len(files[each]) for each in names])
    root = ET.fromstring(files[name])
    for _ in range(count_of_changes(rng) + 1):
        _change(rng, root, seeds)
    data = ET.tostring(root)
    files[name] = changed_bytes(rng, data) if rng.random() < 0.03 else data
    for old in list(folder.iterdir()):
        shutil.rmtree(old)
    for name, data in files.items():
        (folder / "wwise" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "wwise" / name).write_bytes(data)

    if rng.random() < _WRITTEN_SHARE:
        import_project(folder / "wwise", folder / "imported")
        errors = [each for each in check(folder / "imported") if each.severity == "error"]
        assert not errors, f"what was imported has errors: {errors[0]}"
        return True
    context, written = convert(Project(folder / "wwise"))
    for entries in written.values():
        lay_out(entries).encode()
    report_text(context, settle(context, (each for entries in written.values() for each in entries))).encode()
    return True


def _change(rng: Random, root: ET.Element, seeds: Seeds) -> None:
    elements = list(root.iter())
    valued = [each for each in elements if "Value" in each.attrib or (each.text or "").strip()]
    element = rng.choice(elements)
    match rng.choice(("value",) * 4 + ("children",) * 3 + ("attribute", "pointer", "tag", "move")):
        case "value" if valued:
            element = rng.choice(valued)
            value = str(rng.choice(rng.choice((FLOATS, FLOATS, INTEGERS, range(12), range(50), _ODD))))
            if "Value" in element.attrib:
                element.set("Value", value)
            else:
                element.text = value
        case "attribute" if element.attrib:
            key = rng.choice(list(element.attrib))
            element.set(key, rng.choice(rng.choice((_ODD, [each.get(key, "") for each in elements]))))
        case "pointer" if pointers := [each for each in elements if "ID" in each.attrib]:
            rng.choice(pointers).attrib.update(rng.choice(pointers).attrib)
        case "tag":
            element.tag = ET.fromstring(rng.choice(seeds.elements["ChildrenList"])).tag
        case "move":
            element.append(copy.deepcopy(rng.choice(elements)))
        case _:
            donor = rng.choice(seeds.elements.get(element.tag) or seeds.elements["PropertyList"])
            element[:] = changed_list(rng, list(element), [ET.fromstring(donor)])


def _is_xml(name: str) -> bool:
    return name.endswith((".wwu", ".wproj"))
