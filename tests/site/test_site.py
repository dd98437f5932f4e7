import csv
import json
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from lamplighter import InputError
from lamplighter.arena.bot_spec import compute_bot_hash, load_bot_spec
from tests.arena.bots import write_bot
from tests.cli.test_game_commands import run_command
from tests.viewer.browser import launch_chromium

MARKUP = "</pre><img src=x onerror=alert(1)>"
FORMULA = "=1+1 Zoë"
OPTIONS = "tournament --games 2 --size 12 --jobs 1 --json --site site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site's directory, and the tournament's JSON report."""
    directory = tmp_path_factory.mktemp("tournament")
    with chdir(directory):
        write_bot(Path("early"), f"if observation.step == 1: raise KeyError({MARKUP!r})")
        write_bot(Path("late"), "if observation.step == 2: sys.exit(3)")
        Path("empty").mkdir()
        bots = f"{MARKUP}=early", f"{FORMULA}=late", "idle", "copy=idle", f"{MARKUP}.zip=empty"
        report = json.loads(run_command(f"{OPTIONS} --knockout", *bots))
    return directory / "site", report


def test_the_pages_work_from_a_disk_and_from_a_server(site):
    directory, report = site
    handler = partial(SimpleHTTPRequestHandler, directory=directory.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, launch_chromium() as browser:
        Thread(target=server.serve_forever, daemon=True).start()
        page, errors = browser.new_page(), []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.route("**/favicon.ico", lambda route: route.fulfill())
        for address in directory.as_uri(), f"http://127.0.0.1:{server.server_port}/site":
            page.goto(f"{address}/index.html")
            assert page.locator("#standings .name").all_text_contents() == [
                *(standing["bot"] for standing in report["standings"]),
                f"{MARKUP}.zip",
            ]
            assert "Not started" in page.inner_text("#standings tr:last-child td.message")
            assert "Identical entries: idle, copy" in page.inner_text("main")
            assert page.locator(".bracket .winner .name").last.inner_text() == report["winner"]
            assert page.locator("img").count() == 0

            page.click(".crosstable tbody tr:last-child td a")
            assert page.inner_text("h1") == MARKUP
            assert f"KeyError: '{MARKUP}' (early/agent.py, line 2)" in page.inner_text(".fault p")
            assert f"raise KeyError('{MARKUP}')" in page.inner_text(".fault pre")
            assert page.locator("img").count() == 0
            assert page.locator("#games td a").count() == 8

            page.click("#games td a")
            page.wait_for_selector("#turn:not(:empty)")
            assert MARKUP in page.inner_text("body")
        server.shutdown()
    assert errors == []


def test_the_viewers_code_is_stored_once(site):
    directory, _ = site
    pages = list(directory.glob("games/*.html"))
    assert len(pages) == 2 * (6 + 3)
    assert not any("importmap" in page.read_text() for page in pages)
    assert "importmap" in (directory / "games/viewer.js").read_text()


def test_the_standings_as_csv(site):
    directory, report = site
    with (directory / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["bot"] for row in rows[2:]] == [f"'{FORMULA}", MARKUP, f"{MARKUP}.zip"]
    assert [rows[2][key] for key in ("rank", "points", "wins", "losses", "faults")] == [
        *("3", "2.0", "2", "4", "4")
    ]
    interval = [int(rows[0]["elo_low"]), int(rows[0]["elo_high"])]
    assert interval == list(map(round, report["standings"][0]["elo_interval"]))
    assert (rows[4]["rank"], rows[4]["error"][-11:]) == ("", "it is empty")


def test_a_site_is_updated_and_replaces_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(write_bot(tmp_path, "assert observation.step < 2"))
    expected_hash = compute_bot_hash(load_bot_spec("main.py"))
    line = "--out results --resume idle main.py"
    run_command(f"{OPTIONS.removesuffix(' --site site')} {line} copy=idle")
    assert json.loads(run_command(f"{OPTIONS} {line} copy=idle"))["reused"] == 4  # with a replay
    Path("site/CNAME").write_text("kept")
    assert json.loads(run_command(f"{OPTIONS} {line}"))["reused"] == 2
    assert [len(list(Path("site").glob(f"{name}/*.html"))) for name in ("bots", "games")] == [2, 2]
    assert Path("site/CNAME").exists()
    assert compute_bot_hash(load_bot_spec("main.py")) == expected_hash

    Path("homepage").mkdir()
    Path("homepage/index.html").write_text("mine")
    with pytest.raises(InputError, match=r"would replace homepage/index\.html"):
        run_command("tournament idle baseline --site homepage")
