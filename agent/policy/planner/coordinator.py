"""Step 3: derives the value weights from the phase, the game stage and any emergency."""

from typing import NamedTuple

import numpy as np

from ...core import constants as c
from ...core.phase import Phase, count_turns_until_night, get_cycle_turn, is_first_night_turn
from ..config.settings import Response
from .context import FUEL_VALUES, TurnContext

UNIT_VALUE_DECAY_TURNS = 40  # a unit's value falls to 0 over the last turns
SURPLUS_DECAY_TURNS = 60  # likewise for unmined coal and uranium


class PhaseRules(NamedTuple):
    """What the controllers do differently by day, at dawn and at night."""

    # The turns from now, up to nightfall, on which a tile built without fuel is discounted.
    dawn_build_turns: range
    allows_export: bool = True
    full_load: int = c.CAPACITY[c.WORKER]  # a worker with this load stops mining


class ResponseMultipliers(NamedTuple):
    """The response to the opponent's opening."""

    frontier: float = 1
    expansion: float = 1
    worker_count: float = 1


class ValueWeights(NamedTuple):
    """The weights with which controllers value their bids. Values are in city tiles."""

    label: str  # the stage and the phase, for explanations
    phase_rules: PhaseRules
    response: ResponseMultipliers
    new_tile: float  # for its workers and research, however soon it is lost
    adjacent_tile: float  # added per own tile adjacent to a new one
    surviving_tile: float  # per tile that survives the next night
    unit_loss: float
    fuel: float  # per unit of stored fuel
    material: float  # per unit of cargo that is burnt instead of built with
    displacement_penalty: float  # per unit of wood in the cargo of a displaced idle worker
    extra_upkeep: float  # beyond its own, for which a city stores fuel
    fuel_coverage: float  # the fraction of our remaining upkeep that unmined fuel should cover
    duration_offset: float  # turns added to every task


def compute_value_weights(context: TurnContext) -> ValueWeights:
    settings = context.settings
    prices, building, cargo = settings.prices, settings.building, settings.cargo
    research = context.game.research[context.team]
    tile_count = context.game.tile_counts[context.team]
    surviving_tile, fuel, material = prices.kept_tile, prices.fuel, prices.material
    duration_offset, displacement = settings.assignment.patience, settings.mining.ousting
    response = ResponseMultipliers()

    if context.is_last_cycle:
        stage, new_tile, adjacent_tile = "last day", prices.new_tile_last, building.neighbour_late
        surviving_tile, fuel, material = prices.kept_tile_last, prices.fuel_last, 0
        displacement = settings.mining.ousting_last
    elif research < c.RESEARCH_NEEDED[c.COAL]:
        stage, new_tile, adjacent_tile = "opening", 1, building.neighbour
        surviving_tile, fuel, material = prices.kept_tile_opening, prices.fuel_opening, 0
        duration_offset *= settings.assignment.opening
        response = _compute_response(context.opponent_opening, settings.response)
    elif research < c.RESEARCH_NEEDED[c.URANIUM]:
        stage, new_tile, adjacent_tile = "growth", prices.new_tile_growth, building.neighbour
    else:
        stage, new_tile, adjacent_tile = "husbandry", prices.new_tile_late, building.neighbour_late
        surviving_tile = prices.kept_tile_late

    # Emergencies need no separate rules: the last tiles and the last unit have higher weights.
    scarcity_bonus = prices.last_tiles / (tile_count + 1)
    unit_loss = prices.life * min(1, context.remaining_turns / UNIT_VALUE_DECAY_TURNS)
    unit_loss *= 2 if context.unit_count == 1 else 1

    clusters = context.clusters
    unmined_fuel = (np.bincount(clusters.resource, clusters.amount, 3) * FUEL_VALUES).tolist()
    is_late = context.is_last_cycle or context.research_progress == 1
    return ValueWeights(
        label=_format_label(context, stage),
        phase_rules=_get_phase_rules(context),
        response=response,
        new_tile=new_tile + scarcity_bonus,
        adjacent_tile=adjacent_tile,
        surviving_tile=surviving_tile + scarcity_bonus,
        unit_loss=unit_loss,
        fuel=fuel / 1000 / (1 + _compute_fuel_surplus(context, unmined_fuel) ** prices.glut_power),
        material=material / c.TILE_COST,
        displacement_penalty=displacement * context.research_progress / c.TILE_COST,
        extra_upkeep=cargo.headroom_late if is_late else cargo.headroom,
        fuel_coverage=_compute_fuel_coverage(context, unmined_fuel),
        duration_offset=duration_offset,
    )


def _get_phase_rules(context: TurnContext) -> PhaseRules:
    turns_until_night = count_turns_until_night(context.turn)
    match context.phase:
        case Phase.DAY:
            turns_until_dawn = context.settings.phases.dawn - get_cycle_turn(context.turn)
            return PhaseRules(dawn_build_turns=range(turns_until_dawn, turns_until_night + 1))
        case Phase.DAWN:
            return PhaseRules(dawn_build_turns=range(turns_until_night + 1))
        case Phase.NIGHT:
            # Upkeep keeps a cargo below capacity, so only the first night turn allows building.
            return PhaseRules(
                dawn_build_turns=range(1 if is_first_night_turn(context.turn) else 0),
                allows_export=False,
                full_load=c.CAPACITY[c.WORKER] - c.UNIT_UPKEEP[c.WORKER],
            )


def _compute_response(opponent_opening: str, response: Response) -> ResponseMultipliers:
    return ResponseMultipliers(
        frontier=1 + response.raid * (opponent_opening == "raid"),
        expansion=1 + response.race * (opponent_opening == "race"),
        worker_count=1 - response.rush * (opponent_opening == "rush"),
    )


def _format_label(context: TurnContext, stage: str) -> str:
    if not context.game.tile_counts[context.team]:
        stage = "no city left"
    elif not context.unit_count:
        stage = "no workers left"
    parts = [stage, context.phase.value]
    if stage == "opening":
        openings = {"playing": context.opening.name, "against": context.opponent_opening}
        parts += [f"{prefix} a {name}" for prefix, name in openings.items() if name != "steady"]
    return ", ".join(parts)


def _compute_fuel_coverage(context: TurnContext, unmined_fuel: list[float]) -> float:
    prices = context.settings.prices
    upkeep = int(context.cities["upkeep"] @ context.is_own_city) + c.TILE_UPKEEP
    minable_fraction = min(1, max(context.remaining_turns - c.NIGHT_TURNS, 0) / prices.mining_turns)
    expected_fuel = prices.share * minable_fraction * sum(unmined_fuel)
    return min(1.0, expected_fuel / (upkeep * context.remaining_night_turns))


def _compute_fuel_surplus(context: TurnContext, unmined_fuel: list[float]) -> float:
    """The ratio of carried and expected coal and uranium to the fuel that our cities still need."""
    prices = context.settings.prices
    fraction = prices.glut_share * min(1, context.remaining_turns / SURPLUS_DECAY_TURNS)
    supply = sum((context.units.fuel - context.units.wood).tolist())
    unlock_turns = context.turns_until_unlock[c.COAL :].tolist()
    for fuel, turns in zip(unmined_fuel[c.COAL :], unlock_turns, strict=True):
        supply += fraction * fuel * min(max(2 - turns / prices.glut_turns, 0), 1)
    deficit = float(context.city_fuel.short_to_end @ context.is_own_city)
    return float(supply / (deficit + c.TILE_UPKEEP * context.remaining_night_turns))
