import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from lamplighter import InputError
from lamplighter.arena.tuning import Tuner, select_parameters
from lamplighter.policy.strategy import load_strategy

PLANNER = load_strategy("planner")


class FakeArena:
    """A strategy's score decreases with the distance of `cargo.leisure` from 0.2."""

    def __init__(self):
        self.seeds = []

    def run_matches(self, pairings, games, seed, size):
        self.seeds += range(seed, seed + games // 2)
        drawn_results = [SimpleNamespace(tile_counts=(1, 1), team_index=0)]
        return [
            SimpleNamespace(score=1 - abs(bot.settings.cargo.leisure - 0.2), results=drawn_results)
            for bot, _ in pairings
        ]


def test_the_optimizer_converges_and_never_repeats_a_seed():
    arena, tuner = FakeArena(), Tuner(PLANNER, [PLANNER], ["cargo.leisure"], 15, 8, 4, 10)
    tuned = tuner.optimize(arena, lambda generation: None)
    tuner.validate(arena, tuned)
    assert tuned.settings.cargo.leisure == pytest.approx(0.2, abs=0.03)
    assert tuned.settings.expansion == PLANNER.settings.expansion
    assert arena.seeds == list(range(35))


def test_parameters_are_selected_by_section_name_or_wildcard():
    selected = select_parameters(PLANNER, ["response", "*.pull"])
    assert selected == ["expansion.pull", "response.raid", "response.race", "response.rush"]
    assert not any(name.startswith("network.") for name in select_parameters(PLANNER))
    with pytest.raises(InputError, match=r"the nearest is expansion\.pull"):
        select_parameters(PLANNER, ["expansion.pul"])
    with pytest.raises(InputError, match="no settings"):
        select_parameters(load_strategy("baseline"))


def test_the_command_writes_a_strategy_and_resumes_without_playing(tmp_path):
    def run_tune():
        arguments = "tune planner --only cargo --against idle --generations 1 --population 4"
        arguments += " --games 2 --check-games 2 --size 12 --jobs 1 --json"
        command = [sys.executable, "-c", "from lamplighter.cli.app import main; main()"]
        output = subprocess.check_output([*command, *arguments.split()], cwd=tmp_path)
        stored_files = [
            path.read_bytes() for path in (tmp_path / "matches").rglob("*") if path.is_file()
        ]
        return json.loads(output), stored_files

    (first, games), (second, games_later) = run_tune(), run_tune()
    assert first["checks"][0]["after"]["wins"] == 2
    assert games == games_later != []
    strategies = [load_strategy(tmp_path / report["file"]) for report in (first, second)]
    assert first["file"] != second["file"]
    assert strategies[0].compute_hash() == strategies[1].compute_hash() != PLANNER.compute_hash()
