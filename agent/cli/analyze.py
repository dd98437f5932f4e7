"""`lamplighter analyze`."""

from pathlib import Path
from typing import Annotated
lazy import json
lazy from collections.abc import Iterator

from typer import Argument, Exit, Option
lazy import msgspec

from ..errors import InputError
from .progress import show_progress
from .terminal import print_error
lazy from ..analyzer import Analysis, analyze_files, analyze_replay, compute_totals
lazy from ..replay.directory import list_replay_files
lazy from ..replay.model import Replay
lazy from ..replay.reader import read_replay
lazy from .analyze_report import print_analysis, print_totals


def analyze(
    paths: Annotated[list[Path], Argument(help="Replays, or directories of them.")],
    team: Annotated[
        str | None, Option(help="0, 1 or a team's name.", show_default="both teams")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON per game.")] = False,
    totals: Annotated[
        bool, Option("--totals", help="Print only the totals, for one game or with --json too.")
    ] = False,
    jobs: Annotated[
        int | None, Option(help="The number of processes.", show_default="one per core")
    ] = None,
) -> None:
    """Find a game's costliest mistakes, or total those of many games."""
    files = [file for path in paths for file in list_replay_files(path)]
    selected_team = int(team) if team in ("0", "1") else team
    errors: list[InputError] = []

    def report_error(error: InputError) -> None:
        errors.append(error)
        print_error(error)

    def iterate_analyses() -> Iterator[tuple[Path, Analysis]]:
        if len(files) == 1:
            yield files[0], analyze_with_progress(read_replay(files[0]), selected_team, jobs)
            return
        results = analyze_files(files, selected_team, jobs=jobs, on_error=report_error)
        with show_progress(len(files), "games") as update_progress:
            for count, result in enumerate(results, 1):
                yield result
                update_progress(count + len(errors), "analyzing")

    if totals or (len(files) > 1 and not as_json):
        result = compute_totals(analysis for _, analysis in iterate_analyses())
        if as_json:
            print(json.dumps(msgspec.to_builtins(result)))
        elif result.game_count:
            print_totals(result)
    else:
        for file, analysis in iterate_analyses():
            if as_json:
                print(json.dumps({"file": str(file)} | msgspec.to_builtins(analysis)), flush=True)
            else:
                print_analysis(analysis)
    raise Exit(2 if errors else 0)


def analyze_with_progress(
    replay: Replay, team: int | str | None = None, jobs: int | None = None
) -> Analysis:
    with show_progress(100, "percent") as update_progress:
        return analyze_replay(
            replay,
            team,
            jobs=jobs,
            on_progress=lambda fraction: update_progress(round(100 * fraction), "analyzing"),
        )
