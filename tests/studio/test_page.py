"""The Project view in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import akpy
from akpy.studio.server import Server
from tests.rig import Wav, dc, hear, open_engine
from tests.studio.link import call

expect.set_options(timeout=30_000)

HUM = """\
parameter level { range = 0..100, default = 100 }

sound hum "hum.wav" {
    volume by level { 0: -96 dB,   100: 0 dB }  # full at the top
}
event start { play hum }
"""


def select(page, name):
    page.get_by_role("treeitem", name=name, exact=True).click()
    expect(page.locator(".inspector h2")).to_have_text(name)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def level_of(file, out):
    akpy.build(file.parent, out)
    with open_engine(out) as engine:
        engine.post_event("start")
        return hear(engine, 1000)[-1]


def type_at_end(page, text):
    page.locator(".cm-line").last.click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text(text)


def test_dragging_a_curve_changes_one_number_and_the_sound(project, visit, tmp_path):
    file = project(HUM, hum=dc(4800))
    assert level_of(file, tmp_path) == pytest.approx(0.5)
    page = visit()
    select(page, "hum")
    (_, silent), (x, full) = centre(page.get_by_label("Point 1")), centre(page.get_by_label("Point 2"))
    page.mouse.move(x, full)
    page.mouse.down()
    page.mouse.move(x + 1, (silent + full) / 2, steps=3)
    page.mouse.up()

    expect(page.locator(".cm-content")).to_contain_text("100: -6 dB")
    assert file.read_text() == HUM.replace("100: 0 dB", "100: -6 dB")
    assert level_of(file, tmp_path) == pytest.approx(0.25, rel=0.01)

    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_label("y", exact=True)).to_have_value("0")
    assert file.read_text() == HUM
    page.keyboard.press("ControlOrMeta+Shift+z")
    expect(page.get_by_label("y", exact=True)).to_have_value("-6")


def test_points_are_added_shaped_nudged_and_removed(project, visit):
    file = project(HUM, hum=dc(4800))
    page = visit()
    select(page, "hum")
    (left, silent), (right, full) = centre(page.get_by_label("Point 1")), centre(page.get_by_label("Point 2"))
    page.mouse.dblclick((left + right) / 2, (silent + full) / 2)
    page.get_by_label("x", exact=True).fill("40")
    page.get_by_label("y", exact=True).fill("-9")
    page.get_by_label("y", exact=True).blur()
    page.get_by_label("shape").select_option("exp3")
    page.get_by_label("Point 2").press("ArrowRight")
    page.get_by_label("Point 1").press("Delete")
    expect(page.locator(".cm-content")).to_contain_text("{ 41: -9 dB exp3,")
    assert file.read_text() == HUM.replace("0: -96 dB", "41: -9 dB exp3")


def test_errors_show_as_one_types_and_a_save_reaches_the_file_and_the_tree(project, visit):
    file = project(b"\xef\xbb\xbfbus a\r\n")
    page = visit()
    type_at_end(page, "event `\U0001f3b5e\u0301` { play nobody }\n")
    expect(page.locator(".ak-error")).to_have_text("nobody")
    expect(page.locator(".ak-message")).to_contain_text("there is no audio object named 'nobody'")
    assert file.read_bytes() == b"\xef\xbb\xbfbus a\r\n"

    type_at_end(page, "tone nobody")
    expect(page.locator(".ak-message")).to_have_count(0)
    page.keyboard.press("ControlOrMeta+s")
    select(page, "nobody")
    assert (
        file.read_bytes()
        == "\ufeffbus a\r\nevent `\U0001f3b5e\u0301` { play nobody }\r\ntone nobody".encode()
    )


def test_a_page_outlives_its_file_and_its_server_and_keeps_the_unsaved_text(tmp_path, browser):
    (tmp_path / "a.ak").write_text("bus a\n")
    with browser.new_page() as page:
        links = []
        page.on("websocket", lambda link: links.append(link))
        page.clock.install()
        with Server(tmp_path) as server:
            page.goto(server.url)
            type_at_end(page, "bus mine")
            (tmp_path / "a.ak").unlink()
            expect(page.get_by_role("alert")).to_contain_text("This file has been deleted on disk.")
            assert call(server, "files.check", drafts={"a.ak": "bus mine"}) == []
        expect(page.get_by_text("The studio's server has gone.")).to_be_visible()
        for _ in range(4):
            page.clock.run_for(2000)
            page.wait_for_timeout(50)
        assert len(links) <= 2
        expect(page.locator(".cm-content")).to_contain_text("bus mine")


def test_a_small_window_has_room_for_a_name_beside_its_buttons_and_clips_a_broken_node(project, visit):
    project("tone footstep_grass\ngraph g { let a = (" + "1 + " * 40 + "}")
    page = visit()
    page.set_viewport_size({"width": 1280, "height": 720})
    overflow = "element => element.scrollWidth - element.clientWidth"
    try:
        name = page.get_by_role("row").get_by_text("footstep_grass", exact=True)
        name.click()
        assert name.evaluate(overflow) == 0
        page.get_by_role("tab", name="Graphs").click()
        assert page.locator(".node.broken").evaluate(overflow) < 20  # its pin stands out
    finally:
        page.set_viewport_size({"width": 1440, "height": 900})


def test_enter_in_the_search_prefers_the_very_name(project, visit):
    project("event play_wind { play wind }\ntone wind")
    page = visit()
    expect(page.get_by_role("treeitem", name="wind", exact=True)).to_be_visible()
    page.get_by_label("Search").fill("wind")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector h2")).to_have_text("wind")


def test_a_broken_project_opens_and_a_repair_on_disk_shows_by_itself(project, visit):
    file = project("tone beep { volume = loud }\n")
    page = visit()
    expect(page.locator(".health")).to_have_text("1 error")
    expect(page.locator(".ak-error")).to_have_text("loud")
    file.write_text("tone boop { volume = -3 dB }\n")
    expect(page.locator(".health")).to_have_text("No problems")
    expect(page.locator(".cm-content")).to_contain_text("boop")
    expect(page.get_by_role("row", name="boop")).to_contain_text("-3.0 dB")


def test_unsaved_text_and_a_change_on_disk_leave_the_choice_to_the_user(project, visit):
    file = project("bus a\n")
    page = visit()
    type_at_end(page, "bus mine")
    file.write_text("bus theirs\n")
    expect(page.get_by_role("alert")).to_contain_text("This file has changed on disk.")
    page.keyboard.press("ControlOrMeta+s")
    page.get_by_role("button", name="Keep the disk's version").click()
    expect(page.locator(".cm-content")).to_have_text("bus theirs")
    assert file.read_text() == "bus theirs\n"

    type_at_end(page, "bus mine")
    file.write_text("bus other\n")
    page.get_by_role("button", name="Overwrite").click()
    expect(page.get_by_role("button", name="Save")).to_be_hidden()
    assert file.read_text() == "bus theirs\nbus mine"
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".cm-content")).to_have_text("bus other")


def test_a_file_that_changes_during_a_drag_is_not_overwritten_unasked(project, visit):
    file = project(HUM, hum=dc(4800))
    page = visit()
    select(page, "hum")
    x, y = centre(page.get_by_label("Point 2"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 80, y)
    file.write_text(f"{HUM}bus theirs\n")
    expect(page.locator(".cm-content")).to_contain_text("bus theirs")
    page.mouse.up()
    expect(page.get_by_role("dialog")).to_contain_text("test.ak has changed on disk")
    page.get_by_role("button", name="Keep the disk's version").click()
    expect(page.get_by_label("x", exact=True)).to_have_value("100")
    assert file.read_text() == f"{HUM}bus theirs\n"


def test_a_name_full_of_html_stays_text(project, visit):
    name = "<img src=x onerror=alert(1)><b>&amp;"
    text = f"""
        parameter `{name}`
        bus `{name}!`
        sound `{name}?` "a.wav" {{ bus = `{name}!`, volume by `{name}` {{ 0: 0 dB }} }}
        event go {{ play `{name} missing` }}"""
    project(text, a=Wav(dc(4800), markers=[(100, name)]))
    page = visit()
    select(page, f"{name}?")
    for place in (".table", ".curve h3", ".facts", ".cm-content", ".ak-message"):
        expect(page.locator(place)).to_contain_text(name)
    page.get_by_role("tab", name="Problems").click()
    expect(page.get_by_role("listbox", name="Problems")).to_contain_text(name)
    expect(page.locator(".stage img[src=x], .stage b")).to_have_count(0)


def test_a_long_list_is_searched_sorted_and_walked_by_keyboard(project, visit):
    project(
        "".join(f'sound s{n} "a.wav" {{ volume = {(n * 7 % 500) / -10} dB }}\n' for n in range(500)), a=dc(48)
    )
    page = visit()
    rows = page.locator(".table .list-row")
    expect(page.get_by_role("tab", name="Sounds")).to_contain_text("500")
    assert rows.count() < 50
    page.get_by_role("columnheader", name="Volume").click()
    expect(rows.first).to_have_text(re.compile(r"s357.*-49\.9 dB"))
    rows.first.click()
    page.keyboard.press("End")
    expect(page.locator(".inspector h2")).to_have_text("s0")

    page.keyboard.press("/")
    page.keyboard.type("S49")
    expect(page.get_by_role("tab", name="Sounds")).to_contain_text("11 of 500")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".inspector h2")).to_have_text("s490")
    expect(page.locator(".cm-activeLine")).to_contain_text("sound s490 ")
