"""Random containers and sequences in step play."""

from collections import Counter
from itertools import pairwise

import pytest

from tests.rig import hear, play, steps

NAMES = {0.0: "-", 0.1: "a", 0.2: "b", 0.4: "c", 0.8: "d"}


@pytest.fixture
def make_container(make_engine):
    def make(declaration, more="", **options):
        sounds = "\n".join(f'sound {name} "{name}.wav"' for name in "abcd")
        text = f"{sounds}\n{declaration}\nevent go {{ play x }}\nevent halt {{ stop x }}\n{more}"
        return make_engine(text, **steps(4, "abcd"), **{"block_size": 16, **options})

    return make


def picks(engine, count, *posters, event="go"):
    """Post `count` times, from each of `posters` in turn, and spell out what was heard."""
    posters, start = posters or [engine], engine.frame
    letters = []
    for index in range(count):
        posters[index % len(posters)].post_event(event, at=start + 16 * index)
        letters.append(NAMES[round(float(hear(engine, 16)[0]), 3)])
    return "".join(letters)


def test_weights_set_the_chances(make_container):
    engine = make_container("random x { a { weight = 6 }, b, nothing { weight = 3 }, avoid_repeat = 0 }")
    heard = picks(engine, 4000)
    assert [heard.count(name) / 4000 for name in "ab-"] == pytest.approx([0.6, 0.1, 0.3], abs=0.025)
    assert "bb" in heard


@pytest.mark.parametrize(
    ("properties", "distance"), [("", 2), (", avoid_repeat = 2", 3), (", avoid_repeat = 9", 4)]
)
def test_the_latest_picks_are_left_out_but_one_child_stays(make_container, properties, distance):
    heard = picks(make_container(f"random x {{ a, b, c, d{properties} }}"), 400)
    places = [[index for index, letter in enumerate(heard) if letter == name] for name in "abcd"]
    assert min(later - earlier for each in places for earlier, later in pairwise(each)) == distance


@pytest.mark.known_fault
def test_shuffle_plays_every_child_once_a_round_and_never_twice_running(make_container):
    heard = picks(make_container("random x { a, b, c, d, shuffle = true }"), 10_000)
    rounds = Counter(heard[start : start + 4] for start in range(0, 10_000, 4))
    assert {"".join(sorted(each)) for each in rounds} == {"abcd"}
    assert len(rounds) == 24
    assert all(earlier != later for earlier, later in pairwise(heard))


@pytest.mark.known_fault
@pytest.mark.parametrize("shuffle", ["true", "false"])
def test_an_only_child_plays_every_time(make_container, shuffle):
    assert picks(make_container(f"random x {{ a, avoid_repeat = 3, shuffle = {shuffle} }}"), 4) == "aaaa"


def test_the_seed_decides_the_picks(make_container):
    first, again, other = (
        picks(make_container("random x { a, b, c, d }", seed=seed), 40) for seed in (5, 5, -6)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("a, b, c", "abcabcab"),
        ("a, b, c, ping_pong = true", "abcbabcb"),
        ("a, ping_pong = true", "aaaaaaaa"),
        ("a, nothing, b", "a-ba-ba-"),
        ("a, sequence { b, c }", "abacabac"),
    ],
)
def test_a_sequence_takes_one_step_at_each_play(make_container, declaration, expected):
    assert picks(make_container(f"sequence x {{ {declaration} }}"), 8) == expected


@pytest.mark.parametrize(("scope", "expected"), [("", "abcabc"), (", scope = object", "aabbcc")])
def test_scope_says_whether_game_objects_share_a_sequences_place(make_container, scope, expected):
    engine = make_container(f"sequence x {{ a, b, c{scope} }}")
    assert picks(engine, 6, engine.game_object(), engine.game_object()) == expected


@pytest.mark.parametrize(("scope", "each_repeats"), [("global", True), ("object", False)])
def test_scope_says_whether_game_objects_share_a_random_history(make_container, scope, each_repeats):
    engine = make_container(f"random x {{ a, b, scope = {scope} }}")
    heard = picks(engine, 20, engine.game_object(), engine.game_object())
    assert len(set(heard[::2])) == len(set(heard[1::2])) == (1 if each_repeats else 2)


def test_all_users_of_a_named_container_share_its_history(make_container):
    engine = make_container("sequence x { a, b, c }", "random user { x }\nevent use { play user }")
    assert picks(engine, 1) + picks(engine, 1, event="use") + picks(engine, 1) == "abc"


@pytest.mark.parametrize("means", ["handles", "stop_all", "action"])
def test_cancelled_picks_are_put_back(make_container, means):
    engine = make_container("sequence x { a, b, c, d }")
    assert picks(engine, 1) == "a"
    posts = [engine.post_event("go", at=10_000) for _ in range(2)]
    hear(engine, 16)
    if means == "handles":
        for post in reversed(posts):
            post.stop()
    else:
        engine.stop_all() if means == "stop_all" else engine.post_event("halt")
    assert picks(engine, 3) == "bcd"
    assert not hear(engine, 20_000).any()


def test_a_pick_that_a_delayed_stop_cuts_short_is_not_put_back(make_container):
    more = "event blip { play x, stop x { delay = 1 ms } }"
    engine = make_container("sequence x { a, b, c }", more, block_size=256)
    assert [play(engine, 512, "blip")[0] for _ in range(3)] == pytest.approx([0.1, 0.2, 0.4])


def test_a_pick_that_was_heard_is_not_put_back(make_container):
    engine = make_container('sequence x { "a.wav" { loop = forever }, b }')
    play(engine, 16)
    play(engine, 512, "halt")
    assert picks(engine, 1) == "b"
