"""A human player's orders, and the joint action that combines them with a bot's."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..core import constants as c
from ..core.actions import (
    JointAction,
    count_free_unit_slots,
    get_actionable_tiles,
    get_tile_action_mask,
    get_unit_action_mask,
)
from ..core.forecasts import takings
from ..core.game import Game
from ..core.selection import select_joint_action
from ..explanation import ACTION_NAMES, TILE_ACTION_NAMES
from ..policy.action_filters import apply_action_filters
from ..policy.arrays import ActionLogits, get_destinations

ORDER_LOGIT = 1000.0  # outweighs all of the bot's actions, which have a logit of 1 each
RESERVED_CELL_PENALTY = 3.0  # so that the bot's unit stays instead


class Order(NamedTuple):
    """An action for this turn, or a standing order, which has a target cell."""

    name: str
    target: int | None = None


class LegalOrders:
    """The orders that a team can be given on one turn."""

    def __init__(self, game: Game, team: int) -> None:
        self._game, self._team = game, team
        self._units = game.units(team)
        self._unit_indices = {unit_id: i for i, unit_id in enumerate(self._units["id"].tolist())}
        self._unit_mask = get_unit_action_mask(game, team)
        self._tile_mask = get_tile_action_mask(game, team)
        self._loads = self._units["cargo"].sum(axis=1)
        self._is_worker = self._units["kind"] == c.WORKER
        self._is_full = self._loads == np.take(c.CAPACITY, self._units["kind"])
        self.actionable_tiles = get_actionable_tiles(game, team)

        cells = game.cells.ravel()
        is_unowned = cells["owner"] == c.NONE
        self.target_masks = {
            "go": cells["owner"] != 1 - team,
            "mine": is_unowned & (takings(game, team, 1).pieces > 0),
            "settle": is_unowned & (cells["resource"] == c.NONE),
            "feed": cells["owner"] == team,
        }
        self.unit_order_names = self._list_unit_order_names()  # by unit id

    def list_tile_order_names(self, cell: int, orders: Mapping[int, Order]) -> list[str]:
        """Empty if `cell` has no actionable tile. Other tiles' `orders` use up unit slots."""
        if cell not in self.actionable_tiles:
            return []
        other_spawn_count = sum(
            tile != cell and order.name in TILE_ACTION_NAMES[c.TILE_WORKER :]
            for tile, order in orders.items()
        )
        mask = self._tile_mask[np.searchsorted(self.actionable_tiles, cell)].copy()
        mask[c.TILE_WORKER :] &= other_spawn_count < count_free_unit_slots(self._game, self._team)
        return list(compress(TILE_ACTION_NAMES, mask))

    def is_legal(self, unit_id: int, order: Order) -> bool:
        """Does not check that the unit can reach a standing order's target."""
        if order.name not in self.unit_order_names.get(unit_id, ()):
            return False
        if order.name not in self.target_masks:
            return order.target is None
        mask = self.target_masks[order.name]
        return order.target is not None and 0 <= order.target < len(mask) and mask[order.target]

    def select_action(
        self,
        bot_action: JointAction,
        unit_actions: Mapping[int, int],
        tile_actions: Mapping[int, int],
        reserved_cells: list[int],
        route_cells: list[int],
    ) -> JointAction:
        """Overrides `bot_action` by unit id and by cell, without collisions.

        The other units make way, do not move to `reserved_cells` outside a city, and do not
        build on `route_cells`, where a tile would take an ordered unit's cargo.
        """
        logits = self._compute_logits(bot_action)
        is_reserved = np.zeros(self._game.size**2, bool)
        is_reserved[reserved_cells] = True
        is_reserved &= self._game.cells["owner"].ravel() == c.NONE
        destinations = get_destinations(self._game.size)[self._units["cell"], c.FIRST_MOVE :]
        logits.units[:, c.FIRST_MOVE : c.BUILD] -= RESERVED_CELL_PENALTY * is_reserved[destinations]
        logits.units[np.isin(self._units["cell"], route_cells), c.BUILD] = -np.inf
        for unit_id, action in unit_actions.items():
            row = logits.units[self._unit_indices[unit_id]]
            row[:] = -np.inf
            row[c.STAY] = 0
            row[action] = ORDER_LOGIT
        for cell, action in tile_actions.items():
            row = logits.tiles[np.searchsorted(self.actionable_tiles, cell)]
            row[:] = -np.inf
            row[action] = ORDER_LOGIT
        return select_joint_action(self._game, self._team, logits)

    def _list_unit_order_names(self) -> dict[int, list[str]]:
        eligible_units = {
            "go": np.ones(len(self._units), bool),
            "mine": self._is_worker & ~self._is_full,
            "settle": self._is_worker,
            "feed": self._is_worker | (self._loads > 0),
        }
        columns = [mask & self.target_masks[name].any() for name, mask in eligible_units.items()]
        rows = np.column_stack([self._unit_mask, *columns]).tolist()
        names = [*ACTION_NAMES, *eligible_units]
        return {
            unit_id: list(compress(names, rows[i])) for unit_id, i in self._unit_indices.items()
        }

    def _compute_logits(self, action: JointAction) -> ActionLogits:
        """Logits from which selection returns `action`."""
        units = np.full(self._unit_mask.shape, -1, np.float32)
        tiles = np.full(self._tile_mask.shape, -1, np.float32)
        logits = ActionLogits(units, tiles)
        apply_action_filters(self._game, self._team, logits)
        for table, actions in zip(logits, action, strict=True):
            table[np.arange(len(actions)), actions] = 1
        units[:, c.STAY] = tiles[:, c.TILE_WAIT] = 0
        return logits
