import hashlib
import json
import os
import platform
import subprocess
import sys

import pytest

from lamplighter import Game
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.arena.bots import ROOT


def create_fast_bot(team, seed=0):
    """One symmetry per turn, and no search."""
    settings = {"network.cells": 1, "lookahead.think": 0}
    return make_bot(load_strategy("lamplighter").changed(settings), team, seed)


def play_commands(turns, seed, explaining):
    game, bot, command_history = Game(5, 12), create_fast_bot(0, seed), []
    for _ in range(turns):
        command_history.append(bot.act(game))
        if explaining:
            bot.explain()
        game.step(command_history[-1], [])
    return command_history


@pytest.mark.parametrize("team", [0, 1])
def test_lamplighter_beats_the_baseline_and_predicts_the_win(team):
    game, bot, opponent = (
        Game(11, 12),
        create_fast_bot(team),
        make_bot(load_strategy("baseline"), 1 - team, 0),
    )
    win_probability = None
    while not game.over:
        commands, reply = bot.act(game), opponent.act(game)
        if game.turn % 20 == 0:
            win_probability = bot.explain()["win_chance"]
        game.step(*((reply, commands) if team else (commands, reply)))
        assert all(dropped.team != team for dropped in game.dropped)
    assert game.winner == team
    assert win_probability > 0.9


def test_play_is_determined_by_the_seed_and_not_by_explain():
    assert play_commands(60, 1, explaining=True) == play_commands(60, 1, explaining=False)
    assert play_commands(60, 1, explaining=False) != play_commands(60, 2, explaining=False)


def test_an_explanation_is_json_with_the_network_output():
    bot = create_fast_bot(0)
    assert bot.explain() is None
    bot.act(Game(5, 16))
    explanation = json.loads(json.dumps(bot.explain()))
    assert 0.35 < explanation["win_chance"] < 0.65
    assert 0.8 < sum(explanation["units"][0]["preferences"].values()) < 1.03
    assert [expectation["id"] for expectation in explanation["expectations"]] == [2]


def test_playing_needs_no_pytorch():
    program = (
        "import sys; sys.modules['torch'] = None\n"
        "from lamplighter import Game\n"
        "from lamplighter.policy import roster, strategy\n"
        "print(roster.make_bot(strategy.load_strategy('lamplighter'), 0, 0).act(Game(1)))"
    )
    assert "u_1" in subprocess.check_output([sys.executable, "-c", program], text=True)


def compute_decision_digest():
    """Hashes the commands and the planner's task values, in turns with search."""
    game, digest = Game(5, 12), hashlib.sha256()
    strategy = load_strategy("lamplighter").changed({"lookahead.think": 0.1})
    bots = [make_bot(strategy, team, seed=0) for team in (0, 1)]
    for _ in range(35):
        commands = [bot.act(game) for bot in bots]
        digest.update(json.dumps(commands).encode())
        digest.update(bots[0]._decision.plan.allocation.options.value_per_turn)
        game.step(*commands)
    return digest.hexdigest()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the variables name x86 features")
def test_play_is_the_same_without_avx_and_fused_multiply_adds():
    variables = {
        "NPY_ENABLE_CPU_FEATURES": "X86_V2",
        "OPENBLAS_CORETYPE": "Nehalem",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
    }
    program = "from tests.policy.test_hybrid_bot import *; print(compute_decision_digest())"
    command = [sys.executable, "-c", program]
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | variables, text=True)
    assert output.strip() == compute_decision_digest()
