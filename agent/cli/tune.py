"""`lamplighter tune`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..suffixes import get_format_suffix
from . import options
from .output_paths import reserve_output_path, validate_output_path
from .terminal import escape_control_characters, print_escaped
lazy from ..arena.bot_spec import BUILT_IN_PREFIX, load_bot_spec
lazy from ..arena.fault_filter import FaultFilter
lazy from ..arena.tuning import Generation, Tuner, Validation, compute_score_gain, select_parameters
lazy from ..files import write_atomically
lazy from ..policy.strategy import Strategy, load_strategy
lazy from .match_report import format_reuse
lazy from .results_directory import open_arena
lazy from .tables import create_console, create_table
lazy from .tune_openings import optimize_opening_weights, print_matrices, serialize_matrices

DEFAULT_GAME_COUNT = 8
DEFAULT_OPENING_GAME_COUNT = 100


def tune(
    strategy: Annotated[str, Argument(help="planner, lamplighter or a strategy.toml.")],
    against: Annotated[
        list[str] | None,
        Option(help="An opponent, in any BOT form. Repeat it for a pool.", show_default="STRATEGY"),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(
            help="A section, a setting or a wildcard. Repeat it.", show_default="all parameters"
        ),
    ] = None,
    openings: Annotated[
        bool, Option("--openings", help="Optimize only the weights of the openings.")
    ] = False,
    generations: Annotated[int, Option(help="The number of CMA-ES generations.")] = 20,
    population: Annotated[int, Option(help="Candidates per generation.")] = 16,
    games: Annotated[
        int | None,
        Option(
            help="Games per candidate and opponent, or per pair of openings.",
            show_default=f"{DEFAULT_GAME_COUNT}, or {DEFAULT_OPENING_GAME_COUNT} with --openings",
        ),
    ] = None,
    check_games: Annotated[
        int, Option(help="Validation games per opponent, on held-out seeds.")
    ] = 200,
    seed: options.FirstSeed = 0,
    size: options.Size = None,
    out: Annotated[
        Path | None, Option(help="The strategy file to write.", show_default="NAME-tuned.toml")
    ] = None,
    results: options.ResultsDirectory = None,
    resume: options.Resume = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    python: options.Python = None,
    as_json: options.AsJson = False,
) -> None:
    """Optimize a strategy's parameters with CMA-ES."""
    if out is not None:
        get_format_suffix(out, [".toml"])
    if openings and only:
        raise InputError("--only selects parameters for CMA-ES, which --openings does not run")
    initial_strategy = load_strategy(strategy.removeprefix(BUILT_IN_PREFIX))
    parameter_names = select_parameters(initial_strategy, only or ())
    opponents = [load_bot_spec(opponent, python) for opponent in against or ()]
    validate_output_path(
        out, [file for bot in (initial_strategy, *opponents) for file in bot.input_files]
    )
    if games is None:
        games = DEFAULT_OPENING_GAME_COUNT if openings else DEFAULT_GAME_COUNT
    name, pool = options.format_file_stem(strategy), opponents or [initial_strategy]
    tuner = Tuner(
        initial_strategy,
        pool,
        parameter_names,
        generations,
        population,
        games,
        check_games,
        seed,
        size,
    )
    with open_arena(
        opponents,
        results,
        default_name=f"tune-{name}",
        directory_flag="--results",
        resume=resume,
        jobs=jobs,
        keep="faults",
        scheduler=scheduler,
    ) as (arena, _):
        fault_filter = FaultFilter(arena)
        if openings:
            tuned, matrices = optimize_opening_weights(
                fault_filter, initial_strategy, opponents, size, games, seed
            )
        else:
            tuned = tuner.optimize(fault_filter, partial(_print_generation, generations))
            validations = tuner.validate(fault_filter, tuned)
        path = _write_strategy(tuned, out, Path(f"{name}-tuned.toml"))

    faults = fault_filter.fault_descriptions
    if as_json:
        report = serialize_matrices(matrices) if openings else _serialize_validations(validations)
        counts = {"reused": arena.reused_count, "rival_faults": len(faults)}
        print(json.dumps({"file": str(path), **report, **counts}))
        return
    if openings:
        print_matrices(matrices)
    else:
        _print_validations(validations)
    if faults:
        print_escaped(f"Rivals' faults, whose seeds were left out: {len(faults)}; {faults[0]}.")
    print(format_reuse(arena.reused_count, arena.game_count))
    print_escaped(f"Wrote {path}")


def _print_generation(generations: int, generation: Generation) -> None:
    print(
        f"generation {generation.number} of {generations}: fitness {generation.fitness:.3f}",
        file=sys.stderr,
    )


def _write_strategy(strategy: Strategy, out: Path | None, default: Path) -> Path:
    with reserve_output_path(out, default) as path:
        for name, content in strategy.get_attachments().items():
            write_atomically(path.with_name(name), content)
        write_atomically(path, strategy.to_toml().encode())
    return path


def _serialize_validations(validations: list[Validation]) -> dict[str, object]:
    gain, *interval = compute_score_gain(validations)
    rows = [
        {"rival": after.rival, "before": before.to_dict(), "after": after.to_dict()}
        for before, after in validations
    ]
    return {"gain": gain, "interval": interval, "checks": rows}


def _print_validations(validations: list[Validation]) -> None:
    table = create_table("on fresh seeds, against", "games", "before", "after")
    for before, after in validations:
        scores = f"{before.score:.1%}", f"{after.score:.1%}"
        table.add_row(escape_control_characters(after.rival), str(after.games), *scores)
    gain, low, high = compute_score_gain(validations)
    conclusion = "stronger" if low > 0 else "weaker" if high < 0 else "not shown to be stronger"
    console = create_console()
    console.print(table, soft_wrap=False)
    console.print(
        f"The tuned strategy is {conclusion}: {gain:+.1%} (95% interval {low:+.1%} to {high:+.1%})."
    )
