"""Moves wood out of a forest that city tiles enclose, so that it can be built with.

A supplier with a full cargo waits inside, and an empty fetcher moves onto the adjacent tile. The
transfer happens on the turn on which the fetcher leaves the tile, so the city never takes the wood.
"""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ...arrays import MOVE_ACTIONS, ActionLogits, get_destinations
from ..context import TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import FETCH, SUPPLY, Bids, TaskAssignments

MIN_SUPPLIER_LOAD, MAX_FETCHER_LOAD = 90, 20
TRANSFER_LOGIT = 9  # gives both units priority, since either action alone is useless


class ExportController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        export, exits, units = context.settings.export, context.forest_exits, context.units
        if not (export.enabled and exits and weights.phase_rules.allows_export):
            return
        arrivals = context.routes.stops(exits.inside & context.vacant)
        is_loaded = arrivals.load >= MIN_SUPPLIER_LOAD
        is_loaded &= units.wood[arrivals.unit] >= MIN_SUPPLIER_LOAD
        penalty = export.sparing * c.TILE_COST * context.harvest_penalty[arrivals.cell]
        value = export.supplying / (1 + penalty) * is_loaded
        yield Bids(SUPPLY, arrivals, value, arrivals.turns, slots=arrivals.cell)

        has_supplier = np.zeros_like(exits.transfer_tiles)
        has_supplier[get_destinations(context.size)[context.idle_wood >= MIN_SUPPLIER_LOAD]] = True
        arrivals = context.routes.stops(exits.transfer_tiles & has_supplier)
        is_empty = (units.load < MAX_FETCHER_LOAD)[arrivals.unit]
        value = (export.fetching - export.tolls * arrivals.paid) * is_empty
        yield Bids(FETCH, arrivals, value, arrivals.turns + 1, slots=arrivals.cell)

    def adjust_logits(
        self,
        context: TurnContext,
        weights: ValueWeights,
        tasks: TaskAssignments,
        logits: ActionLogits,
    ) -> None:
        """Pairs each fetcher on a transfer tile with a supplier and an exit cell."""
        if not (exits := context.forest_exits):
            return
        ready, occupant = context.units.ready, context.units.occupant
        fetcher_cells = context.units.cell[tasks.type_id == FETCH.id]
        reserved_cells: set[int] = set()
        for tile in set(fetcher_cells[exits.transfer_tiles[fetcher_cells]].tolist()):
            suppliers, exit_options = [], []
            neighbours = get_destinations(context.size)[tile, MOVE_ACTIONS].tolist()
            for direction, cell in enumerate(neighbours):
                is_occupied = occupant[cell] != c.NONE
                has_cooldown = is_occupied and not ready[occupant[cell]]
                if cell in reserved_cells or not context.vacant[cell] or has_cooldown:
                    continue
                if context.idle_wood[cell] == c.TILE_COST and exits.inside[cell]:
                    suppliers.append((direction, cell))
                elif exits.outside[cell]:
                    exit_options.append((is_occupied, direction, cell))
            if suppliers and exit_options and ready[occupant[tile]]:
                supplier_direction, supplier_cell = suppliers[0]
                _, exit_direction, exit_cell = min(exit_options)
                transfer = c.FIRST_TRANSFER + (supplier_direction + 2) % 4
                logits.units[occupant[supplier_cell], transfer] = TRANSFER_LOGIT
                logits.units[occupant[tile], c.FIRST_MOVE + exit_direction] = TRANSFER_LOGIT
                reserved_cells |= {supplier_cell, exit_cell}
