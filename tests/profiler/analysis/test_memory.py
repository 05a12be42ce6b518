from tests.profiler.analysis.scenes import Scene, build


def test_the_audio_in_memory_holds_until_the_capture_ends(tmp_path):
    scene = Scene(build(tmp_path), tmp_path / "run.akcap")
    scene.wait(1.5)
    held = scene.engine.stats().media_bytes
    assert held and set(scene.end().capture.table("status")["media_bytes"].tolist()) == {held}
