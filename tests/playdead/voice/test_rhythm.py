import numpy as np
import pytest

from tests.playdead.voice import lock
from tests.playdead.voice.game import BARE, alternates
from tests.rig import RATE, build_project, dc, largest_step


@pytest.fixture(scope="module", params=lock.LENGTHS, ids=str)
def clicks(request, tmp_path_factory):
    return lock.build_clicks(tmp_path_factory.mktemp("clicks"), *request.param)


@pytest.mark.parametrize(("fps", "limit"), [(30, 0.040), (60, 0.025), (144, 0.025)])
def test_breaths_lock_to_the_right_foot_and_follow_a_change_of_cadence(clicks, fps, limit):
    random = np.random.default_rng(fps)
    for cadence in (2.6, 2.99, 3.3, 3.6):
        for change in (0.9, 1.1):
            worst = lock.measure(clicks, fps, cadence, change, idle=random.uniform(0, 4))
            assert worst.steady <= limit
            assert worst.changing <= 0.080
            assert worst.closest >= 0.25


@pytest.mark.parametrize("idle", np.linspace(1.3, 2.5, 7))
def test_the_phase_never_jumps_on_its_way_to_the_beat(game, idle):
    game.play(idle)
    phases = []
    game.play(8, cadence=3.3, each_frame=lambda: phases.append((game.voice.mode, game.voice.breath_phase)))
    first = [mode for mode, _ in phases].index("rhythmic")
    rates = np.diff([phase for _, phase in phases[first - 1 :]]) % 1 * game.fps
    assert 1 < rates.min() < rates.max() < 2.8
    assert abs(game.voice.phase_error) < 0.02
    assert game.voice.run_phase == pytest.approx((game.time - game.rights[-1]) * 1.65, abs=0.03)
    assert alternates(game.breaths)


def test_the_rhythm_starts_from_the_pace_of_the_last_breaths_and_eases_over(make_game, tmp_path):
    game = make_game(build_project(tmp_path, BARE, inhale=dc(2 * RATE), exhale=dc(2 * RATE)))
    game.play(3.4)
    game.play(6, cadence=3)
    periods = np.diff(game.starts)
    assert periods[:2] == pytest.approx([2, 2])
    assert 0.75 < periods[2] < 1.5
    assert periods[-1] == pytest.approx(2 / 3, abs=0.01)


def test_a_limp_does_not_draw_the_breath_off_the_right_foot(game):
    for _ in range(14):
        right = game.time
        game.voice.footstep("right", gait="jog")
        game.play(0.25)
        game.voice.footstep("left", gait="jog")
        game.play(0.45)
    assert np.abs(game.starts - right).min() < 0.025


def test_a_breath_that_still_sounds_yields_without_a_click(make_game, tmp_path):
    rise = np.minimum(np.arange(2 * RATE) / 2400, 1) * 0.5
    game = make_game(build_project(tmp_path, BARE, inhale=rise, exhale=rise))
    game.play(0.5)
    game.play(8, cadence=3.2)
    assert len(game.breaths) > 10
    assert largest_step(game.samples) < 3e-4
    assert game.samples.max() < 0.5 + 1e-6


@pytest.mark.parametrize(
    ("gait", "mode"), [("sneak", "continuous"), ("walk", "continuous"), ("jog", "rhythmic")]
)
def test_only_running_sets_a_rhythm(game, gait, mode):
    game.gait = gait
    game.play(3, cadence=3)
    assert game.voice.mode == mode


@pytest.mark.parametrize("seconds", [6.0, 6.15, 6.3, 6.45, 6.6])
@pytest.mark.parametrize("walks_on", [False, True])
def test_the_end_of_a_run_leaves_no_gap(game, seconds, walks_on):
    game.play(seconds, cadence=3)
    game.gait = "walk"
    game.play(0.85, cadence=3 * walks_on)
    assert game.voice.mode == "continuous"
    game.play(3)
    assert "silence" not in game.clips(since=seconds + 0.85)
    assert 0.25 < np.diff(game.starts).min() < np.diff(game.starts).max() < 0.85
    assert alternates(game.breaths)


def test_a_change_reaches_the_next_breath_of_a_run_and_keeps_the_beat(game):
    game.play(8.1, cadence=3)
    count = len(game.breaths)
    game.voice.emotion = "frantic"
    game.play(2, cadence=3)
    assert {breath.emotion for breath in game.breaths[count:]} == {"frantic"}
    assert game.starts[-3:] == pytest.approx(game.rights[-3:], abs=0.025)


def test_the_beat_is_found_again_after_a_jump(game):
    game.play(6, cadence=3)
    game.voice.jump()
    game.play(0.8)
    game.voice.land(impact=0.1)
    game.play(6.3, cadence=3)
    assert game.starts[-3:] == pytest.approx(game.rights[-3:], abs=0.025)
    assert alternates(game.breaths)


@pytest.mark.parametrize("cadence", [1.1, 9, 60])
def test_absurd_cadences_leave_the_breathing_sane(game, cadence):
    game.play(8, cadence=cadence)
    assert 0.25 <= np.diff(game.starts).min() <= np.diff(game.starts).max() <= 2.5
    assert game.starts[-1] > 5.5


@pytest.mark.parametrize(
    ("fps", "cadence", "idle"), [(30, 2.9599, 0.934), (30, 2.84156, 1.556), (60, 2.9174, 1.57)]
)
def test_breaths_queued_at_a_faster_pace_do_not_overtake_the_next(tmp_path, fps, cadence, idle):
    banks = lock.build_clicks(tmp_path, 0.3, 0.35)
    assert lock.measure(banks, fps, cadence, 1, idle).closest >= 0.25
