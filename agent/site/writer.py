"""Writes the site's files: index.html, standings.csv, bots/ and games/."""

from collections.abc import Callable, Iterable
from concurrent.futures import as_completed
from contextlib import closing
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..arena.entries import find_identical_entries
from ..arena.executors.local import LocalExecutor
from ..arena.hashing import compute_hash
from ..arena.package_hash import compute_source_hash
from ..arena.players.snapshot import SITE_MARKER
from ..arena.tournament import TournamentResult, get_round_name
from ..errors import InputError
from ..files import check_writable, write_atomically
from ..replay.reader import read_replay
from ..viewer.page import write_game_page, write_viewer_script
from .records import FaultRecord, create_bot_records
from .standings_csv import encode_standings

INDEX_FILE = "index.html"
STANDINGS_FILE = "standings.csv"
STYLE_FILE = "site.css"
BOTS_DIRECTORY = "bots"
GAMES_DIRECTORY = "games"


def validate_site_directory(directory: Path) -> None:
    """Raises an error unless the site can be written there without replacing other files."""
    check_writable(directory / INDEX_FILE)
    if not (directory / SITE_MARKER).exists():
        for name in INDEX_FILE, STANDINGS_FILE, STYLE_FILE, BOTS_DIRECTORY, GAMES_DIRECTORY:
            if (directory / name).exists():
                raise InputError(
                    f"--site would replace {directory / name}, which is not from an earlier site"
                )


def write_site(
    result: TournamentResult,
    results_directory: Path,
    site_directory: Path,
    worker_count: int | None = None,
    on_progress: Callable[[int], object] = lambda _: None,
) -> Path:
    """Returns the index page. Updates an earlier site, and removes its stale pages."""
    write_atomically(site_directory / SITE_MARKER, b"")
    replay_paths = [
        game.replay_path
        for _, match in result.matches
        for game in match.results
        if game.replay_path and (results_directory / game.replay_path).is_file()
    ]
    games_directory = site_directory / GAMES_DIRECTORY
    bots_directory = site_directory / BOTS_DIRECTORY
    write_viewer_script(games_directory)
    game_pages = {}
    with closing(LocalExecutor(worker_count)) as executor:
        futures = {
            executor.submit(_write_game, results_directory / path, games_directory): path
            for path in replay_paths
        }
        for future in as_completed(futures):
            game_pages[futures[future]] = future.result()
            on_progress(len(game_pages))

    def read_fault_log(record: FaultRecord) -> str:
        if (path := record.game.result.replay_path) is None or path not in game_pages:
            return ""
        logs = read_replay(results_directory / path).logs
        return logs.get(record.fault.turn, ("", ""))[record.fault.team]

    records = create_bot_records(result)
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "result": result,
        "records": records,
        "identical_groups": find_identical_entries(result.entries),
        "game_pages": game_pages,
        "get_round_name": get_round_name,
        "read_fault_log": read_fault_log,
    }

    def render_file(template: str, path: Path, **variables: object) -> None:
        text = templates.get_template(template).render(variables)
        write_atomically(path, text.encode(errors="backslashreplace"))

    for record in records.values():
        render_file("bot.html", bots_directory / f"{record.page_id}.html", record=record)
    render_file(STYLE_FILE, site_directory / STYLE_FILE)
    write_atomically(site_directory / STANDINGS_FILE, encode_standings(records.values()))
    render_file(INDEX_FILE, site_directory / INDEX_FILE)
    _remove_stale_pages(games_directory, game_pages.values())
    _remove_stale_pages(bots_directory, (f"{record.page_id}.html" for record in records.values()))
    return site_directory / INDEX_FILE


def _write_game(replay_path: Path, games_directory: Path) -> str:
    """Names the page after its content, so that an existing one is up to date."""
    page_hash = compute_hash(compute_source_hash(), files={"": replay_path.read_bytes()})
    page = games_directory / f"{page_hash[:16]}.html"
    if not page.exists():
        write_game_page(read_replay(replay_path), page)
    return page.name


def _remove_stale_pages(directory: Path, current_names: Iterable[str]) -> None:
    for name in {path.name for path in directory.glob("*.html")}.difference(current_names):
        (directory / name).unlink()
