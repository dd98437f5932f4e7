"""A human player's orders for one turn, with the itineraries of the standing orders."""

from collections.abc import Collection

import numpy as np

from ..core import constants as c
from ..core.actions import JointAction, create_idle_action
from ..core.forecasts import city_fuel
from ..core.game import Game
from ..errors import InputError
from ..explanation import ACTION_NAMES, TILE_ACTION_NAMES
from ..policy.arrays import get_destinations
from .itinerary import (
    OBSTACLE_DELAY,
    Itinerary,
    advance_itinerary,
    can_survive_night,
    plan_itinerary,
)
from .orders import LegalOrders, Order
from .unit_simulation import UnitSimulation

# Expected turns until a cell with a unit is free.
OWN_UNIT_DELAY = 2
OPPONENT_UNIT_DELAY = 8
RESERVED_TURNS = 4  # the bot's units keep off the cells that an itinerary enters this soon

_ORDER_PHRASES = {
    "go": "go to",
    "mine": "mine at",
    "settle": "build at",
    "feed": "feed the city at",
}


class TurnOrders:
    def __init__(self, game: Game, team: int) -> None:
        self._game, self._team = game.copy(), team
        self.legal_orders = LegalOrders(self._game, team)
        self.units: dict[int, Order] = {}  # by unit id
        self.tiles: dict[int, Order] = {}  # by cell
        self.itineraries: dict[int, Itinerary] = {}  # by unit id, for the standing orders
        self.blockers: dict[int, int] = {}  # by unit id: the unit that prevents its move
        self.notices: list[str] = []  # the orders that failed since the previous turn
        self._unit_cells = dict(game.units(team)[["id", "cell"]].tolist())

    def set_unit_order(self, unit_id: int, order: Order | None) -> None:
        """An `order` of None returns the unit to the bot. Raises InputError if it is infeasible."""
        if order and not self.legal_orders.is_legal(unit_id, order):
            raise InputError("That unit cannot do that.")
        itinerary = None
        if order and order.target is not None and not (itinerary := self._plan(unit_id, order)):
            raise InputError(self._describe_infeasible_order(unit_id, order))
        self._store_order(unit_id, order, itinerary)
        self.blockers.pop(unit_id, None)
        self._reroute_blocked_units(self.blockers)

    def set_tile_order(self, cell: int, order: Order | None) -> None:
        """An `order` of None returns the city tile to the bot."""
        if order is None:
            self.tiles.pop(cell, None)
        elif order.name in self.legal_orders.list_tile_order_names(cell, self.tiles):
            self.tiles[cell] = order
        else:
            raise InputError("That tile cannot do that.")

    def override_action(self, bot_action: JointAction) -> JointAction:
        """Actors without an order keep their `bot_action`, unless it would block an ordered one."""
        reserved_cells = [
            cell
            for _, actions, route in self.itineraries.values()
            for cell in route[1 : 1 + np.count_nonzero(actions[:RESERVED_TURNS])]
        ]
        return self.legal_orders.select_action(
            bot_action,
            {unit_id: self._get_action(unit_id) for unit_id in self.units},
            {cell: TILE_ACTION_NAMES.index(order.name) for cell, order in self.tiles.items()},
            reserved_cells,
            [cell for itinerary in self.itineraries.values() for cell in itinerary.route],
        )

    def create_next_turn(self, game: Game) -> TurnOrders:
        """Carries the unfinished standing orders over to `game`, which is one turn later."""
        successor = TurnOrders(game, self._team)
        remaining_orders = {
            unit_id: order
            for unit_id, order in self.units.items()
            if order.target is not None and not self._is_complete(unit_id, successor)
        }
        successor.units = dict(remaining_orders)
        for unit_id, order in self.units.items():
            is_blocked = unit_id in self.blockers or unit_id in game.blocked
            if unit_id in remaining_orders:
                collision_cells = [self._get_destination(unit_id)] * (unit_id in game.blocked)
                successor._continue_order(unit_id, self.itineraries[unit_id], collision_cells)
            elif order.target is None and is_blocked:
                blocker = self.blockers.get(unit_id)
                cause = "another unit" if blocker is None else f"u_{blocker}"
                successor.notices.append(
                    f"u_{unit_id} did not move {order.name}: blocked by {cause}."
                )
        successor._reroute_blocked_units(self.blockers)
        return successor

    def describe_order(self, order: Order) -> str:
        if order.target is None:
            return order.name
        y, x = divmod(order.target, self._game.size)
        return f"{_ORDER_PHRASES[order.name]} ({x}, {y})"

    def _store_order(self, unit_id: int, order: Order | None, itinerary: Itinerary | None) -> None:
        self.units.pop(unit_id, None)
        self.itineraries.pop(unit_id, None)
        if order:
            self.units[unit_id] = order
        if itinerary:
            self.itineraries[unit_id] = itinerary

    def _cancel_order(self, unit_id: int, message: str) -> None:
        self._store_order(unit_id, None, None)
        self.notices.append(f"Order cancelled. {message}")

    def _is_complete(self, unit_id: int, successor: TurnOrders) -> bool:
        order, itinerary = self.units[unit_id], self.itineraries[unit_id]
        assert order.target is not None
        cell = successor._unit_cells.get(unit_id)
        if cell is None:
            return False
        if order.name == "settle":
            return bool(successor._game.cells["owner"].flat[order.target] == self._team)
        if order.name == "feed":
            return len(itinerary.actions) == 1 and cell == itinerary.route[-1]
        if order.name == "mine":
            is_full = order.name not in successor.legal_orders.unit_order_names[unit_id]
            return is_full or (
                cell == order.target and not successor.legal_orders.is_legal(unit_id, order)
            )
        return False

    def _continue_order(self, unit_id: int, previous: Itinerary, avoided_cells: list[int]) -> None:
        order = self.units[unit_id]
        if unit_id not in self._unit_cells:
            self._cancel_order(unit_id, f"u_{unit_id} ran out of fuel.")
        elif not self.legal_orders.is_legal(unit_id, order):
            self._cancel_order(unit_id, self._describe_infeasible_order(unit_id, order))
        elif itinerary := (
            advance_itinerary(self._simulate(unit_id), previous)
            or (avoided_cells and self._plan(unit_id, order, avoided_cells))
            or self._plan(unit_id, order)
        ):
            self.itineraries[unit_id] = itinerary
        else:
            self._cancel_order(unit_id, self._describe_infeasible_order(unit_id, order))

    def _simulate(self, unit_id: int) -> UnitSimulation:
        return UnitSimulation(self._game, self._team, unit_id)

    def _plan(
        self, unit_id: int, order: Order, avoided_cells: Collection[int] = ()
    ) -> Itinerary | None:
        held_cells = self._find_held_cells(unit_id)
        if order.target in held_cells:
            return None
        delays = np.zeros(self._game.size**2, np.float32)
        delays[list(self._unit_cells.values())] = OWN_UNIT_DELAY
        delays[self._unit_cells[unit_id]] = 0
        delays[self._game.units(1 - self._team)["cell"]] = OPPONENT_UNIT_DELAY
        delays[[*held_cells, *avoided_cells]] = OBSTACLE_DELAY
        delays[self._game.cells["owner"].ravel() == self._team] = 0
        return plan_itinerary(self._simulate(unit_id), order, delays)

    def _find_held_cells(self, excluded_id: int) -> dict[int, int]:
        """By cell outside a city: the id of the unit that has an order to stay there."""
        owners = self._game.cells["owner"].ravel()
        return {
            order.target: unit_id
            for unit_id, order in self.units.items()
            if unit_id != excluded_id
            and order.name == "go"
            and order.target is not None
            and order.target == self._unit_cells.get(unit_id)
            and owners[order.target] == c.NONE
        }

    def _reroute_blocked_units(self, previous_blockers: dict[int, int]) -> None:
        """A blocked unit takes a detour, or waits for as long as that is safe."""
        self.blockers = self._find_blockers()
        for unit_id, blocker in self.blockers.items():
            if not (itinerary := self.itineraries.get(unit_id)):
                continue
            order, cell = self.units[unit_id], self._get_destination(unit_id)
            will_yield = blocker in self._unit_cells and blocker not in self.units
            max_turns = len(itinerary.actions) + OWN_UNIT_DELAY if will_yield else c.GAME_TURNS
            neighbours = get_destinations(self._game.size)[self._unit_cells[unit_id]]
            opponent_cells = self._game.units(1 - self._team)["cell"]
            blocked_cells = [cell, *np.intersect1d(neighbours, opponent_cells).tolist()]
            can_wait = can_survive_night(self._simulate(unit_id), blocked_cells=blocked_cells)
            if can_wait and previous_blockers.get(unit_id) == blocker:
                continue  # the search for a detour has already failed
            detour = self._plan(unit_id, order, blocked_cells)
            if detour and not set(detour.route[1:2]).intersection(blocked_cells):
                if len(detour.actions) <= max_turns or not can_wait:
                    self.itineraries[unit_id] = detour
            elif not (can_wait or will_yield) and itinerary.goal.requires_safety:
                self._cancel_order(unit_id, f"u_{unit_id} cannot wait for u_{blocker} to move.")
        if self.blockers:
            self.blockers = self._find_blockers()

    def _find_blockers(self) -> dict[int, int]:
        destinations = {unit_id: self._get_destination(unit_id) for unit_id in self.units}
        if not destinations:
            return {}
        action = self.override_action(create_idle_action(self._game, self._team))
        final_cells = get_destinations(self._game.size)[
            list(self._unit_cells.values()), np.where(action.units < c.BUILD, action.units, c.STAY)
        ].tolist()
        final_cell_by_id = dict(zip(self._unit_cells, final_cells, strict=True))
        own_occupants = {cell: unit_id for unit_id, cell in final_cell_by_id.items()}
        opponents = self._game.units(1 - self._team)[["id", "cell", "cooldown"]].tolist()
        blockers = {}
        for unit_id, cell in destinations.items():
            if final_cell_by_id[unit_id] != cell and cell in own_occupants:
                blockers[unit_id] = own_occupants[cell]
            # A one-turn order may count on a ready opponent to leave. An itinerary does not.
            for other_id, other_cell, cooldown in opponents:
                if other_cell == cell and (cooldown >= 1 or unit_id in self.itineraries):
                    blockers[unit_id] = other_id
        return blockers

    def _get_action(self, unit_id: int) -> int:
        if itinerary := self.itineraries.get(unit_id):
            return itinerary.next_action
        return ACTION_NAMES.index(self.units[unit_id].name)

    def _get_destination(self, unit_id: int) -> int:
        action, cell = self._get_action(unit_id), self._unit_cells[unit_id]
        return int(get_destinations(self._game.size)[cell, action if action < c.BUILD else c.STAY])

    def _describe_infeasible_order(self, unit_id: int, order: Order) -> str:
        assert order.target is not None
        cell = self._game.cells.ravel()[order.target]
        if holder := self._find_held_cells(unit_id).get(order.target):
            cause = f"u_{holder} holds that cell"
        elif cell["owner"] == 1 - self._team:
            cause = "the opponent has built there"
        elif order.name == "feed":
            if cell["owner"] == c.NONE:
                cause = "the city has gone dark"
            elif (turn := city_fuel(self._game).dark_turn[cell["city"]]) < c.GAME_TURNS:
                cause = f"it cannot bring fuel safely before the city goes dark on turn {turn:.0f}"
            else:
                cause = "it has no safe way there with fuel"
        elif order.name == "settle":
            cause = f"it has no safe way there with {c.TILE_COST} resources"
        elif not self.legal_orders.is_legal(unit_id, order):
            cause = "nothing is left to mine"
        else:
            cause = "it has no safe way there"
        return f"u_{unit_id} cannot {self.describe_order(order)}: {cause}."
