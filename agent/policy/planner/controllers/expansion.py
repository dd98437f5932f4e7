"""Bids for moving a worker to the cluster where its marginal value is highest.

A worker counts towards its destination from the turn on which it departs, and takes ordinary tasks
after it arrives.
"""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ...arrays import Floats, Ints
from ..context import TurnContext, count_by_cluster
from ..controller import Controller
from ..coordinator import UNIT_VALUE_DECAY_TURNS, ValueWeights
from ..tasks import EXPAND, SHELTER, Bids

MEMBERSHIP_DISTANCE = 3  # a unit this near a cluster belongs to it
DIVERSION_COST = 1.3  # replaces `expansion.roots` for a worker in transit
REFERENCE_PERIMETER = 8  # in cells
CONTEST_TURNS = 20  # a cluster is contested if the teams' arrival times differ by less


class ExpansionController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        expansion, clusters = context.settings.expansion, context.clusters
        if not expansion.enabled or not len(clusters.amount):
            return
        cells, previous, no_cluster = context.units.cell, context.previous, len(clusters.amount)
        membership = np.where(
            clusters.distance <= MEMBERSHIP_DISTANCE, clusters.nearest, no_cluster
        )
        unit_clusters = membership[np.where(previous.target == c.NONE, cells, previous.target)]
        member_values, newcomer_values = _compute_worker_values(
            context, unit_clusters, membership[context.opponent_unit_cells]
        )

        has_arrived = (clusters.distance[cells] <= 1) & (clusters.nearest[cells] == unit_clusters)
        in_transit = (previous.task == EXPAND.id) & ~has_arrived
        current_value = member_values[unit_clusters]
        cost_factor = np.where(in_transit, np.float32(DIVERSION_COST), np.float32(expansion.roots))
        departure_cost = current_value * cost_factor * (previous.task != SHELTER.id)

        arrivals = context.routes.stops(context.perimeter & context.vacant)
        unit, cluster = arrivals.unit, clusters.nearest[arrivals.cell]
        is_continuing = unit_clusters[unit] == cluster
        continuation_value = current_value * in_transit * expansion.resolve
        value = np.where(
            is_continuing, continuation_value[unit], newcomer_values[cluster] - departure_cost[unit]
        )

        value *= weights.response.expansion
        arrival_gap = np.abs(2 * context.opponent_distance[arrivals.cell] - arrivals.turns)
        value *= 1 + expansion.race * np.maximum(1 - arrival_gap / CONTEST_TURNS, 0)
        value *= 1 + expansion.loaded / c.TILE_COST * arrivals.load
        unlock_turns = context.turns_until_unlock[clusters.resource][cluster]
        value[context.predict_starvation(arrivals, unlock_turns)] *= expansion.starving
        duration = np.maximum(arrivals.turns, unlock_turns - expansion.head_start) * expansion.haste

        # One departure per cluster and turn, so that the next bid sees the higher worker count.
        slots = np.where(is_continuing, c.NONE, context.size**2 + cluster)
        yield Bids(EXPAND, arrivals, value, duration, slots)


def _compute_worker_values(
    context: TurnContext, unit_clusters: Ints, opponent_clusters: Ints
) -> tuple[Floats, Floats]:
    """By cluster: the value of a member, followed by 0 for no cluster, and that of a newcomer."""
    expansion, clusters = context.settings.expansion, context.clusters
    cluster_count = len(clusters.amount)
    columns = (
        clusters.resource,
        clusters.amount,
        context.free_perimeter_counts,
        np.bincount(unit_clusters, minlength=cluster_count),
        np.bincount(opponent_clusters, minlength=cluster_count),
        count_by_cluster(clusters, context.opponent_tiles & context.perimeter),
    )
    base_value = expansion.pull * (context.size / 20) ** expansion.by_map
    base_value *= min(1, context.remaining_turns / UNIT_VALUE_DECAY_TURNS)
    availability = [
        min(max(2 - turns / expansion.foresight, 0), 1)
        for turns in context.turns_until_unlock.tolist()
    ]
    resource_weights = 1, expansion.coal, expansion.uranium
    team_size_factor = min(max(len(unit_clusters) - 1, 0) / expansion.crew, 1)

    # Clusters are few, so a loop is faster than NumPy.
    member_values, newcomer_values = [], []
    rows = zip(*(column.tolist() for column in columns), strict=False)
    for resource, amount, free_perimeter, own_units, opponent_units, opponent_tiles in rows:
        opponent_count = opponent_units + expansion.enemy_tile * opponent_tiles
        worker_count = own_units + expansion.enemy_weight * opponent_count
        size_factor = (resource_weights[resource] * amount / 1000) ** expansion.by_size
        value = base_value * availability[resource] * size_factor
        value *= ((free_perimeter + 1) / REFERENCE_PERIMETER) ** expansion.by_edge
        first_bonus = expansion.first * (resource == c.WOOD)
        member_value = value / max(worker_count, 1) ** expansion.crowding
        newcomer_value = value / (worker_count + 1) ** expansion.crowding
        member_values.append(member_value * (1 + first_bonus * (own_units == 1)))
        newcomer_values.append(newcomer_value * (1 + first_bonus * (own_units == 0)))
    return (
        np.array([*member_values, 0], np.float32),
        np.array(newcomer_values, np.float32) * team_size_factor,
    )
