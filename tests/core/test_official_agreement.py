"""Compares the engine's observations with the official engine's, line by line."""

from collections import Counter
from random import Random

import pytest

from lamplighter import Game
from lamplighter.core.constants import CART, MAX_ROAD
from tests.core.fuzz_bot import FuzzBot
from tests.core.official import run_official

FUZZED_GAMES = [(seed, (12, 16, 24, 12, 16, 32)[seed // 2]) for seed in range(12)]


def play_fuzzed_game(seed, size, event_counts):
    game, rng = Game(seed, size), Random(seed)
    bots = [FuzzBot(team, rng, random_action_rate=(0.05, 0.15, 0.4)[seed % 3]) for team in (0, 1)]
    commands, observations = [], [game.observation()]
    while not game.over:
        commands.append([bot.act(game) for bot in bots])
        before = game.cells.copy()
        game.step(*commands[-1])
        observations.append(game.observation())
        count_events(event_counts, before, game)
    return game, commands, observations


def count_events(event_counts, before, game):
    roads = game.cells["road"]
    event_counts.update(dropped.reason for dropped in game.dropped)
    event_counts["collision"] += len(game.blocked)
    event_counts["pillage"] += int(((roads < before["road"]) & (before["owner"] < 0)).sum())
    event_counts["road"] += int(((roads > before["road"]) & (roads < MAX_ROAD)).sum())
    event_counts["resource depleted"] += int((game.cells["resource"] != before["resource"]).sum())
    event_counts["city destroyed"] += int((game.cells["owner"] < before["owner"]).sum())
    for units in map(game.units, (0, 1)):
        event_counts["loaded cart"] += int(units["cargo"][units["kind"] == CART].any())
        event_counts["fractional cooldown"] += int((units["cooldown"] % 1).any())
        event_counts["uranium"] += int(units["cargo"][:, 2].any())


def test_games_of_random_and_illegal_commands_agree_on_every_turn():
    event_counts = Counter()
    actual = [play_fuzzed_game(seed, size, event_counts) for seed, size in FUZZED_GAMES]
    official = run_official(
        [{"seed": game.seed, "size": game.size, "commands": sent} for game, sent, _ in actual]
    )
    for (game, _, observations), expected in zip(actual, official, strict=True):
        for turn, lines in enumerate(expected["observations"]):
            assert observations[turn] == lines, f"seed {game.seed}, turn {turn}"
        assert len(observations) == len(expected["observations"])
        winners = [rank["agentID"] for rank in expected["ranks"] if rank["rank"] == 1]
        assert winners == ([0, 1] if game.winner is None else [game.winner])

    # The games must cover all 8 event types and all 12 rejection reasons.
    assert len(event_counts) == 20
    assert min(event_counts.values()) >= 5, event_counts


@pytest.mark.parametrize("size", [None, 12, 32])
def test_maps_agree(size):
    seeds = [*range(60), -7, 2**31, 2**53 - 1]
    official = run_official([{"seed": seed, "size": size, "commands": []} for seed in seeds])
    for seed, expected in zip(seeds, official, strict=True):
        assert Game(seed, size).observation() == expected["observations"][0], f"seed {seed}"
