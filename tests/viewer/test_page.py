from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from lamplighter import read_replay
from lamplighter.replay.model import Branch, Fault
from lamplighter.viewer.hints import generate_hints
from lamplighter.viewer.page import render_html, write_game_page, write_viewer_script
from lamplighter.viewer.view_model import build_view_model
from tests.replay.samples import get_fixture_path, load_fixture_document, write_sample
from tests.viewer.browser import click_cell, evaluate_in_page, open_page

REPLAY = read_replay(get_fixture_path("cli"))
GAMES = list(REPLAY.states())
MARKUP = "</script><img src=x onerror=alert(1)> $view_model"


@pytest.fixture
def open_replay(page, tmp_path):
    def open_replay(replay, turn=0, explanations=None):
        path = tmp_path / "page.html"
        path.write_text(render_html(build_view_model(replay, explanations)), "utf-8")
        open_page(page, f"{path.as_uri()}#turn={turn}")

    return open_replay


def locate_property(page, name):
    return page.locator(f'#details [data-property="{name}"]').first


def capture_board(page):
    return evaluate_in_page(
        page, "board.draw(); return document.getElementById('board').toDataURL()"
    )


def click_unit(page, unit):
    click_cell(page, int(unit["x"]), int(unit["y"]))


def test_keyboard_mouse_and_url_change_the_turn(page, open_replay):
    open_replay(REPLAY, 20)
    turn = page.locator("#turn")
    for key, expected in [
        *(("ArrowRight", 21), ("Shift+ArrowRight", 31), ("ArrowLeft", 30), ("End", 75)),
        *(("ArrowRight", 75), ("Home", 0), (".", 6), (".", 30), (",", 6)),
    ]:
        page.keyboard.press(key)
        expect(turn).to_have_text(str(expected))
    page.click("#next")
    page.wait_for_url("**#turn=7")
    page.reload()
    expect(turn).to_have_text("7")

    box = page.locator("#timeline").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 25)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 60 / 75, 100)
    page.mouse.up()
    expect(turn).to_have_text("60")

    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#speed")).to_have_value("4")
    page.keyboard.press("Space")
    expect(turn).to_have_text("75")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")


