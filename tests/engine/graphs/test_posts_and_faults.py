import numpy as np
import pytest

from tests.rig import RATE, dc, fit_tone, hear, play, steps, tone


def test_a_graph_posts_on_its_own_game_object(make_engine):
    text = """
        switch_group surface { grass, metal }
        switch step by surface { case grass: "a.wav", case metal: "b.wav" }
        graph g { post_event(step, timer(0.1)) }
        event step { play step }
        event go { play g }
    """
    engine = make_engine(text, **steps(1))
    boy = engine.game_object()
    boy.set_switch("surface", "metal")
    boy.post_event("go")
    samples = hear(engine, 10_240)
    assert np.flatnonzero(samples).tolist() == [256, 4864, 9728] and samples[256] == pytest.approx(0.2)
    assert engine.post_event("step").id == 2


@pytest.mark.parametrize("order", [("gun", "gun", "bird"), ("bird", "gun", "gun")])
@pytest.mark.parametrize("block_size", [64, 400])
def test_a_message_arrives_one_step_later_in_any_order(make_engine, order, block_size):
    text = """
        graph gun { input loudness = 0, send(gunfire, timer(0.1, wait_first: true), loudness) }
        graph bird { let news = receive(gunfire), wave("a.wav", news.trigger, gain: news.value) }
        event gun { play gun }
        event bird { play bird }
    """
    engine, levels = (
        make_engine(text, a=dc(1), block_size=block_size),
        [0.5, 0.25][:: 1 - 2 * (order[0] > "c")],
    )
    for event in order:
        engine.post_event(event, inputs={"loudness": levels.pop()} if event == "gun" else None)
    samples = hear(engine, 10_000)
    assert np.flatnonzero(samples).tolist() == [4864, 9728] and set(samples) == {0, 0.25}


RUNAWAYS = {
    "division": ('input x = 0, let ratio = x / x, wave("a.wav", gain: ratio)', "`g`, node `ratio`"),
    "signal": ("input x = 0, let loud = oscillator().sine / x, output(loud, 0)", "`g`, node `loud`"),
    "voices": ('let w = wave("a.wav", timer(0), loop: true)', "`g`, node `w`: the graph has 64 voices"),
    "waiting": ('let w = wave("a.wav", timer(0), delay: 100)', "`g`, node `w`: the graph has 64 voices"),
    "posts": ("post_event(tick, timer(0))", "`g`: it posts `tick` without end"),
    "chain": ("post_event(bad), done when true", "`g`: it posts `bad` without end"),
    "doubling": (
        'post_event(bad), post_event(bad), wave("a.wav", loop: true)',
        "`g`: it posts `bad` without",
    ),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_bounded_and_reported_once(make_engine, caplog, name):
    body, message = RUNAWAYS[name]
    text = f"""
        graph g {{ {body} }}
        sound hum "hum.wav" {{ loop = forever }}
        sound tick "a.wav"
        event bad {{ play g }}
        event tick {{ play tick }}
        event go {{ play hum }}
    """
    engine = make_engine(text, a=dc(100, 1e-6), hum=tone(4800))
    engine.post_event("bad")
    amplitude, rest = fit_tone(play(engine, 3 * RATE), 480)
    assert amplitude == pytest.approx(0.5, rel=1e-4) and np.abs(rest).max() < 1e-3
    stats = engine.stats()
    assert stats.real_voices + stats.virtual_voices <= 131 and stats.instances <= 131
    engine.post_event("bad")
    hear(engine, RATE)
    engine.stop_all()
    hear(engine, 1024)
    assert engine.stats().instances == 0
    (logged,) = caplog.messages
    assert message in logged
    caplog.clear()
