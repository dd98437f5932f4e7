"""`lamplighter tournament`."""

from math import comb
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..hosts.clock import OVERAGE_SECONDS, TURN_SECONDS
from ..suffixes import validate_directory_suffix
from . import options
from .interrupts import interrupt_once
from .progress import show_progress
from .terminal import print_error, print_escaped
lazy from ..arena.entries import (
    Entry,
    check_entries,
    find_identical_entries,
    get_playing_bots,
    load_entries,
)
lazy from ..arena.match import Match
lazy from ..arena.match_runner import validate_game_count
lazy from ..arena.time_control import Clock
lazy from ..arena.tournament import (
    Tournament,
    TournamentResult,
    get_bracket_size,
    validate_participants,
)
lazy from ..site.writer import validate_site_directory, write_site
lazy from .entry_report import format_entry_error, raise_entry_errors
lazy from .match_report import format_running_score
lazy from .results_directory import open_arena
lazy from .tournament_report import format_tournament_json, print_tournament


def tournament(
    bots: Annotated[
        list[str], Argument(help=f"Two or more. {options.BOT_HELP} NAME=BOT sets a display name.")
    ],
    games: Annotated[int, Option(help="Games per pairing, two per seed.")] = 20,
    knockout: Annotated[
        bool, Option("--knockout", help="Add a single-elimination stage for the top bots.")
    ] = False,
    top: Annotated[
        int | None,
        Option(help="Bots in the knockout: 2, 4, 8...", show_default="as many as fit, up to 8"),
    ] = None,
    seed: options.FirstSeed = 0,
    size: options.Size = None,
    out: options.ResultsDirectory = None,
    site: Annotated[
        Path | None, Option(help="Write a static site with every game to this directory.")
    ] = None,
    resume: options.Resume = False,
    replays: Annotated[
        options.ReplayRetentionChoice | None,
        Option(help="The games whose replays are kept.", show_default="faults, or all with --site"),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    python: options.Python = None,
    turn_time: options.TurnTime = TURN_SECONDS,
    overage: options.Overage = OVERAGE_SECONDS,
    as_json: options.AsJson = False,
) -> None:
    """Rank bots by a double round robin."""
    validate_game_count(games)
    get_bracket_size(max(len(bots), 2), top)
    if site:
        validate_directory_suffix(site)
        validate_site_directory(site)
    entries = load_entries(bots, python)
    validate_participants([entry.name for entry in entries])
    replays = replays or ("all" if site else "faults")
    with open_arena(
        get_playing_bots(entries),
        out,
        resume=resume,
        default_name=options.format_file_stem(*(entry.public_name for entry in entries)),
        jobs=jobs,
        keep=replays,
        clock=Clock(turn_time, overage),
        scheduler=scheduler,
        forfeit_on_startup_error=True,
        require_replays=site is not None and replays == "all",
    ) as (arena, directory):
        entries = check_entries(entries, arena, seed, size, python)
        _report_entries(entries)
        bot_count = len(get_playing_bots(entries))
        bracket_size = get_bracket_size(bot_count, None) if knockout else 0
        if top:  # reduced if too few entries started
            bracket_size = min(top, 1 << bot_count.bit_length() - 1)
        result = _run_with_progress(Tournament(arena, games, seed, size), entries, bracket_size)
    if as_json:
        print(format_tournament_json(result, arena), flush=True)
    else:
        print_tournament(result, arena, directory)
    if site:
        with interrupt_once(), show_progress(arena.game_count, "pages") as update_progress:
            index = write_site(result, directory, site, jobs, lambda n: update_progress(n, ""))
        if not as_json:
            print_escaped(f"Site: {index}")


def _report_entries(entries: list[Entry]) -> None:
    if len(get_playing_bots(entries)) < 2:
        raise_entry_errors(entries, "a tournament requires at least two bots that start")
    for entry in entries:
        if entry.error:
            print_error(f"not started: {format_entry_error(entry)}")
    for group in find_identical_entries(entries):
        print_error(f"identical entries: {', '.join(entry.name for entry in group)}")


def _run_with_progress(
    stages: Tournament, entries: list[Entry], bracket_size: int
) -> TournamentResult:
    pairing_count = comb(len(get_playing_bots(entries)), 2) + max(bracket_size - 1, 0)
    completed_games = 0

    def report_progress(match: Match) -> None:
        nonlocal completed_games
        completed_games += len(match.samples[-1])
        update_progress(completed_games, f"{match.bot}  {format_running_score(match)}")

    with show_progress(stages.games_per_pairing * pairing_count, "games") as update_progress:
        stages.on_progress = report_progress
        return stages.run_stages(entries, bracket_size)
