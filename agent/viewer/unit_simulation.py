"""Simulates one unit on the engine, with the other units removed."""

from collections.abc import Iterable
from copy import copy
from typing import Self

from ..core import constants as c
from ..core.commands import format_build_city, format_move
from ..core.game import Game
from ..core.phase import count_turns_until_next_day, count_turns_until_night
from ..policy.arrays import get_destinations


class UnitSimulation:
    """Records the unit's actions. Every method does nothing once `is_active` is False."""

    def __init__(self, game: Game, team: int, unit_id: int) -> None:
        self.game = _isolate_unit(game, team, unit_id)
        self.team, self._unit_id = team, unit_id
        self.actions: tuple[int, ...] = ()  # by turn
        self.deposit = 0  # the cargo that the last action carried onto a city tile
        # Whether it was outside a city without cargo, at night or on the turn before.
        self.was_exposed = False
        self.is_worker = bool(self.game.units(team)["kind"][0] == c.WORKER)
        self._read_unit()
        self.route: tuple[int, ...] = (self.cell,)

    @property
    def is_active(self) -> bool:
        return self.is_alive and not self.game.over

    @property
    def is_in_city(self) -> bool:
        return bool(self.game.cells["owner"].flat[self.cell] == self.team)

    def copy(self) -> Self:
        simulation = copy(self)
        simulation.game = self.game.copy()
        return simulation

    def step(self, action: int) -> None:
        """`action` is STAY, a move or BUILD."""
        if not self.is_active:
            return
        commands = []
        if action == c.BUILD:
            commands = [format_build_city(self._unit_id)]
        elif action != c.STAY:
            commands = [format_move(self._unit_id, action - c.FIRST_MOVE)]
        previous_cell, previous_load = self.cell, self.load
        self.game.step(*(([], commands) if self.team else (commands, [])))
        self._read_unit()
        self.actions += (action,)
        self.deposit = 0
        if self.cell != previous_cell:
            self.route += (self.cell,)
            self.deposit = 0 if self.load else previous_load
        if not self.load and count_turns_until_night(self.game.turn) <= 1:
            self.was_exposed |= not self.is_in_city

    def step_when_ready(self, action: int) -> None:
        while self.is_active and not self._is_ready:
            self.step(c.STAY)
        self.step(action)

    def follow_path(self, cells: Iterable[int]) -> None:
        """`cells` starts with a neighbour of the unit's cell."""
        destinations = get_destinations(self.game.size)
        for cell in cells:
            if self.is_active:
                self.step_when_ready(destinations[self.cell].tolist().index(cell))

    def wait(self, turn_count: int) -> None:
        for _ in range(turn_count):
            self.step(c.STAY)

    def wait_until_day(self) -> None:
        self.wait(count_turns_until_next_day(self.game.turn))

    def mine(self, amount: int) -> None:
        """Waits until the cargo has grown by `amount`, or stops growing."""
        final_load, previous_load = self.load + amount, -1
        while self.is_active and previous_load < self.load < final_load:
            previous_load = self.load
            self.step(c.STAY)

    def _read_unit(self) -> None:
        units = self.game.units(self.team)
        self.is_alive = bool(len(units))
        if self.is_alive:
            self.cell: int = units["cell"].item()
            self.load: int = sum(units["cargo"][0].tolist())
            self._is_ready: bool = units["cooldown"].item() < 1


def _isolate_unit(game: Game, team: int, unit_id: int) -> Game:
    """The opponent gets fuel for the whole game, since its elimination would end the simulation."""
    opponent, lines = 1 - team, []
    for line in game.observation():
        match line.split():
            case ["c", owner, city_id, _, upkeep] if int(owner) == opponent:
                lines.append(f"c {owner} {city_id} {int(upkeep) * c.GAME_TURNS} {upkeep}")
            case ["u", _, _, name, *_] if name != f"u_{unit_id}":
                pass
            case _:
                lines.append(line)
    if not game.tile_counts[opponent]:
        for other_id, x, y in game.units(opponent)[["id", "x", "y"]][:1].tolist():
            lines.insert(-1, f"u {c.CART} {opponent} u_{other_id} {x} {y} 0 0 0 {c.CAPACITY[-1]}")
    return Game.from_observation(lines, game.size, game.turn)
