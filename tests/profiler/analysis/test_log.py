from akpy.profiler.analysis.log import Log
from tests.profiler.analysis.scenes import shoot


def test_lines_are_in_order_and_filtered_by_kind_and_by_every_word(banks, tmp_path):
    run = shoot(banks, tmp_path / "run.akcap", 3)
    posts = Log(run, {"posts"})
    assert [(line.time, line.object, line.text) for line in posts.lines(0, 9)] == [
        (0.0, "boy", "step"),
        (0.5, "boy", "shot"),
        (0.6, "boy", "shot"),
        (0.7, "boy", "shot"),
    ]
    assert [posts.index_at(time) for time in (0, 0.55, 0.6, 1e30)] == [0, 2, 2, 4]
    steals = Log(run, {"posts", "voices"}, ["boy", "stol"])
    assert [(line.time, line.what) for line in steals.lines(0, 9)] == [
        (0.6, "voice stolen"),
        (0.7, "voice stolen"),
    ]
    assert len(Log(run, {"posts", "voices"}, ["boy", "nobody"])) == 0


def test_a_voice_that_starts_virtual_is_found_by_that_word(scene):
    scene.boy.set_rtpc("nearness", 0)
    scene.boy.post_event("hum")
    scene.boy.post_event("shot")
    scene.wait(0.1)
    [line] = Log(scene.end(), {"voices"}, ["virtual"]).lines(0, 9)
    assert line.text.startswith("hum started as a virtual voice")


def test_calls_syncs_notes_and_faults_are_put_into_words(scene):
    scene.boy.set_position((1, 0, 0))
    scene.boy.set_rtpc("nearness", 0.5, over=2)
    scene.engine.set_rtpc("nearness", 0)
    scene.engine.set_state("mood", "tense")
    scene.engine.note("stamina", 0.25, gait="run")
    for _ in range(3):
        scene.boy.post_event("hum")
    scene.wait(1)
    log = Log(scene.end(), {"calls", "syncs", "parameters", "game", "faults"})
    lines = [(line.what, line.text) for line in log.lines(0, len(log))]
    assert {
        ("set_position", "1, 0, 0"),
        ("set_rtpc", "nearness = 0.5 over 2 s"),
        ("set_rtpc", "nearness = 0"),
        ("parameter", "nearness = 0.5 over 2 s"),
        ("state", "mood = tense over 1 s"),
        ("stamina", "0.25, gait = run"),
    } <= set(lines)
    assert any(text.startswith("clipped samples: ") for _, text in lines)
