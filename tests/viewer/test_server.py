"""End-to-end tests of `lamplighter play human`, run in a subprocess."""

import json
import os
import resource
import signal
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lamplighter import Game, InputError, Replay, read_replay
from lamplighter.cli.human import get_recorded_players
from lamplighter.replay.model import Branch
from tests.arena.bots import LAMPLIGHTER, RANDOM_BOT_SOURCE, write_bot
from tests.replay.samples import get_fixture_path
from tests.viewer.browser import click_cell, open_page, press_keys, wait_for_text


@pytest.fixture
def start_game(tmp_path):
    processes = []

    def start_game(*arguments):
        process = subprocess.Popen(
            [*LAMPLIGHTER, "play", *map(str, arguments), "--out", "game.json", "--json"],
            cwd=tmp_path,
            env=os.environ | {"BROWSER": "true"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        return process, process.stderr.readline().split()[-1]

    yield start_game
    for process in processes:
        process.kill()
        process.communicate()


def send_request(url, body=None, **headers):
    url_parts = urlsplit(url)
    if body:
        headers = {"Origin": f"http://{url_parts.netloc}"} | headers
    connection = HTTPConnection(url_parts.netloc)
    headers = {name: value for name, value in headers.items() if value}
    connection.request(
        "POST" if body else "GET", f"/?{url_parts.query}", body and json.dumps(body), headers
    )
    status = connection.getresponse().status
    connection.close()
    return status


def test_a_full_game_with_keyboard_and_mouse(page, start_game, tmp_path):
    process, url = start_game(
        "human", write_bot(tmp_path / "opponent", RANDOM_BOT_SOURCE), "--seed", 7, "--size", 12
    )
    open_page(page, url)
    turn, pressed_button = page.locator("#turn"), page.locator("#order-panel [aria-pressed=true]")
    x, y = Game(7, 12).units(0)[0][["x", "y"]].tolist()

    click_cell(page, x, y)
    expect(page.locator("[data-action=build]")).to_be_disabled()
    press_keys(page, "h")
    expect(page.locator("#order-panel")).to_contain_text("Hint: ")
    click_cell(page, x, y - 1)
    press_keys(page, "Enter")
    expect(page.locator('[data-property="At"]')).to_have_text(f"{x}, {y - 1}")
    press_keys(page, "u")
    expect(turn).to_have_text("0")
    expect(pressed_button).to_contain_text("North")

    press_keys(page, "a", "e", "x", "q", "g", "ArrowUp", "ArrowUp", "Enter", "Enter")
    expect(turn).to_have_text("1")
    page.reload()
    expect(turn).to_have_text("1")
    click_cell(page, x, y - 1)
    expect(pressed_button).to_contain_text("Go there")
    page.click("[data-action=mine]")
    click_cell(page, *find_first_wood_cell())
    expect(pressed_button).to_contain_text("Mine there")
    press_keys(page, "z", "n")
    expect(turn).to_have_text("30")
    while page.locator("[data-action=run-to-night]").count():
        press_keys(page, "n")
    expect(page.locator("#order-panel h3")).to_have_text("Game over")
    result_text = page.locator("#result").inner_text()
    page.click("[data-action=quit]")

    result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["finished"], result["teams"][0]) == (0, True, "human")
    assert f"(team {result['winner']}) wins" in result_text
    assert read_replay(tmp_path / "game.json").commands[0][0] == ["m u_1 n"]
    subprocess.run([*LAMPLIGHTER, "verify", tmp_path / "game.json"], check=True)


def test_orders_by_keyboard_alone(any_page, start_game):
    page = any_page
    open_page(page, start_game("human", "idle", "--seed", 7, "--size", 12)[1])
    wait_for_text(page, "#order-panel", "To win, have more city tiles")
    press_keys(page, "Tab", "e", "g", "ArrowUp", "ArrowUp", "Enter")
    wait_for_text(page, "#order-menu h4", "Arrives by turn 3")
    press_keys(page, "t", "Escape", "Enter", "Space")
    assert page.evaluate("document.querySelector('#play').ariaLabel") == "Play"
    assert page.evaluate("document.querySelector('#turn').textContent") == "2"


def test_a_stale_tab_reloads_although_it_is_on_the_same_turn(browser, start_game):
    _, url = start_game("human", "idle", "--seed", 7, "--size", 12)
    x, y = Game(7, 12).units(0)[0][["x", "y"]].tolist()
    with browser.new_page() as page:
        open_page(page, url)
        press_keys(page, "e", "w", "Enter")
        requests = [{"action": "undo"}, {"action": "order", "unitId": 1, "orderName": "stay"}]
        for revision, request in enumerate([*requests, {"action": "step"}], 2):
            assert send_request(url, request | {"revision": revision}) == 200
        with page.expect_navigation():
            page.evaluate("dispatchEvent(new Event('focus'))")
        page.wait_for_selector("#order-panel h3")
        press_keys(page, "e")
        expect(page.locator('[data-property="At"]')).to_have_text(f"{x}, {y}")


def find_first_wood_cell():
    line = next(line for line in Game(7, 12).observation() if line.startswith("r wood"))
    return map(int, line.split()[2:4])


@pytest.mark.parametrize("exit_signal", [signal.SIGINT, signal.SIGHUP])
def test_unauthorized_requests_are_rejected_and_a_signal_saves_the_game(
    start_game, tmp_path, exit_signal
):
    process, url = start_game("idle", "human", "--from", get_fixture_path("cli"), "--turn", 10)
    step, url_without_token = {"action": "step", "revision": 0}, url.partition("?")[0]
    assert urlsplit(url).hostname == "127.0.0.1"
    assert [
        send_request(url_without_token),
        send_request(url_without_token, step),
        send_request(f"{url}x"),
        send_request(f"{url_without_token}?token=%C3%A9"),
    ] == [403] * 4
    assert send_request(url, Host="example.test") == 403
    assert [send_request(url, step, Origin=origin) for origin in ("http://example.test", "")] == [
        403
    ] * 2
    assert send_request(url, {"action": "unknown"}) == 400
    assert [send_request(url), send_request(url, step), send_request(url, step)] == [200, 200, 409]

    process.send_signal(exit_signal)
    assert process.wait(60) == 0
    replay = read_replay(tmp_path / "game.json")
    assert (len(replay.commands), replay.teams) == (11, ("idle", "human"))
    assert replay.branch == Branch(10, "cli.json.xz")


def test_every_turn_is_saved_and_the_game_continues_with_the_same_sides(start_game, tmp_path):
    process, url = start_game("baseline", "human", "--seed", 7, "--size", 12)
    assert [send_request(url, {"action": "step", "revision": index}) for index in range(3)] == [
        200
    ] * 3
    process.kill()
    process.wait()
    (tmp_path / "game.json").rename(tmp_path / "saved.json")
    assert len(read_replay(tmp_path / "saved.json").commands) == 3

    process, url = start_game("human", "--from", "saved.json", "--turn", 3)
    assert send_request(url, {"action": "step", "revision": 0}) == 200
    replay = read_replay(tmp_path / "game.json")
    assert (len(replay.commands), replay.teams) == (4, ("baseline", "human"))


def test_a_replay_cannot_name_a_program_to_run():
    with pytest.raises(InputError, match="lamplighter play RIVAL human"):
        get_recorded_players(Replay(7, 12, ("cmd:reboot", "human")))


def test_a_failed_save_is_shown_and_the_game_stays_open(page, start_game, tmp_path):
    process, url = start_game("human", "idle", "--seed", 7, "--size", 12)
    open_page(page, url)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (10, resource.RLIM_INFINITY))
    for action in "step", "quit":
        page.click(f"[data-action={action}]")
        expect(page.locator("#order-panel[aria-busy=true]")).to_have_count(0, timeout=60_000)
        expect(page.locator("#order-panel .error")).to_contain_text("The game is not saved")
    assert process.poll() is None
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    page.click("[data-action=quit]")
    assert process.wait(60) == 0
    assert len(read_replay(tmp_path / "game.json").commands) == 1


def test_an_opponents_startup_error_is_not_a_win(tmp_path):
    opponent = write_bot(tmp_path / "opponent", "import no_such_module")
    command = [*LAMPLIGHTER, "play", "human", opponent]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert "No module named 'no_such_module'" in result.stderr
    assert not (tmp_path / "replays").exists()
