"""`lamplighter match`."""

from typing import Annotated

from typer import Argument, Option

from ..hosts.clock import OVERAGE_SECONDS, TURN_SECONDS
from . import options
from .progress import show_progress
lazy from ..arena.bot_spec import apply_search_budget
lazy from ..arena.entries import check_entries, get_playing_bots, load_entries
lazy from ..arena.statistics.sprt import Sprt
lazy from ..arena.time_control import Clock
lazy from .entry_report import raise_entry_errors
lazy from .match_report import format_match_json, format_running_score, print_match
lazy from .results_directory import open_arena

DEFAULT_GAME_COUNT = 100
MAX_SPRT_GAME_COUNT = 20_000


def match(
    bot: Annotated[str, Argument(help=options.BOT_HELP)],
    rivals: Annotated[list[str], Argument(help="One or more opponents, in the same forms.")],
    games: Annotated[
        int | None,
        Option(
            help="Games per opponent, two per seed.",
            show_default=f"{DEFAULT_GAME_COUNT}, or up to {MAX_SPRT_GAME_COUNT} with --sprt",
        ),
    ] = None,
    seed: options.FirstSeed = 0,
    size: options.Size = None,
    sprt: Annotated[bool, Option("--sprt", help="Stop when the SPRT reaches a decision.")] = False,
    elo0: Annotated[float, Option(help="The Elo gain of the SPRT's null hypothesis.")] = 0.0,
    elo1: Annotated[
        float, Option(help="The Elo gain of the SPRT's alternative hypothesis.")
    ] = 30.0,
    think: options.SearchBudget = None,
    source: options.SourceReplay = None,
    turn: options.Turn = None,
    out: options.ResultsDirectory = None,
    resume: options.Resume = False,
    replays: options.ReplayRetention = "losses",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    python: options.Python = None,
    turn_time: options.TurnTime = TURN_SECONDS,
    overage: options.Overage = OVERAGE_SECONDS,
    as_json: options.AsJson = False,
) -> None:
    """Measure a bot's strength against one or more opponents."""
    if games is None:
        games = MAX_SPRT_GAME_COUNT if sprt else DEFAULT_GAME_COUNT
    sequential_test = Sprt(elo0, elo1) if sprt else None
    replay_prefix = options.load_prefix_option(source, turn, size)
    entries = load_entries([bot, *rivals], python)
    with open_arena(
        get_playing_bots(entries),
        out,
        resume=resume,
        jobs=jobs,
        keep=replays,
        clock=Clock(turn_time, overage),
        scheduler=scheduler,
    ) as (arena, directory):
        entries = check_entries(entries, arena, seed, size, python)
        raise_entry_errors(entries, "no game was played")
        bot_spec, *opponents = apply_search_budget(get_playing_bots(entries), think)
        for opponent in opponents:
            with show_progress(games, "games") as update_progress:
                result = arena.match(
                    bot_spec,
                    opponent,
                    games,
                    seed=seed,
                    size=size,
                    sprt=sequential_test,
                    opening=replay_prefix,
                    watch=lambda match: update_progress(match.games, format_running_score(match)),
                )
            if as_json:
                print(format_match_json(result, directory), flush=True)
            else:
                print_match(result, directory)
