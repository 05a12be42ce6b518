"""Any text gives diagnostics, never an exception, and a project without errors keeps the banks' rules."""

import re
from types import SimpleNamespace

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from akpy.bank.contents import contents_of
from akpy.bank.faults import Damage
from akpy.bank.media import Table
from akpy.bank.rules.bank import check_bank
from akpy.bank.rules.init import check_init
from akpy.dsl.kinds.reach import with_all_posted
from akpy.model.events import Event, Play
from akpy.model.media import MediaInfo
from akpy.model.music import MusicTrack
from akpy.model.objects import Group
from akpy.model.project import BankListing
from tests.dsl.projects import EXAMPLES, audio_named_in, clean, load, write
from tests.shared import ROOT

FOREST = (ROOT / "authoring/forest/forest.ak").read_text(encoding="utf-8")
SAMPLES = [
    re.findall(
        r'"[^"\n]*"|`[^`\n]*`|-?[\d.]*\d(?: ?(?:dB|st|k?Hz|m?s|m|deg|cents|%|bpm|bars?|beats?))?'
        r"|\w+|\.\.|->|[<>=!]=|\S|\n",
        re.sub("#.*", "", text),
    )
    for text in [FOREST, *EXAMPLES]
]
PIECES = sorted({piece for sample in SAMPLES for piece in sample} | {*"\"`'“;(-\\", "", "``", "0,5", "/*"})

quick = settings(
    max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz")
    write(path, dict.fromkeys(audio_named_in("".join([FOREST, *EXAMPLES])), b""))
    return path


def check(folder, text):
    loaded = load(folder, text, audio=())
    for diagnostic in loaded.diagnostics:
        assert diagnostic.place.column <= len(diagnostic.place.text) + 1
        str(diagnostic).encode()
    if any(diagnostic.severity == "error" for diagnostic in loaded.diagnostics):
        return
    check_rules(loaded.project)


def check_rules(project):
    """Check its banks, and one more for each object, since no event need play it."""
    check_init(project.init)
    plays = {
        f"`{key}": Event(f"`{key}", (Play(target=key),))
        for key, definition in project.objects.items()
        if not isinstance(definition, Group | MusicTrack)
    }
    project = evolve(project, events={**project.events, **plays})
    extras = (
        BankListing("extra", with_all_posted([name], project.events, project.objects)) for name in plays
    )
    for listing in (*project.init.banks, *extras):
        contents = contents_of(project, listing)
        entries = [
            SimpleNamespace(file=file, info=MediaInfo(48_000, 2**30, ("FC",))) for file in contents.files
        ]
        try:
            check_bank(contents, Table(tuple(entries)), project.init)
        except Damage as damage:
            # Only a build, which opens the audio, can find that.
            assert "does not fit its audio" in str(damage)


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_the_undamaged_samples_keep_the_rules(folder, sample):
    check_rules(clean(folder, " ".join(sample), audio=()))


@quick
@given(data=st.binary(max_size=60) | st.text(max_size=60))
def test_any_content(folder, data):
    check(folder, data)


@quick
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_order_of_words(folder, pieces):
    check(folder, " ".join(pieces))
