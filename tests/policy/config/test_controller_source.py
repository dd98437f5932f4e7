import os
import pickle
import re
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

import lamplighter
from lamplighter import Game, InputError
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import STRATEGY_FILE, load_strategy
from tests.policy.games import OPPONENT_TILES, make_game, make_resources, make_unit

TUTORIAL = Path(__file__).parents[3] / "docs/tutorial.md"
HEADER = "from lamplighter.policy.planner.controller import Controller\n"
NO_SEARCH = {"lookahead.think": 0, "network.cells": 1}


@pytest.fixture
def tutorial_file(tmp_path):
    """Writes the files of the tutorial's section 4, and returns the strategy's path."""
    section = TUTORIAL.read_text(encoding="utf-8").split("## 4.")[1].split("## 5.")[0]
    for content, name in re.findall(r"```\w+\n(# (\S+)\n.*?)```", section, re.DOTALL):
        (tmp_path / name).write_text(content)
    return tmp_path / "rush.toml"


@pytest.fixture
def load_controller(tmp_path):
    def load_source(source, references='["custom.py:Custom"]', extends="planner"):
        (tmp_path / "custom.py").write_text(source)
        (tmp_path / "custom.toml").write_text(f'extends = "{extends}"\ncontrollers = {references}')
        return load_strategy(tmp_path / "custom.toml")

    return load_source


def replace_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def make_contested_coal_game():
    return make_game(
        resources=make_resources(5, 5, 1, 1, name="coal"),
        tiles={(0, 0): 0} | OPPONENT_TILES,
        units=[make_unit(3, 5), make_unit(7, 5, team=1)],
    )


def test_the_tutorial_controller_moves_a_unit_and_is_explained(tutorial_file):
    game, bot = make_contested_coal_game(), make_bot(load_strategy(tutorial_file), 0, 0)
    for _ in range(6):
        game.step(bot.act(game), [])
    (explanation,) = bot.explain()["units"]
    assert game.units(0)[["x", "y"]].tolist() == [(5, 5)]
    assert explanation["job"] == "squat"
    assert "keep the opponent off the coal at (5, 5)" in explanation["reason"]


def test_the_tutorial_controller_plays_a_complete_game(tutorial_file):
    replay = lamplighter.play(tutorial_file, "planner", seed=7, size=12)
    assert not replay.faults
    assert len(replay.commands) > 100


@pytest.mark.parametrize("overrides_network", [False, True])
def test_a_controller_works_with_weights(tutorial_file, overrides_network):
    replace_text(tutorial_file, '"planner"', '"lamplighter"')
    replace_text(tutorial_file.with_name("squat.py"), 'at")', f'at", {overrides_network})')
    bot = make_bot(load_strategy(tutorial_file).changed(NO_SEARCH), 0, 0)
    commands = bot.act(make_contested_coal_game())
    (explanation,) = bot.explain()["units"]
    assert "keep the opponent off the coal" in explanation.get("proposal", explanation["reason"])
    assert (explanation["job"] == "squat") == ("m u_1 e" in commands)
    assert "m u_1 e" in commands or not overrides_network


@pytest.mark.parametrize("extends", ["planner", "lamplighter"])
def test_a_controller_can_exclude_actions(load_controller, extends):
    source = f"""{HEADER}
class Custom(Controller):
    def adjust_logits(self, context, weights, tasks, logits):
        logits.units[:, 1:] = logits.tiles[:, 1:] = -float("inf")
"""
    strategy = load_controller(source, extends=extends)
    strategy = strategy.changed(NO_SEARCH | {"network.tile_weight": 0})
    assert make_bot(strategy, 0, 0).act(Game(1, 12)) == []


def test_the_source_is_read_once_and_round_trips(tutorial_file, tmp_path):
    strategy, source_file = load_strategy(tutorial_file), tmp_path / "squat.py"
    assert str(source_file) in strategy.input_files
    assert list(strategy.get_attachments().values()) == [source_file.read_bytes()]
    replace_text(source_file, "2 * context", "3 * context")
    assert load_strategy(tutorial_file).compute_hash() != strategy.compute_hash()
    assert (
        load_strategy(tutorial_file).get_attachments().keys() != strategy.get_attachments().keys()
    )

    source_file.unlink()
    for name, content in strategy.to_files().items():
        (tmp_path / name).write_bytes(content)
    for copy in load_strategy(tmp_path / STRATEGY_FILE), pickle.loads(pickle.dumps(strategy)):
        assert copy.compute_hash() == strategy.compute_hash()
        assert make_bot(copy, 0, 0).act(make_contested_coal_game())[0] == "m u_1 e"


def test_imports_resolve_to_a_renamed_package(tutorial_file, tmp_path):
    (tmp_path / "renamed").symlink_to(Path(lamplighter.__file__).parent)
    with tutorial_file.with_name("squat.py").open("a") as file:
        file.write("import lamplighter.policy.arrays as arrays\nprint(arrays.__name__)\n")
    program = (
        "from renamed.policy.strategy import load_strategy\n"
        "controller = load_strategy('rush.toml').controllers[0].create_controller()\n"
        "print(type(controller).__base__.__module__)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    output = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, text=True
    )
    assert output.split() == ["renamed.policy.arrays", "renamed.policy.planner.controller"]


def test_a_traceback_shows_the_source_line(load_controller):
    source = f"""{HEADER}
from dataclasses import dataclass

@dataclass
class Custom(Controller):
    divisor: "int" = 0

    def propose_tasks(self, context, weights):
        return 1 / self.divisor
"""
    with pytest.raises(ZeroDivisionError) as raised:
        make_bot(load_controller(source), 0, 0).act(Game(1, 12))
    assert "return 1 / self.divisor" in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("references", "message"),
    [
        ('"custom.py:Custom"', "controllers must be a list"),
        ('["custom.py"]', "the form \"FILE:CLASS\", not 'custom.py'"),
        ("[3]", 'the form "FILE:CLASS", not 3'),
        ('["missing.py:Custom"]', "there is no controller file .*missing.py"),
        ('["custom.py:Other"]', "custom.py defines no class Other"),
    ],
)
def test_an_invalid_reference_is_rejected(load_controller, references, message):
    with pytest.raises(InputError, match=f"custom.toml: .*{message}"):
        load_controller("Other = 1", references)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Custom(:", "custom.py, line 2: SyntaxError"),
        ("\0", "custom.py.*null bytes"),
        ("import missing_module", "custom.py, line 2: ModuleNotFoundError"),
        ("from . import sibling", "line 2: ImportError: a controller has no parent package"),
        ("raise SystemExit(3)", "line 2: SystemExit: 3"),
        ("class Custom(Controller):\n def propose(self): ...", "must define propose_tasks or"),
        ("class Custom:\n def propose_tasks(self, a, b): ...", "inherit it from Controller"),
        (
            "class Custom(Controller):\n def propose_tasks(self, context): ...",
            r"must have the signature propose_tasks\(self, context, weights\)",
        ),
        ("class Custom(Controller):\n def __init__(self, a): ...", r"Custom\(\) failed"),
    ],
)
def test_invalid_source_is_rejected(load_controller, source, message):
    with pytest.raises(InputError, match=f"custom.toml: .*{message}"):
        load_controller(HEADER + source)


def test_a_bot_without_a_planner_rejects_controllers(load_controller):
    with pytest.raises(InputError, match="'controllers' would do nothing"):
        load_controller("", extends="baseline")