def test_the_phase_and_the_timeline_follow_the_day_cycle(page, open_replay):
    open_replay(REPLAY, 29)
    for key, expected in [
        ("Escape", "Day 1 · night in 1"),
        ("ArrowRight", "Night 1 · day in 10"),
        ("Shift+ArrowRight", "Day 2 · night in 30"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#phase")).to_have_text(expected)
    expect(page.locator("#timeline .tick")).to_have_text(["0", "40"])
    expect(page.locator("#timeline .night")).to_have_attribute("d", "M30 0V1H40V0ZM70 0V1H75V0Z")


@pytest.mark.parametrize(("turn", "next_turn"), [(39, 40), (40, 39)])
def test_the_animation_interpolates_across_the_end_of_a_cycle(page, open_replay, turn, next_turn):
    open_replay(REPLAY, turn)
    script = """
    const { createScene } = await import("scene.js");
    state.showTurn(argument);
    return [0, 0.5, 1].map((progress) => createScene(null, state, progress).cycleTurn);
    """
    assert evaluate_in_page(page, script, next_turn) == [turn % 40, 39.5, next_turn % 40]


def test_displayed_values_match_the_engine(page, open_replay):
    open_replay(REPLAY, 71)
    game = GAMES[71]
    for chart, values in [
        ("tiles", game.tile_counts),
        ("units", game.unit_counts),
        ("research", game.research),
        ("fuel", (17 + 37 + 124, 77)),
    ]:
        expect(page.locator(f"[data-chart={chart}] b")).to_have_text([*map(str, values)])

    unit = max(game.units(0), key=lambda unit: unit["cargo"][0])
    click_unit(page, unit)
    expect(page.locator("#details h3").first).to_contain_text(f"Worker u_{unit['id']}")
    expect(locate_property(page, "Cargo")).to_have_text(f"{unit['cargo'][0]} wood")

    tile = next(line.split() for line in game.observation() if line.startswith("ct 1 c_7"))
    click_cell(page, int(tile[3]), int(tile[4]))
    expect(locate_property(page, "Fuel")).to_have_text("77, for 0.3 nights")
    expect(locate_property(page, "Forecast")).to_have_text("dark on turn 74 unless fed")

    _, name, x, y, amount = game.observation()[2].split()
    click_cell(page, int(x), int(y))
    expect(locate_property(page, "Resource")).to_have_text(f"{amount} {name}")

    rejections = [f"{command} {reason}" for _, command, reason in GAMES[72].dropped]
    assert rejections
    expect(page.locator('[data-list="Dropped commands"] li')).to_have_text(rejections)


def test_zoom_pan_and_follow(page, open_replay):
    open_replay(REPLAY)
    click_unit(page, GAMES[0].units(1)[0])
    camera_script = "board.draw(); return [board.camera.cellSize, ...board.camera.center]"
    initial_camera = evaluate_in_page(page, camera_script)
    page.keyboard.press("+")
    page.mouse.move(640, 300)
    page.mouse.wheel(0, -300)
    page.wait_for_timeout(100)
    zoomed_camera = evaluate_in_page(page, camera_script)
    assert zoomed_camera[0] > 2 * initial_camera[0]
    page.mouse.down()
    page.mouse.move(640 + zoomed_camera[0], 300)
    page.mouse.up()
    assert evaluate_in_page(page, camera_script)[1] == pytest.approx(zoomed_camera[1] - 1)

    page.keyboard.press("f")
    page.keyboard.press("Shift+ArrowRight")
    unit = GAMES[10].units(1)[0]
    expect(locate_property(page, "At")).to_have_text(f"{unit['x']}, {unit['y']}")
    assert evaluate_in_page(page, camera_script)[1:] == pytest.approx(
        [unit["x"] + 0.5, unit["y"] + 0.5], abs=2
    )
    page.keyboard.press("End")
    expect(page.locator("#details")).to_contain_text("Lost in the night")
    page.keyboard.press("0")
    assert evaluate_in_page(page, camera_script) == initial_camera


def test_every_overlay_and_annotation_changes_the_board(page, open_replay):
    annotations = ["dc 1 1", "dx 1 1", "dl 1 1 4 4", "dt 3 3 'hello there' 20"]
    commands = [([annotation], []) for annotation in annotations] + [([], [])]
    open_replay(replace(REPLAY, commands=commands, ranks=None))
    for key in "666623":
        before = capture_board(page)
        page.keyboard.press(key)
        assert capture_board(page) != before, key
        page.keyboard.press(key)
        page.keyboard.press("ArrowRight")


def test_names_annotations_and_logs_cannot_inject_markup(page, open_replay):
    commands = [([f"dst '{MARKUP}'", MARKUP, f"dt 1 1 '{MARKUP}' 16"], [])]
    logs, branch = {0: (MARKUP, "")}, Branch(0, MARKUP)
    open_replay(replace(REPLAY, teams=(MARKUP, "b"), commands=commands, logs=logs, branch=branch))
    for selector in ".score h2", "[data-list=Notes] li", "[data-list=Logs] pre", "#messages code":
        expect(page.locator(selector).first).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_explanations_win_probability_and_branch_are_displayed(page, open_replay):
    replay = read_replay(get_fixture_path("format-1"))
    explanation = replay.explanations[3][0]
    replay.explanations[0] = None, explanation | {"win_chance": 0.75}
    open_replay(replay, 3)
    expect(page.locator("#team-explanations .stance")).to_have_text("opening")
    expect(page.locator("[data-chart=win-probability] b")).to_have_text(["63%", "37%"])
    expect(page.locator("[data-chart=win-probability] .turning-point")).to_have_attribute(
        "title", "Turn 3: first goes from 25% to 62% to win"
    )
    expect(page.locator("#timeline .branch")).to_have_attribute("data-turn", "3")
    expect(page.locator("#result")).to_contain_text("second (team 1) stopped on turn 4")

    page.click("#team-explanations .chip")
    expect(page.locator(".explanation p")).to_have_text("north: wood is near")
    expect(locate_property(page, "Target")).to_have_text("5, 0")
    expect(locate_property(page, "Next best")).to_have_text("build")
    expect(page.locator(".alternatives td")).to_have_text(["north", "75%", "stay", "25%"])
    expect(page.locator(".tag.hint")).to_have_count(0)
    click_unit(page, GAMES[3].units(1)[0])
    expect(page.locator(".probability-bars")).to_have_text("The other side expectswest100%")


def test_the_deciding_step_and_the_alternatives_are_displayed(page, open_replay):
    cell = int(GAMES[0].units(0)[0]["cell"])
    entry = {
        "id": 1,
        "job": "build",
        "target": cell - 24,
        "route": [cell, cell - 12, cell - 24],
        "reason": "why",
        "action": "north",
        "decided_by": "filter",
        "filter": "unsafe move",
        "overruled": "west",
        "preferences": {"west": 0.8, "north": 0.2},
        "scores": {"north": 0, "stay": -1.5},
        "search_gains": {"stay": -0.02},
    }
    explanations = {0: ({"stance": "opening", "units": [entry], "tiles": []}, None)}
    open_replay(replace(REPLAY.until(0), commands=[(["m u_1 n"], [])], explanations=explanations))
    page.click("#team-explanations .chip")
    expect(locate_property(page, "Decided by")).to_have_text("the unsafe move filter")
    expect(locate_property(page, "Instead of")).to_have_text("west")
    expect(locate_property(page, "Route")).to_have_text("2 steps")
    expect(page.locator(".alternatives tr")).to_have_text(
        ["ActionNetworkScoreSearch", "north20%0.00–", "stay–-1.50-0.02", "west80%––"]
    )


def test_a_unit_without_a_route_shows_where_it_really_went(page, open_replay):
    open_replay(replace(REPLAY.until(0), commands=[(["m u_1 n"], []), ([], []), (["m u_1 w"], [])]))
    script = """
    const { Renderer } = await import("renderer.js");
    const lines = [];
    Renderer.prototype.drawLine = (points) => lines.push(points);
    state.setSelection({ unitId: 1 });
    board.draw();
    return lines.at(-1);
    """
    x, y = GAMES[0].units(0)[0][["x", "y"]].tolist()
    assert evaluate_in_page(page, script) == [[x, y], [x, y - 1], [x - 1, y - 1]]


def test_turns_before_a_takeover_keep_their_players_names(page, open_replay):
    open_replay(replace(REPLAY.create_branch(9, "a.json"), teams=("human", "b/main.py")), 8)
    expect(page.locator(".score h2")).to_have_text(["a/main.py", "b/main.py"])
    expect(page.locator("[data-list=Events]")).to_contain_text("a/main.py takes the lead")
    expect(page.locator("[data-list=Events]")).to_contain_text("9human takes over from a/main.py")
    page.keyboard.press("End")
    expect(page.locator(".score h2")).to_have_text(["human", "b/main.py"])


def test_hints_are_labelled(page, open_replay):
    replay = REPLAY.until(3)
    open_replay(replay, explanations=generate_hints(replay))
    expect(page.locator("#team-explanations .tag")).to_have_text(["Hint", "Hint"])
    page.locator("#team-explanations .chip[data-unit]").first.click()
    expect(locate_property(page, "Suggests")).to_be_visible()


def test_a_recording_that_starts_on_turn_1_fits_a_small_window(page, open_replay, tmp_path):
    document = load_fixture_document("cli-stateful") | {"version": "3.0.0"}
    del document["stateful"][0]
    page.set_viewport_size({"width": 360, "height": 640})
    open_replay(read_replay(write_sample(tmp_path, document)))
    expect(page.locator("#turn")).to_have_text("1")
    expect(page.locator("#result")).to_contain_text("Shown as recorded")
    for selector in "#board", "#timeline", "#play", "#help-open":
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)


def test_a_replay_renders_in_a_notebook(page):
    page.set_content(REPLAY._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator("#turn")).to_have_text("0")
    frame.locator("#next").click()
    expect(frame.locator("#turn")).to_have_text("1")
    page.wait_for_timeout(200)  # longer than the delay of the URL update


def test_a_faults_whole_cause_and_the_logs_are_displayed_as_text(page, open_replay):
    cause, log = f"crashed:\n  bot.py, line 3\n{MARKUP}", f"Traceback\n  {MARKUP}\n"
    logs = {2: ("", "first\n  second"), 5: ("", log)}
    open_replay(replace(REPLAY.until(5), faults=[Fault(1, 5, cause)], logs=logs))
    expect(page.locator("#result")).to_contain_text("stopped on turn 5: crashed.")
    page.click("#faults summary")
    page.get_by_text("Next: turn 2").click()
    assert page.locator("#faults pre").all_inner_texts() == [cause, log]
    assert page.locator("[data-list=Logs] pre").inner_text() == "first\n  second"


def test_a_sites_pages_share_one_script_on_disk_and_on_a_server(browser, tmp_path):
    write_viewer_script(tmp_path / "games")
    write_game_page(replace(REPLAY, teams=("é", MARKUP)), tmp_path / "games/1.html")
    assert (tmp_path / "games/1.html").stat().st_size < 10_000
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            for root in tmp_path.as_uri(), f"http://127.0.0.1:{server.server_port}":
                open_page(page, f"{root}/games/1.html#turn=9")
                expect(page.locator(".score h2")).to_have_text(["é", MARKUP])
                expect(page.locator("#phase")).to_have_text("Day 1 · night in 21")
                assert page.evaluate("document.compatMode") == "CSS1Compat"
        finally:
            server.shutdown()
