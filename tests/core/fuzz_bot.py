"""A bot that survives long enough to exercise every rule, and sends all illegal command types."""

import numpy as np

from lamplighter.core.constants import RESOURCE_NAMES
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

NUMBER_FORMATS = [
    "{}x",
    "+{}",
    "-{}",
    "\t{}",
    "\u00a0{}",
    "\u2003{}",
    "0{}",
    "{}.9",
    "{}e3",
    "0x{:x}",
]
INVALID_NUMBERS = ["", "x", "-", "0x", "-0", "NaN", "٣", "99999999999999999999"]
MALFORMED_COMMANDS = [
    "",
    " ",
    "m",
    "M u_1 n",
    "dc 1 1",
    "dance",
    "r 1",
    "é",
    "m u_01 n",
    "\ud800",
    "t " * 9,
]


class FuzzBot:
    def __init__(self, team, rng, random_action_rate):
        self.team, self.rng, self.random_action_rate = team, rng, random_action_rate
        self.planner = make_bot(load_strategy("planner"), team, 0)

    def act(self, game):
        rng = self.rng
        planned = [
            command.replace("bw", "bc") if rng.random() < 0.15 else command
            for command in self.planner.act(game)
        ]
        own, opponents = (
            game.units(team)[["id", "x", "y"]].tolist() for team in (self.team, 1 - self.team)
        )
        sampled = [unit for unit in own if rng.random() < self.random_action_rate] + opponents[:1]
        fuzzed = [self.sample_unit_command(unit, own + opponents) for unit in sampled]
        fuzzed += [self.sample_tile_command(game), rng.choice(MALFORMED_COMMANDS)]
        commands = planned + [self.corrupt_command(command) for command in fuzzed]
        rng.shuffle(commands)
        return commands

    def sample_unit_command(self, unit, all_units):
        rng, (unit_id, x, y) = self.rng, unit
        name = f"u_{unit_id}"
        nearby_ids = [other for other, x1, y1 in all_units if abs(x1 - x) + abs(y1 - y) <= 2]
        resource = rng.choice([*RESOURCE_NAMES, "wood", "gold"])
        receiver_id = rng.choice(nearby_ids)
        transfer = f"t {name} u_{receiver_id} {resource} {self.format_number(rng.randrange(120))}"
        move = f"m {name} {rng.choice('neswneswcx')}"
        return rng.choice([move, move, transfer, transfer, f"p {name}", f"bcity {name}"])

    def sample_tile_command(self, game):
        rng = self.rng
        tiles = np.argwhere(game.cells["owner"] >= 0).tolist()
        y, x = rng.choice([*tiles, (game.size, 0), (0, 0)])
        verb = rng.choice(["r", "r", "r", "r", "bw", "bc"])
        return f"{verb} {self.format_number(x)} {self.format_number(y)}"

    def format_number(self, value):
        sample = self.rng.random()
        if sample < 0.1:
            return self.rng.choice(INVALID_NUMBERS)
        return self.rng.choice(NUMBER_FORMATS).format(value) if sample < 0.4 else str(value)

    def corrupt_command(self, command):
        variants = [f" {command}", f"{command} ", command.replace(" ", "  ", 1), f"{command}\0"]
        return self.rng.choice(variants) if self.rng.random() < 0.05 else command
