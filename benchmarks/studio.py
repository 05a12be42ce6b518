"""The studio with 10,000 sounds, in a real browser. Each time runs until the page has been drawn."""

import statistics
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page

from akpy.studio.server import Server
from benchmarks.browser import MISSING, chromium, find_chromium
from benchmarks.figures import Figure
from benchmarks.projects import noises

_FILES, _CONTAINERS, _SOUNDS = 20, 50, 10
_RUNS = 7

# Within the page, so that the way from Python to the browser is not counted.
_TIME_IT = """async ([selector, text, awaited]) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const [element, start] = [document.querySelector(selector), performance.now()];
    if (text === null) element.click();
    else Object.assign(element, { value: text }).dispatchEvent(new Event("input"));
    const title = () => document.querySelector(".inspector h2")?.textContent;
    while (awaited && title() !== element.firstChild.textContent) await new Promise((go) => setTimeout(go));
    await frame();
    return performance.now() - start;
}"""


def measure() -> Iterator[Figure]:
    if not find_chromium():
        print(f"  {MISSING}")
        return
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        _write_project(Path(folder))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        with Server(Path(folder)) as server:
            _open(page, server.url)
            yield Figure(
                "10,000 sounds: from the start to the list", time.perf_counter() - start, "s", at_most=5
            )
            page.wait_for_selector("text=Reading audio", state="hidden")
            yield Figure("... until all their audio has been read", time.perf_counter() - start, "s")
            yield Figure(
                "open the page again", _median(lambda _: _open(page, server.url)), "ms", at_most=1500
            )
            yield from _interactions(page)


def _interactions(page: Page) -> Iterator[Figure]:
    def timed(selector: str, text: str | None = None, awaits_title: bool = False) -> float:
        return float(page.evaluate(_TIME_IT, [selector, text, awaits_title]))

    queries = ["s", "st", "step", "step_1", "step_12_3", "wav", ""]
    searches = [timed(".search input", query) for query in queries]
    yield Figure("search, the slowest of 7", max(searches), "ms", at_most=100)
    sorts = [timed(f".table-head button:nth-child({column})") for column in (2, 3, 9, 10, 11, 13, 1)]
    yield Figure("sort, the slowest of 7 columns", max(sorts), "ms", at_most=100)
    selects = [timed(f".table .list-row:nth-child({run + 1})", None, True) for run in range(_RUNS)]
    yield Figure("select a sound", statistics.median(selects), "ms", at_most=100)

    def type_a_fault(run: int) -> float:
        start = time.perf_counter()
        page.keyboard.insert_text(f"\nfault_{run}\n")
        page.wait_for_function("run => document.querySelectorAll('.ak-message').length > run", arg=run)
        return 1000 * (time.perf_counter() - start)

    page.locator(".cm-content").focus()
    page.keyboard.press("ControlOrMeta+Home")
    yield Figure("from a key to its error", _median(type_a_fault), "ms")


def _median(run: Callable[[int], float]) -> float:
    return statistics.median(map(run, range(_RUNS)))


def _open(page: Page, url: str) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(url)
    page.wait_for_function("() => document.querySelector('.table .list-row')")
    return 1000 * (time.perf_counter() - start)


def _write_project(folder: Path) -> None:
    audio = iter(noises(_FILES * _CONTAINERS * _SOUNDS, 4800))
    (folder / "shared.ak").write_text("parameter speed\n")
    for area in range(_FILES):
        (folder / f"area_{area}").mkdir()
        lines = [f"bus area_{area}"]
        for container in range(_CONTAINERS):
            name = f"step_{area}_{container}"
            lines += [f"event {name} {{ play {name} }}", f"random {name} {{", f"    bus = area_{area}"]
            lines.append("    volume by speed { 0: -12 dB, 100: 0 dB }")
            for sound in range(_SOUNDS):
                path = f"area_{area}/{name}_{sound}.wav"
                lines.append(f'    "{path}" {{ volume = {-((container * 7 + sound) % 24)} dB }}')
                with wave.open(str(folder / path), "wb") as file:
                    file.setparams((1, 2, 48_000, 0, "NONE", ""))
                    file.writeframes(next(audio).tobytes())
            lines.append("}")
        (folder / f"area_{area}.ak").write_text("\n".join(lines) + "\n")
