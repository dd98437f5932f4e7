"""Explains the actions that a human player's orders decided."""

from ..core.actions import JointAction
from ..explanation import (
    ACTION_NAMES,
    NO_TASK,
    TILE_ACTION_NAMES,
    Explanation,
    TileExplanation,
    UnitExplanation,
)
from .turn_orders import TurnOrders


def explain_orders(
    explanation: Explanation, orders: TurnOrders, bot_action: JointAction, action: JointAction
) -> Explanation:
    """Returns a copy of the explanation of `bot_action`, in which `action` is explained."""
    units = {entry["id"]: entry for entry in explanation["units"]}
    unit_ids = orders.legal_orders.unit_order_names
    for unit_id, intended, played in zip(unit_ids, bot_action.units, action.units, strict=True):
        name = ACTION_NAMES[played]
        if order := orders.units.get(unit_id):
            reason = f"the player's order: {orders.describe_order(order)}"
            if unit_id in orders.blockers:
                reason += f", blocked by u_{orders.blockers[unit_id]}"
            entry = units[unit_id] = UnitExplanation(
                id=unit_id, job="ordered", reason=reason, action=name, decided_by="player"
            )
            if itinerary := orders.itineraries.get(unit_id):
                entry.update({"target": itinerary.route[-1], "route": list(itinerary.route)})
        elif played != intended:
            units[unit_id] = UnitExplanation(
                id=unit_id,
                job=NO_TASK,
                reason=f"{name}: makes way for the player's orders",
                action=name,
                decided_by="collision",
                overruled=ACTION_NAMES[intended],
            )
    tiles = {entry["cell"]: entry for entry in explanation["tiles"]}
    cells = orders.legal_orders.actionable_tiles.tolist()
    for cell, intended, played in zip(cells, bot_action.tiles, action.tiles, strict=True):
        name = TILE_ACTION_NAMES[played]
        if cell in orders.tiles:
            reason = f"the player's order: {name}"
            tiles[cell] = TileExplanation(
                cell=cell, reason=reason, action=name, decided_by="player"
            )
        elif played != intended:
            reason = f"{name}: the player's orders use up the unit cap"
            tiles[cell] = TileExplanation(
                cell=cell, reason=reason, action=name, decided_by="collision"
            )
    return {**explanation, "units": list(units.values()), "tiles": list(tiles.values())}
