"""The Bot protocol, for every built-in."""

import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core.actions import create_idle_action, format_commands, parse_commands
from lamplighter.policy.arrays import get_destinations
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import BUILT_INS, load_strategy
from tests.policy.games import make_game, make_resources, make_unit

PLANNING_BOTS = ["planner", "lamplighter"]


def create_bot(name, team=0, think=0):
    strategy = load_strategy(name).changed({"lookahead.think": think, "network.cells": 1})
    return make_bot(strategy, team, seed=0)


@pytest.mark.parametrize("name", BUILT_INS)
def test_last_action_is_the_last_committed_action(name):
    game, bot = Game(7, 12), create_bot(name, team=1)
    assert bot.last_action is None
    commands = bot.act(game)
    assert format_commands(game, 1, bot.last_action) == commands
    replacement = create_idle_action(game, 1)
    bot.commit(game, replacement)
    assert bot.last_action is replacement
    with pytest.raises(AttributeError):
        bot.last_action = None


@pytest.mark.parametrize("name", PLANNING_BOTS)
def test_commit_needs_an_act_on_the_same_turn(name):
    game, bot = Game(7, 12), create_bot(name)
    game.step(bot.act(game), [])
    with pytest.raises(ValueError, match="commit on turn 1 needs a call of act"):
        bot.commit(game, create_idle_action(game, 0))


@pytest.mark.parametrize("name", PLANNING_BOTS)
def test_explain_and_replaced_commits_do_not_change_play(name):
    game, bot, reference = Game(7, 12), create_bot(name, think=0.1), create_bot(name, think=0.1)
    for _ in range(12):
        commands = bot.act(game)
        assert commands == reference.act(game)
        action, explanation = bot.last_action, bot.explain()
        bot.commit(game, create_idle_action(game, 0))
        bot.commit(game, action)
        game.step(commands, [])
        assert bot.explain() == explanation


def test_the_context_and_the_plan_are_immutable():
    game, bot = Game(7, 12), create_bot("planner")
    game.step(bot.act(game), [])
    plan = bot._decision.plan
    context = plan.context
    assert context.game.turn == 0
    assert context.cells.tobytes() == Game(7, 12).cells.tobytes() != game.cells.tobytes()
    for array in context.threat, context.units.load, plan.tasks.target, plan.logits.units:
        with pytest.raises(ValueError, match="read-only"):
            array[:] = 0
    with pytest.raises(AttributeError):
        context.turn = 1


def get_recorded_blocks(bot):
    """The cells that the bot's last `act` observed as blocked."""
    return set(np.flatnonzero(bot._decision.plan.context.previous.blocked).tolist())


@pytest.mark.parametrize("name", PLANNING_BOTS)
def test_recorded_blocks_equal_the_engine_blocks(name):
    game, bot, opponent = Game(7, 12), create_bot(name), create_bot("planner", team=1)
    expected, block_count = set(), 0
    while not game.over:
        commands = bot.act(game)
        assert get_recorded_blocks(bot) == expected
        block_count += len(expected)
        units = game.units(0).copy()
        game.step(commands, opponent.act(game))
        # An observation does not show whether a unit that died had been blocked.
        is_blocked = np.isin(units["id"], np.intersect1d(game.blocked, game.units(0)["id"]))
        actions = bot.last_action.units[is_blocked]
        expected = set(get_destinations(12)[units["cell"][is_blocked], actions].tolist())
    assert block_count > 20


@pytest.mark.parametrize("name", PLANNING_BOTS)
@pytest.mark.parametrize(("sent", "expected"), [([], set()), (["m u_1 w"], {5 * 12 + 1})])
def test_blocks_follow_a_replaced_action(name, sent, expected):
    units = [make_unit(2, 5), make_unit(1, 5, team=1)]
    game, bot = make_game(resources=make_resources(5, 5), units=units), create_bot(name)
    assert bot.act(game) not in ([], ["m u_1 w"])
    bot.commit(game, parse_commands(game, 0, sent))
    game.step(sent, [])
    bot.act(game)
    assert get_recorded_blocks(bot) == expected
