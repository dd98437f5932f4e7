"""Whether `analyze` finds a planted blunder, and whether its better move scores more.

python -m tests.benchmarks.blunders [GAME_COUNT [FIRST_SEED]]

`lamplighter` without search plays itself on 12×12. A team's material is its city tiles plus its
units, and a game is even while the teams' material differs by at most a tenth. One turn of an even
game gets a blunder, which the rules alone define. The two kinds alternate:

- deposit: before turn 10, a worker with a full cargo moves into its city, which takes the cargo.
- exposure: in the first two nights, units make moves that cost a quarter of the material at once.

A seed that allows no such blunder is skipped.
"""

import sys
from itertools import chain, count, cycle, islice, product, repeat
from random import Random

import numpy as np
from scipy import stats

from lamplighter import Game, Replay
from lamplighter.analyzer import analyze_replay
from lamplighter.core.actions import parse_commands
from lamplighter.core.constants import TILE_COST
from lamplighter.hosts.threads import limit_thread_count
from lamplighter.policy.arrays import get_destinations
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

SIZE = 12
STRATEGY = load_strategy("lamplighter").changed({"lookahead.think": 0, "network.cells": 1})
MAX_MATERIAL_DIFFERENCE = 0.1
MIN_LOSS_FRACTION = 0.25
PLAYOUT_PAIR_COUNT = 2


def create_bots(seed):
    return [make_bot(STRATEGY, team, 2 * seed + team) for team in (0, 1)]


def count_material(game, team):
    return game.tile_counts[team] + game.unit_counts[team]


def replace_commands(commands, team, own_commands):
    return (commands[0], own_commands) if team else (own_commands, commands[1])


def step_copy(game, commands):
    game = game.copy()
    game.step(*commands)
    return game


def replace_with_move(commands, team, unit_id, direction):
    others = [command for command in commands[team] if command.split()[1] != f"u_{unit_id}"]
    return replace_commands(commands, team, [*others, f"m u_{unit_id} {direction}"])


def find_deposit(game, team, commands):
    """Returns both teams' commands with a blunder of `team`, or None."""
    for unit in game.units(team):
        if unit["cooldown"] < 1 and unit["cargo"].sum() == TILE_COST:
            for direction, cell in zip(
                "nesw", get_destinations(SIZE)[unit["cell"], 1:], strict=True
            ):
                is_new = f"m u_{unit['id']} {direction}" not in commands[team]
                if is_new and game.cells["owner"].flat[cell] == team:
                    return replace_with_move(commands, team, unit["id"], direction)
    return None


def find_exposure(game, team, commands):
    """Likewise. It adds each move that reduces the material, until the loss suffices."""
    material = count_material(step_copy(game, commands), team)
    max_material = (1 - MIN_LOSS_FRACTION) * material
    for unit_id, direction in product(game.units(team)["id"], "nesw"):
        candidate = replace_with_move(commands, team, unit_id, direction)
        next_game = step_copy(game, candidate)
        if not next_game.dropped and count_material(next_game, team) < material:
            commands, material = candidate, count_material(next_game, team)
            if material <= max_material:
                return commands
    return None


BLUNDER_KINDS = {
    "deposit": (find_deposit, range(10)),
    "exposure": (find_exposure, [*range(30, 40), *range(70, 80)]),
}


def plant_blunder(seed, kind):
    """Returns the replay, the blunder's turn and its team, or None if the game allows none."""
    find_blunder, turns = BLUNDER_KINDS[kind]
    game, bots, team = Game(seed, SIZE), create_bots(seed), Random(seed).randrange(2)
    replay, planted = Replay(seed, SIZE, ("a", "b")), None
    while not game.over and (planted or game.turn <= turns[-1]):
        commands = bots[0].act(game), bots[1].act(game)
        low, high = sorted(count_material(game, index) for index in (0, 1))
        is_eligible = game.turn in turns and high - low <= MAX_MATERIAL_DIFFERENCE * high
        if is_eligible and not planted and (blunder := find_blunder(game, team, commands)):
            commands, planted = blunder, (replay, game.turn, team)
            bots[team].commit(game, parse_commands(game, team, commands[team]))
        replay.record(game, commands)
    return planted


def play_out(game, commands, seed):
    game, bots = step_copy(game, commands), create_bots(seed)
    while not game.over:
        game.step(*(bot.act(game) for bot in bots))
    return game


def measure_scores(replay, mistake):
    """Returns the mean scores of the played and the better commands, on the same bot seeds."""
    game, commands = replay.until(mistake.turn).last_state(), replay.commands[mistake.turn]
    scores = []
    for own_commands in mistake.played, mistake.better:
        first_commands = replace_commands(commands, mistake.team, own_commands)
        seeds = range(1, PLAYOUT_PAIR_COUNT + 1)
        winners = [play_out(game, first_commands, seed).winner for seed in seeds]
        scores.append(np.mean([0.5 if w is None else w == mistake.team for w in winners]))
    return scores


def print_results(title, rows):
    """A row is the rank, then the two scores and the estimated loss, or NaN if not reported."""
    ranks, played, better, estimated_loss = np.array(rows).T
    hit_count, is_reported = int((ranks <= 3).sum()), np.isfinite(ranks)
    low, high = stats.binomtest(hit_count, len(rows)).proportion_ci(method="wilson")
    print(f"{title}: among the top three in {hit_count} of {len(rows)} ({low:.0%} to {high:.0%}),")
    print(f"  first in {(ranks == 1).sum()}, reported in {is_reported.sum()}. In those:")
    played, better = played[is_reported], better[is_reported]
    low, high = stats.ttest_rel(better, played).confidence_interval()
    print(
        f"  played scores {played.mean():.2f} and better {better.mean():.2f}, a gain of"
        f" {(better - played).mean():.2f} ({low:.2f} to {high:.2f});"
        f" the estimated loss is {estimated_loss[is_reported].mean():.2f}."
    )


def main(game_count=50, first_seed=600_000):
    limit_thread_count()
    seeds, rows_by_kind = count(first_seed), {kind: [] for kind in BLUNDER_KINDS}
    for kind in islice(cycle(BLUNDER_KINDS), game_count):
        replay, turn, team = next(filter(None, map(plant_blunder, seeds, repeat(kind))))
        row = [np.inf, np.nan, np.nan, np.nan]
        for rank, mistake in enumerate(analyze_replay(replay, jobs=1).mistakes, 1):
            if (mistake.turn, mistake.team) == (turn, team):
                row = [rank, *measure_scores(replay, mistake), mistake.win_probability_loss]
        rows_by_kind[kind].append(row)
        print(f"seed {replay.seed}, {kind} on turn {turn}:", *row, flush=True)
    for title, rows in {**rows_by_kind, "all": [*chain(*rows_by_kind.values())]}.items():
        print_results(title, rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
