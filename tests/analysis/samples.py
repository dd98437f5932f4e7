"""A short game with one blunder."""

from functools import cache

from lamplighter import Game, Replay
from lamplighter.analyzer import analyze_replay
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

BLUNDER_TURN, BLUNDER = 2, ["m u_2 n"]


@cache
def create_blunder_replay():
    """Team 1 moves its first full cargo into its city, instead of building with it."""
    game, replay = Game(2, 12), Replay(2, 12, ("ada", "bob"))
    bots = [make_bot(load_strategy("planner"), team, 0) for team in (0, 1)]
    while game.turn < 8:
        first, second = (bot.act(game) for bot in bots)
        commands = first, BLUNDER if game.turn == BLUNDER_TURN else second
        replay.record(game, commands, (bots[0].explain(), None))
    return replay


@cache
def analyze_blunder_replay():
    return analyze_replay(create_blunder_replay(), jobs=1)
