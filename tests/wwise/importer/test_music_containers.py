import pytest

from tests.engine.music.sheet import TURN, Sheet, assert_same, click, clicks_in, moods, perform
from tests.rig import dc, hear, noise, plateaus, play, steps
from tests.wwise.importer.scores import (
    MS,
    music_switch,
    piece,
    playlist,
    reasons,
    row,
    rows,
    rule,
    segment,
    states,
    stinger,
    switches,
)
from tests.wwise.importer.wwu import event, item, ref, slot

forms = pytest.mark.parametrize("old", [False, True], ids=["newer", "older"])
GO, MOOD, HIT = event("go", "music"), states("mood", "None", "x", "y", "z"), item("Trigger", "hit")
CLICKS = {name: click(400 * MS, level) for name, level in zip("abcd", (0.1, 0.2, 0.3, 0.4), strict=True)}


@pytest.fixture
def order_of(imported, engine_of):
    """Give the names of the first segments that a playlist plays, with `-` for silence."""

    def make(root, count, old=False):
        music = playlist("music", root, *(piece(name, 10, old=old) for name in "abcd"), old=old)
        result = imported(GO, music, **CLICKS)
        assert not result.notes
        assert result.counts.imported["MusicSegment"] == 4
        return "".join("-abcd"[round(x * 10)] for x in play(engine_of(result), count * 10 * MS)[:: 10 * MS])

    return make


@pytest.fixture
def changing(imported, engine_of):
    """Give what is heard of a switch from `x` to `y`, with more `moods` if need be, and the import."""

    def make(frames, *items, turns=None, **signals):
        result = imported(GO, MOOD, *items, **signals)
        engine = engine_of(result)
        engine.set_state("mood", "x")
        engine.post_event("go")
        return perform(engine, frames, moods(engine, **(turns or {"y": 1}))), result

    return make


def from_a_to_b(*children, rules, **options):
    return music_switch("music", ["mood"], {"x": "a", "y": "b"}, *children, rules=rules, Tempo=300, **options)


@forms
def test_groups_nest_and_count_their_loops(order_of, old):
    step = rows(row("b", old), row("c", old), row("a", old), PlayMode=1, LoopCount=2)
    assert order_of(rows(row("a", old, LoopCount=2), step, rows(), LoopCount=2), 9, old) == "aabcaaab-"


def test_a_loop_count_of_zero_is_for_ever(order_of):
    assert order_of(rows(row("a"), rows(row("b"), row("c"), LoopCount=0)), 9) == "abcbcbcbc"


def test_a_shuffled_group_plays_all_before_any_again(order_of):
    order = order_of(rows(*map(row, "abcd"), PlayMode=2, NormalOrShuffle=0, LoopCount=5), 21)
    passes = [order[start : start + 4] for start in range(0, 20, 4)]
    assert ({"".join(sorted(each)) for each in passes}, order[20]) == ({"abcd"}, "-")
    assert len(set(passes)) > 1


def test_a_random_step_picks_one_by_weight(order_of):
    pick = rows(row("b", Weight=5), row("c"), PlayMode=3, RandomAvoidRepeatingCount=0)
    order = order_of(rows(row("a"), pick, LoopCount=0), 200)
    assert order[::2] == "a" * 100
    assert 2 <= order.count("b") <= 18  # one in eleven


def test_a_playlist_overlaps_its_segments_unless_a_rule_says_otherwise(imported, engine_of):
    rules = [rule(), rule(PlaySourcePostExit=False), rule("b", "a")]
    music = playlist("music", rows(*map(row, "aba")), piece("a", 60, 40), piece("b", 60, 40), rules=rules)
    result = imported(GO, music, **steps(60 * MS))
    assert plateaus(play(engine_of(result), 120 * MS)) == [0.1, 0.2, 0.3, 0.1]
    assert result.text.count("transition") == 2


@forms
def test_the_path_with_the_fewest_wildcards_plays(imported, engine_of, old):
    paths = {"mood side": "a", "mood left": "b", "x side": "c", "None right": "b", "y left": None}
    children = (piece(name, 50, old=old) for name in "abc")
    music = music_switch("music", ["mood", "side"], paths, *children, old=old)
    result = imported(GO, MOOD, switches("side", "left", "right"), music, **steps(50 * MS))
    engine, levels = engine_of(result), []
    for mood, side in [("None", None), ("None", "right"), ("x", "left"), ("y", "left"), ("z", "left")]:
        engine.set_state("mood", mood)
        if side:
            engine.set_switch("side", side)
        levels.append(round(float(play(engine, 60 * MS)[25 * MS]), 3))
        engine.stop_all()
        hear(engine, TURN)
    assert levels == [0.1, 0.2, 0.4, 0, 0.2]
    assert not result.notes


