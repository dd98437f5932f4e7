"""`lamplighter play`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated
lazy import json
lazy import random
lazy import shlex
lazy import sys

from typer import Argument, Option
lazy import msgspec

from ..errors import InputError
from ..files import reserve_path
from ..hosts.clock import OVERAGE_SECONDS, TURN_SECONDS
from ..replay.directory import REPLAY_SUFFIXES
from . import options
from .interrupts import interrupt_once
from .log_output import LiveLog, print_fault_logs
from .output_paths import reserve_output_path, validate_output_path
from .progress import show_progress
from .terminal import escape_control_characters, print_error, print_escaped
from .view import show_page
lazy from ..analysis.summary import summarize_replay
lazy from ..arena.bot_spec import apply_search_budget, get_public_name, load_bot_spec
lazy from ..arena.game_runner import GameRunner
lazy from ..arena.replay_prefix import create_empty_replay
lazy from ..arena.time_control import Clock
lazy from ..core.constants import GAME_TURNS
lazy from ..replay.model import Replay
lazy from ..replay.writer import write_replay
lazy from ..viewer import HUMAN
lazy from ..viewer.hints import load_hint_strategy
lazy from .human import find_human_team, get_recorded_players, play_in_browser


def play(
    bot: Annotated[
        str,
        Argument(
            help=f"Team 0. {options.BOT_HELP} Or human, to play in the browser.",
            show_default="lamplighter",
        ),
    ] = options.DEFAULT_BOT,
    rival: Annotated[
        str | None, Argument(help="Team 1, in the same forms.", show_default="lamplighter")
    ] = None,
    seed: Annotated[int | None, Option(help="The map seed.", show_default="random")] = None,
    size: options.Size = None,
    bot_seed: Annotated[
        int | None, Option(help="The seed of the bots' random choices.", show_default="--seed")
    ] = None,
    out: Annotated[
        Path | None, Option(help="The replay file to write.", show_default="a new one in replays/")
    ] = None,
    think: options.SearchBudget = None,
    source: options.SourceReplay = None,
    turn: options.Turn = None,
    python: options.Python = None,
    turn_time: options.TurnTime = TURN_SECONDS,
    overage: options.Overage = OVERAGE_SECONDS,
    view: Annotated[bool, Option("--view", help="Watch it in the browser afterwards.")] = False,
    show_logs: Annotated[
        bool, Option("--show-logs", help="Print the bots' output as it arrives, by turn.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Play one game and write its replay."""
    if source and seed is not None:
        raise InputError("the replay in --from sets the seed; use --bot-seed to vary the play")
    replay_prefix = options.load_prefix_option(source, turn, size) or create_empty_replay(
        random.randrange(10**9) if seed is None else seed, size
    )
    if bot == HUMAN and rival is None and HUMAN in replay_prefix.teams:
        bot, rival = get_recorded_players(replay_prefix)
    bots = [bot, options.DEFAULT_BOT if rival is None else rival]
    human_team = find_human_team(bots)
    bot_specs = [
        load_bot_spec(name, python) for team, name in enumerate(bots) if team != human_team
    ]
    bot_specs = apply_search_budget(bot_specs, think)
    input_files = [source, *(file for spec in bot_specs for file in spec.input_files)]
    validate_output_path(out, input_files, REPLAY_SUFFIXES)
    if human_team is not None:  # the agent plays the units and tiles that have no order
        bot_specs.insert(human_team, load_hint_strategy())
    clock = Clock(turn_time, overage)
    live_log = LiveLog([get_public_name(spec) for spec in bot_specs], sys.stderr)
    with (
        interrupt_once() as ignore_interrupts,
        closing(live_log),
        GameRunner(
            (bot_specs[0], bot_specs[1]),
            replay_prefix,
            bot_seed,
            clock,
            explain=True,
            on_output=live_log.write if show_logs else None,
            use_threads=True,
        ) as runner,
    ):
        path = out

        def save_replay() -> None:
            nonlocal path
            path = _write_replay_file(runner.replay, path)

        if human_team is None:
            try:
                if show_logs:
                    runner.run_to_end()
                else:
                    _run_with_progress(runner)
            except BaseException:
                ignore_interrupts()
                if len(runner.replay.commands) > len(replay_prefix.commands):
                    _write_unfinished_replay(runner.replay, out)
                raise
            ignore_interrupts()
            if startup_error := runner.get_startup_error():
                raise InputError(startup_error)
            save_replay()
        else:
            play_in_browser(runner, human_team, save_replay, ignore_interrupts)
    assert path is not None
    _print_result(runner.replay, path, as_json)
    if not (as_json or show_logs):
        print_fault_logs(runner.replay)
        for fault in runner.replay.faults:
            if not bots[fault.team].startswith("cmd:"):  # its arguments may be secrets
                words = ["debug", bots[fault.team], "--from", str(path), "--team", str(fault.team)]
                print_escaped(f"To run that turn again: lamplighter {shlex.join(words)}")
    if view:
        show_page(runner.replay, path)


def _run_with_progress(runner: GameRunner) -> None:
    with show_progress(GAME_TURNS, "turns") as update_progress:
        while not runner.is_finished:
            runner.step()
            update_progress(
                runner.game.turn, "{}–{} in city tiles".format(*runner.game.tile_counts)
            )


def _write_replay_file(replay: Replay, out: Path | None) -> Path:
    name = f"{options.format_file_stem(*replay.teams)}-{str(replay.seed)[:20]}.json"
    with reserve_output_path(out, Path("replays", name)) as path:
        write_replay(replay, path)
    return path


def _write_unfinished_replay(replay: Replay, out: Path | None) -> None:
    """Never replaces `out`, which may contain a finished game."""
    if out and out.is_file():
        with reserve_path(out) as path:
            write_replay(replay, path)
    else:
        path = _write_replay_file(replay, out)
    print_error(f"stopped after {len(replay.commands)} turns. Replay: {path}")


def _print_result(replay: Replay, path: Path, as_json: bool) -> None:
    summary = summarize_replay(replay)
    if as_json:
        print(json.dumps(msgspec.to_builtins(summary) | {"replay": str(path)}))
        return
    print_escaped(summary.verdict())
    print(f"Seed {replay.seed}, {replay.size}×{replay.size}, {summary.turns} turns.")
    print(f"Replay: {escape_control_characters(path)}")
