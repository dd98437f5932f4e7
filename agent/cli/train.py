"""`lamplighter train`."""

# Python 3.15 imports these lazily. Python 3.12, which `python -m lamplighter.learn` supports, has
# no `lazy import`.
__lazy_modules__ = [
    "lamplighter.learn.config",
    "lamplighter.learn.demonstration_filter",
    "lamplighter.learn.demonstrations",
    "lamplighter.learn.imitation",
    "lamplighter.learn.inputs",
    "lamplighter.learn.output_directory",
    "lamplighter.learn.run",
    "lamplighter.learn.self_play",
    "lamplighter.policy.nn.weights",
    "lamplighter.policy.strategy",
]

import difflib
import importlib.util
import math
import shlex
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..learn.config import create_config, read_overrides
from ..learn.demonstration_filter import DemonstrationFilter, load_rated_players
from ..learn.demonstrations import load_demonstrations
from ..learn.imitation import compute_accuracy, create_model, train_by_imitation
from ..learn.inputs import RunInputs
from ..learn.output_directory import OutputDirectory
from ..learn.run import TrainingRun
from ..learn.self_play import train_by_self_play
from ..policy.nn.weights import Weights, decode_weights
from ..policy.strategy import load_strategy
from ..replay.directory import list_replay_files
from ..suffixes import validate_directory_suffix
from .progress import show_progress
from .terminal import escape_control_characters, print_error

LOG_INTERVAL_SECONDS = 10  # if stderr is not a terminal


def train(
    replays: Annotated[
        list[Path] | None, typer.Argument(help="Games to imitate, or directories of them.")
    ] = None,
    self_play: Annotated[bool, typer.Option("--self-play", help="Train by self-play.")] = False,
    minutes: Annotated[float, typer.Option(min=0.001, help="The time budget.")] = 60,
    out: Annotated[Path, typer.Option(help="The run's output directory.")] = Path("training"),
    weights: Annotated[
        Path | None,
        typer.Option(help="The initial weights. Self-play defaults to the shipped weights."),
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(help="Imitate this team. The first sets the style.")
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(help="A table with the columns episode, rating0 and rating1.")
    ] = None,
    min_rating: Annotated[
        float | None, typer.Option(help="Imitate players rated at least this in --ratings.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, max=65536, help="The number of concurrent self-play games.")
    ] = None,
    reference: Annotated[
        Path | None,
        typer.Option(
            help="Weights to evaluate self-play against.", show_default="the initial ones"
        ),
    ] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of hyperparameters.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Set a hyperparameter; may be repeated."),
    ] = None,
) -> None:
    """Train the network, by imitating replays or by self-play. Run it again to resume."""
    if bool(replays) == self_play:
        raise InputError("specify either replays to imitate or --self-play")
    if (ratings is None) != (min_rating is None):
        raise InputError("--ratings and --min-rating must be given together")
    if self_play and (player or ratings):
        raise InputError("--player and --ratings filter replays, which --self-play does not read")
    if not math.isfinite(minutes * 60):
        raise InputError(f"--minutes must be a finite duration, not {minutes}")
    if min_rating is not None and not math.isfinite(min_rating):
        raise InputError(f"--min-rating must be a finite number, not {min_rating}")
    if reference and not self_play:
        raise InputError("--reference requires --self-play")
    if not all(map(importlib.util.find_spec, ("torch", "tensorboard"))):
        raise InputError(
            "training requires PyTorch and TensorBoard: install Lamplighter with its `train` extra"
        )

    validate_directory_suffix(out)
    files = sorted(file for path in replays or [] for file in list_replay_files(path))
    output = OutputDirectory(out)
    output.check_inputs(filter(None, [weights, reference, ratings, config, *files]))
    overrides = read_overrides(config, assignments or [])
    overrides |= {"self_play.game_count": games} if games else {}
    create_config(overrides)  # reports errors before --out is created
    initial_file, initial_weights = _read_weights("--weights", weights)
    reference_file, reference_weights = _read_weights("--reference", reference)
    if self_play and not weights and not any(name.startswith("model.") for name in overrides):
        initial_weights = decode_weights(load_strategy("lamplighter").weights or b"")
    rated_players = load_rated_players(ratings, min_rating or 0, files) if ratings else None
    selection = DemonstrationFilter(tuple(player or ()), rated_players)
    inputs = RunInputs(files, selection, min_rating, games, initial_file, reference_file, overrides)

    with (
        output.hold_lock(),
        closing(TrainingRun(output, minutes * 60, inputs, initial_weights, print_error)) as run,
    ):
        if run.is_resumed:
            typer.echo(
                f"Resuming after {run.elapsed_seconds:.0f} s of {run.budget_seconds:.0f} s.",
                err=True,
            )
        if self_play:
            _report_progress(train_by_self_play(run, reference_weights), run)
        else:
            _run_imitation(run, files, selection)
    typer.echo(f"Trained on {run.position_count:,} positions. To test the weights:")
    typer.echo(
        escape_control_characters(
            f"lamplighter match {shlex.quote(str(output.strategy_file))} lamplighter --sprt"
        )
    )


def _read_weights(option: str, path: Path | None) -> tuple[bytes, Weights] | tuple[None, None]:
    if path is None:
        return None, None
    content = path.read_bytes()
    try:
        return content, decode_weights(content)
    except InputError as error:
        raise InputError(f"{option} {path}: {error}") from None


def _run_imitation(run: TrainingRun, files: list[Path], selection: DemonstrationFilter) -> None:
    split = load_demonstrations(files, selection, run.config, on_error=print_error)
    for name in selection.names:
        if name not in split.team_names:
            nearest = difflib.get_close_matches(name, split.team_names, n=1)
            message = f"--player {name!r} is in none of the usable replays" + (
                f"; the nearest is {nearest[0]!r}" if nearest else ""
            )
            if not run.is_resumed:
                raise InputError(message)
            print_error(message)  # release 0.5.0 started such runs, and the name identifies them
    position_count = sum(map(len, split.training.values()))
    typer.echo(f"{split.game_count} games, {position_count:,} positions", err=True)
    model = create_model(run.weights)
    _report_progress(train_by_imitation(run, model, split), run)
    if split.validation:
        batch_size = run.config.imitation.batch_size or 1
        accuracy = compute_accuracy(model, split.validation.values(), batch_size)
        run.log_metrics({"evaluation/accuracy": accuracy})
        typer.echo(f"Matches {accuracy:.1%} of the unit actions in held-out games.")


def _report_progress(progress: Iterator[str], run: TrainingRun) -> None:
    """Shows a progress bar on a terminal, and periodic log lines otherwise."""
    next_log_time, line = 0.0, ""
    with show_progress(round(run.budget_seconds), "s") as update_progress:
        for status in progress:
            line = f"{run.position_count:,} positions, {status}"
            update_progress(int(run.elapsed_seconds), line)
            if not sys.stderr.isatty() and run.elapsed_seconds >= next_log_time:
                typer.echo(f"{run.elapsed_seconds:.0f} s: {line}", err=True)
                next_log_time, line = run.elapsed_seconds + LOG_INTERVAL_SECONDS, ""
    if line:
        typer.echo(f"{run.elapsed_seconds:.0f} s: {line}", err=True)