def test_the_groups_of_a_switch_may_stand_in_slots(changing):
    group = slot("MusicArgumentsSlot", "Argument", "mood")
    music = music_switch("music", [group], {"x": "a", "y": "b"}, piece("a", 50), piece("b", 50))
    heard, result = changing(100 * MS, music, **CLICKS)
    assert clicks_in(heard) == {0: 0.1, 50 * MS: 0.2}
    assert not result.notes


def test_a_switch_with_no_group_plays_its_only_path(changing):
    heard, _ = changing(100 * MS, music_switch("music", [], {"": "a"}, piece("a", 50), old=True), **CLICKS)
    assert clicks_in(heard) == {0: 0.1}


@pytest.mark.parametrize(("continues", "starts"), [(True, [0]), (False, [0, 500])])
def test_a_child_that_stays_chosen_continues_or_restarts(changing, continues, starts):
    options = {"rules": [rule(ExitSourceAt=3)], "ContinuePlay": continues}
    music = music_switch("music", ["mood"], {"x": "a", "y": "a"}, piece("a", 400, 900), **options)
    assert list(clicks_in(changing(600 * MS, music, **CLICKS)[0])) == [start * MS for start in starts]


@pytest.mark.parametrize(
    ("sync", "time"),
    [
        ({"ExitSourceAt": 1}, 100),
        ({"ExitSourceAt": 2}, 400),
        ({"ExitSourceAt": 3}, 200),
        ({"ExitSourceAt": 4}, 130),
        ({"ExitSourceAt": 5, "ExitSourceCustomCueMatchName": "big drop"}, 310),
        ({"ExitSourceAt": 4, "ExitSourceCustomCueMatchName": "unknown"}, 450),
        ({}, 450),
    ],
)
def test_a_transition_lands_on_its_sync_point(changing, sync, time):
    children = piece("a", 400, 450, cues=[("fill", 130), ("big drop", 310)]), piece("b", 50)
    music = from_a_to_b(*children, rules=[rule(**sync)], TimeSignatureUpper=2, GridFrequencyPreset=57)
    assert clicks_in(changing(500 * MS, music, **CLICKS)[0]) == {0: 0.1, time * MS: 0.2}


@forms
def test_the_last_rule_that_matches_holds_and_a_folder_stands_for_its_members(changing, old):
    rules = [
        rule(),
        rule(ExitSourceAt=2),
        rule("a", "things", ExitSourceAt=3),
        rule("b", "a", ExitSourceAt=0),
    ]
    children = piece("a", 400), item("Folder", "things", piece("b", 50), piece("c", 50))
    heard, result = changing(300 * MS, from_a_to_b(*children, rules=rules, old=old), **CLICKS)
    assert clicks_in(heard) == {0: 0.1, 200 * MS: 0.2}
    assert not result.notes


def test_fades_lie_where_their_offsets_put_them(changing):
    fades = {
        "SourceFadeOut": {"FadeTime": 0.1, "FadeOffset": 0.03, "FadeType": 1},
        "DestinationFadeIn": {"FadeTime": 0.08, "FadeOffset": -0.02, "FadeCurve": 8},
    }
    off = rule("b", "a", fades=fades, EnableSourceFadeOut=False, EnableDestinationFadeIn=False)
    children = piece("a", 400), piece("b", 400, entry=50)
    music, sheet = (
        from_a_to_b(*children, rules=[off, rule("a", ExitSourceAt=3, fades=fades)]),
        Sheet(400 * MS),
    )
    heard, result = changing(sheet.frames, music, **steps(400 * MS))
    assert_same(heard, 0.1 * sheet.fall(230 * MS, 100 * MS) + 0.2 * sheet.rise(180 * MS, 80 * MS) ** 3, 1e-3)
    assert result.text.count("transition a") == 1
    assert not result.notes


def test_rules_from_and_to_nothing_fade_the_music_in_and_out(changing):
    rules = [
        rule("nothing", fades={"DestinationFadeIn": {"FadeTime": 0.01}}),
        rule("a", "nothing", ExitSourceAt=3, fades={"SourceFadeOut": {"FadeTime": 0.1}}),
    ]
    sheet = Sheet(300 * MS)
    heard, _ = changing(sheet.frames, from_a_to_b(piece("a", 400), rules=rules), a=dc(400 * MS))
    assert_same(heard, 0.5 * sheet.rise(0, 10 * MS) * sheet.fall(200 * MS, 100 * MS), 1e-3)


@pytest.mark.parametrize(
    ("into", "time"),
    [
        ({"DestinationJumpPositionPreset": 1}, 200),
        ({"DestinationJumpPositionPreset": 3, "JumpToCustomCueMatchName": "two"}, 70),
        ({"DestinationJumpPositionPreset": 3, "JumpToCustomCueMatchName": "unknown"}, 0),
    ],
)
def test_the_destination_starts_at_its_own_point(changing, into, time):
    signal, children = noise(400 * MS), (piece("a", 400), piece("b", 400, cues=[("one", 30), ("two", 70)]))
    music = from_a_to_b(*children, rules=[rule("a", ExitSourceAt=3, **into)])
    heard, _ = changing(300 * MS, music, a=dc(400 * MS), b=signal)
    assert_same(heard[210 * MS :], signal[(time + 10) * MS : (time + 100) * MS])


