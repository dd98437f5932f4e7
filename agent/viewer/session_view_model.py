"""The view model of a game in progress. static/human-player.js documents the added fields."""

from typing import Any

import numpy as np

from .hints import create_hint
from .orders import Order
from .session import Session
from .view_model import build_view_model


def build_session_view_model(session: Session, start_index: int = 0) -> dict[str, Any]:
    """Omits the frames before `start_index`."""
    runner = session.runner
    explanations_by_turn = dict(runner.replay.explanations)
    if session.is_hint_requested:
        commands, explanation = session.request_commands(session.team)
        hint = create_hint(explanation, commands)
        explanations_by_turn[runner.game.turn] = (None, hint) if session.team else (hint, None)
    view_model = build_view_model(runner.replay, explanations_by_turn, start_index)
    view_model["humanPlayer"] = _serialize_human_player(session)
    if not runner.is_finished:
        view_model["resultText"] = ""
    return view_model


def _serialize_human_player(session: Session) -> dict[str, Any]:
    legal_orders, orders = session.orders.legal_orders, session.orders
    units = {
        unit_id: _serialize_actor(names, orders.units.get(unit_id))
        for unit_id, names in legal_orders.unit_order_names.items()
    }
    for unit_id, itinerary in orders.itineraries.items():
        units[unit_id]["route"] = itinerary.route
        units[unit_id]["completionTurn"] = session.runner.game.turn + len(itinerary.actions)
    for unit_id, blocker in orders.blockers.items():
        units[unit_id]["blockerId"] = blocker
    return {
        "team": session.team,
        "isGameOver": session.runner.is_finished,
        "canUndo": session.can_undo,
        "notices": orders.notices,
        "units": units,
        "tiles": {
            cell: _serialize_actor(
                legal_orders.list_tile_order_names(cell, orders.tiles), orders.tiles.get(cell)
            )
            for cell in legal_orders.actionable_tiles.tolist()
        },
        "targets": {
            name: np.flatnonzero(mask).tolist() for name, mask in legal_orders.target_masks.items()
        },
    }


def _serialize_actor(legal_order_names: list[str], order: Order | None) -> dict[str, Any]:
    return {"legalOrders": legal_order_names, "order": order and order._asdict()}
