from pathlib import Path

import akpy
from tests.rig import Wav, dc
from tests.system.test_docs import blocks_of, text_of


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    text = text_of("docs/graphs-in-the-game.md")
    monkeypatch.chdir(tmp_path)
    Path("range").mkdir()
    Path("range/range.ak").write_text(dict(blocks_of(text))["ak"], encoding="utf-8")
    for name in ("shot", "fence"):
        Wav(dc(100)).write(Path("range", f"{name}.wav"))
    assert akpy.build("range", "banks/range").warnings == ()
    blocks = [code for kind, code in blocks_of(text) if kind == "python"]
    exec("\n".join(blocks), {})
    assert capsys.readouterr().out.startswith("21.0\n(array([")