def test_a_transition_jumps_to_a_playlist_item(changing):
    song = playlist("b", rows(row("c"), row("d", key="the item")), piece("c", 50), piece("d", 50))
    jump = rule("a", "b", jump="the item", DestinationPlaylistJumpTo=1)
    heard, _ = changing(200 * MS, from_a_to_b(piece("a", 50), song, rules=[jump]), **CLICKS)
    assert clicks_in(heard) == {0: 0.1, 50 * MS: 0.4}


@pytest.mark.parametrize(("jump", "level"), [(0, 0.2), (2, 0.3), (3, 0.4)])
def test_a_playlist_is_taken_up_where_the_rule_says(changing, jump, level):
    song = playlist("song", rows(*map(row, "bcd")), *(piece(name, 50) for name in "bcd"))
    rules = [rule(DestinationPlaylistJumpTo=jump)]
    music = music_switch("music", ["mood"], {"x": "song", "y": "a"}, piece("a", 50), song, rules=rules)
    heard, _ = changing(190 * MS, music, turns={"y": 3, "x": 6}, **CLICKS)
    assert clicks_in(heard) == {0: 0.2, 50 * MS: 0.3, 100 * MS: 0.1, 150 * MS: level}


def test_a_transition_segment_from_elsewhere_keeps_the_volume_of_its_own_parents(changing):
    music = from_a_to_b(piece("a", 50), piece("b", 50), rules=[rule("a", "b", via="c")], Volume=-20)
    heard, result = changing(200 * MS, music, playlist("other", rows(), piece("c", 30), Volume=6), **CLICKS)
    assert clicks_in(heard) == {0: 0.01, 50 * MS: round(0.3 * 10 ** (6 / 20), 3), 80 * MS: 0.02}
    assert not result.notes


@forms
def test_a_stinger_lands_on_its_sync_point_and_waits_before_it_plays_again(imported, engine_of, old):
    sting = stinger("hit", "b", old, PlaySegmentAt=3, DontPlayAgainTime=1)
    music = playlist("music", rows(row("a", old)), piece("a", 400, 900), stingers=[sting], old=old, Tempo=300)
    result = imported(GO, HIT, music, piece("b", 50, exit=20, entry=20), **CLICKS)
    engine = engine_of(result)
    engine.post_event("go")
    heard = perform(engine, 500 * MS, dict.fromkeys((TURN, 12 * TURN), lambda: engine.post_trigger("hit")))
    assert clicks_in(heard) == {0: 0.1, 180 * MS: 0.2}
    assert not result.notes


def test_a_stinger_keeps_its_own_bus_and_attenuation(imported):
    refs = {"OutputBus": ref("score"), "Attenuation": ref("far")}
    options = {"refs": refs, "stingers": [stinger("hit", "b")], "3DSpatialization": 1}
    mixing = item("Bus", "Master Audio Bus", item("Bus", "score")), item("Attenuation", "far")
    result = imported(HIT, *mixing, playlist("music", rows(), **options), segment("b", exit=30))
    assert "segment b { exit = 30 ms, bus = master, attenuation = none }" in result.text


def test_what_a_stinger_cannot_help_inheriting_is_reported(imported):
    music = playlist("music", rows(), stingers=[stinger("hit", "b")], Lowpass=40)
    (reason,) = reasons(imported(HIT, music, segment("b", exit=30)))
    assert "inherits from the music that calls on it" in reason


def test_a_segment_that_is_its_own_stinger_is_reported(imported):
    result = imported(HIT, segment("a", exit=30, lists={"Stingers": [stinger("hit", "a")]}))
    assert reasons(result) == ["in akpy a segment cannot be its own stinger"]


def test_references_that_dangle_or_are_of_the_wrong_kind_are_reported(imported):
    stingers = [stinger("gone", "a"), stinger("hit", "gone"), stinger("hit", "a")]
    rules = [rule("gone"), rule(via="music"), rule("nothing", PlayDestinationPreEntry=False)]
    song = playlist(
        "song", rows(*map(row, ("gone", "song", "a"))), piece("a", 50), rules=rules, stingers=stingers
    )
    paths = {"x gone": "song", "y y": "song", "z": "music", "hit": "song", "None": "song"}
    rules = [rule("music", "song", jump="mood", DestinationPlaylistJumpTo=1, ExitSourceAt=5), rule("mood")]
    result = imported(MOOD, HIT, music_switch("music", ["mood", "gone"], paths, song, rules=rules), **CLICKS)
    assert result.counts.left_out == {"MusicStinger": 2}
    assert len(set(reasons(result))) == 10
