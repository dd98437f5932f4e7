import json

import numpy as np
import pytest
from typer.testing import CliRunner

from lamplighter.arena.equilibrium import solve_maximin
from lamplighter.cli.app import app
from lamplighter.policy.config.settings import OPENINGS
from lamplighter.policy.strategy import load_strategy


def test_rock_paper_scissors_is_uniform_and_a_weaker_row_gets_no_weight():
    scores = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5], [0.4, 0.4, 0.4]])
    assert solve_maximin(scores) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])


@pytest.mark.parametrize("seed", range(20))
def test_the_mixed_strategy_is_no_more_exploitable_than_any_pure_one(seed):
    scores = np.random.default_rng(seed).random((4, 6)).round(seed % 3)
    assert (solve_maximin(scores) @ scores).min() >= scores.min(axis=1).max() - 1e-9


def test_the_command_changes_only_the_weights_of_that_size(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command_line = "tune planner --openings --against idle --size 12 --games 2"
    report = json.loads(CliRunner().invoke(app, [*command_line.split(), "--json"]).stdout)
    (matrix,) = report["sizes"]
    assert matrix["answers"] == [*OPENINGS, "idle"]
    scores = np.array(list(matrix["scores"].values()))
    assert (scores[:, :4] + scores[:, :4].T == 1).all()

    tuned, before = load_strategy(report["file"]).settings, load_strategy("planner").settings
    for name, weight in matrix["mix"].items():
        assert tuned.opening_weight(name, 12) == pytest.approx(weight, abs=0.001)
        assert tuned.opening_weight(name, 16) == before.opening_weight(name, 16)
    assert "the mix" in CliRunner().invoke(app, command_line.split()).stdout
