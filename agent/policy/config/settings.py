"""The settings of a strategy file, one class per section and one field per TOML key."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import attrgetter

from ...errors import InputError
from .parameters import define_flag, define_parameter, get_parameter_specs

OPENINGS = ("steady", "rush", "race", "raid")  # each is a section


@dataclass(frozen=True)
class Phases:
    """The phases of the 40-turn cycle."""

    dawn: int = define_parameter(
        21, 0, 30, "The turn of the cycle on which dawn begins.", tuned=False
    )


@dataclass(frozen=True)
class Prices:
    """Value weights, in city tiles. A new tile before coal is researched has the value 1."""

    new_tile_growth: float = define_parameter(
        0.407, 0, 2, "Value of a new tile, from coal until uranium."
    )
    new_tile_late: float = define_parameter(-0.64, -1, 1.5, "Value of a new tile after uranium.")
    new_tile_last: float = define_parameter(1.6, 0, 3, "Value of a new tile in the last 40 turns.")
    kept_tile_opening: float = define_parameter(
        1.24, 0, 3, "Value of a tile surviving a night, before coal."
    )
    kept_tile: float = define_parameter(
        1.63, 0, 4, "Value of a tile surviving a night, from coal until uranium."
    )
    kept_tile_late: float = define_parameter(
        1.53, 0, 4, "Value of a tile surviving a night, after uranium."
    )
    kept_tile_last: float = define_parameter(
        1.06, 0.5, 6, "Value of a tile surviving the last night."
    )
    last_tiles: float = define_parameter(
        1.9, 0, 4, "Bonus on every tile value, divided by our tile count plus 1."
    )
    life: float = define_parameter(0.204, 0, 2, "Cost of losing a unit.")
    fuel_opening: float = define_parameter(5.6, 0.2, 8, "Value of 1,000 stored fuel before coal.")
    fuel: float = define_parameter(5.0, 0.5, 14, "Value of 1,000 stored fuel after coal.")
    fuel_last: float = define_parameter(
        1.5, 0, 14, "Value of 1,000 stored fuel in the last 40 turns."
    )
    material: float = define_parameter(0.909, 0, 1.5, "Cost of burning a full cargo after coal.")
    alert_steps: float = define_parameter(
        9.4, 2, 12, "Opponent distance at which a cell's threat reaches 0."
    )
    share: float = define_parameter(
        0.371, 0, 1, "Fraction of the map's fuel that we expect to mine."
    )
    mining_turns: float = define_parameter(49.7, 10, 200, "Turns needed to mine that fraction.")
    glut_share: float = define_parameter(
        0.907, 0, 1.5, "Fraction of unmined coal and uranium counted as fuel surplus."
    )
    glut_turns: float = define_parameter(
        29.2, 5, 100, "Research lead time for counting them, in turns."
    )
    glut_power: float = define_parameter(
        0.734, 0.5, 4, "Exponent by which a surplus lowers the value of fuel."
    )


@dataclass(frozen=True)
class Travel:
    """Route costs and search radii."""

    detour: float = define_parameter(
        0.124, 0, 0.3, "Route cost, in turns, per unit of cargo lost to a city."
    )
    toll: float = define_parameter(
        4.53, 0, 12, "Route cost, in turns, per tile of harvest penalty."
    )
    past_friend: float = define_parameter(
        8.53, 0, 12, "Route cost, in turns, of a cell where our unit works."
    )
    past_enemy: float = define_parameter(
        5.79, 0, 20, "Route cost, in turns, of a cell with an opponent unit."
    )
    friction: float = define_parameter(
        1.0, 0, 6, "Route cost, in turns, per recent blocked move into a cell."
    )
    dodge: float = define_parameter(0.37, 0, 4, "Logit penalty for a move onto an opponent unit.")
    dodge_again: float = define_parameter(
        0.4, 0, 4, "Logit penalty for a move that the opponent blocks repeatedly."
    )
    near_steps: int = define_parameter(5, 1, 64, "Default search radius of a unit.", tuned=False)
    resting_steps: int = define_parameter(
        2, 1, 64, "Search radius of a unit on cooldown.", tuned=False
    )
    far_steps: int = define_parameter(24, 1, 64, "Radius of a long-range search.", tuned=False)
    scouts: int = define_parameter(3, 1, 1024, "Long-range searches per turn.", tuned=False)


@dataclass(frozen=True)
class Assignment:
    """How tasks are compared."""

    patience: float = define_parameter(
        4.44, 1, 20, "Offset on every task's duration, which favours long tasks."
    )
    opening: float = define_parameter(0.61, 0.2, 2, "Multiplier on that offset before coal.")
    loyalty: float = define_parameter(
        1.02, 1, 1.6, "Hysteresis: multiplier on bids for a unit's previous target."
    )


@dataclass(frozen=True)
class Building:
    """The terms that a site adds to the value of a new tile."""

    neighbour: float = define_parameter(
        0.627, 0, 1.4, "Bonus per adjacent own tile before uranium."
    )
    neighbour_late: float = define_parameter(
        1.2, 0, 2, "Bonus per adjacent own tile after uranium."
    )
    lasting: float = define_parameter(
        0.0859, 0, 2, "Bonus for a city with fuel until the end of the game."
    )
    overreach: float = define_parameter(
        0.33, 0, 3, "Penalty for enlarging a large city with a fuel deficit."
    )
    by_wood: float = define_parameter(0.884, -0.2, 1.4, "Bonus for adjacent wood.")
    by_coal: float = define_parameter(0.301, -0.3, 1, "Bonus for adjacent coal.")
    by_uranium: float = define_parameter(-0.0395, -0.3, 1, "Bonus for adjacent uranium.")
    foresight: float = define_parameter(
        54.6, 10, 120, "Research lead time for those bonuses, in turns."
    )
    frontier: float = define_parameter(
        3.99, 0, 5, "Relative increase of those bonuses near the opponent."
    )
    gate: float = define_parameter(1.95, 0, 2.5, "Penalty for a forest's last free perimeter cell.")
    door: float = define_parameter(20.9, 0, 40, "Penalty for a conserved forest's last exit.")
    dusk: float = define_parameter(
        0.301, 0, 1, "Fraction of the value lost at dawn without fuel for the night."
    )


@dataclass(frozen=True)
class Mining:
    """The value of mining."""

    as_material: float = define_parameter(
        1.04, 0.2, 3, "Value of a full cargo as building material."
    )
    as_fuel: float = define_parameter(0.88, 0.2, 2, "Multiplier on the value of undelivered fuel.")
    contested: float = define_parameter(
        1.6, 0, 2.5, "Relative increase of that value near the opponent."
    )
    ousting: float = define_parameter(
        2.5, 0, 5, "Penalty for displacing an idle worker with a full cargo."
    )
    ousting_last: float = define_parameter(0.42, 0, 5, "That penalty in the last 40 turns.")
    spare: float = define_parameter(
        8.89, 0, 60, "Upkeep of future tiles for which fuel is also mined."
    )
    haul: float = define_parameter(3.04, 0, 10, "Turns between filling the cargo and using it.")
    foresight: float = define_parameter(
        37.3, 0, 50, "Research lead time for waiting at coal or uranium, in turns."
    )


@dataclass(frozen=True)
class Cargo:
    """How cities are refuelled."""

    thrift: float = define_parameter(
        1.2, 0, 2, "Exponent of the preference for cities with low upkeep per tile."
    )
    headroom: float = define_parameter(18.0, 0, 60, "Extra upkeep for which a city stores fuel.")
    headroom_late: float = define_parameter(40.0, 0, 120, "That extra upkeep after uranium.")
    leisure: float = define_parameter(
        0.884, 0, 1, "Urgency discount for a city 30 turns from depletion."
    )
    slack: float = define_parameter(
        2.74, 0, 30, "Fuel per turn that a city is expected to receive anyway."
    )
    hope_turns: float = define_parameter(
        11.1, 5, 60, "A city this many turns from depletion is never abandoned."
    )
    unloading: float = define_parameter(
        0.534, 0, 8, "Turns added to a delivery for the return trip."
    )
    shift: float = define_parameter(
        2.79, 2, 20, "Maximum turns of mining from a city tile that a bid counts."
    )
    tending: float = define_parameter(
        1.73, 0, 3, "Multiplier on the value of mining from a city tile."
    )
    felling: float = define_parameter(
        1.47, 0, 3, "Multiplier on the harvest penalty when mining from a city tile."
    )


@dataclass(frozen=True)
class Rescue:
    """Emergency refuelling."""

    turns: int = define_parameter(
        0, 0, 40, "Turns before depletion at which it starts; 16 in `lamplighter`.", tuned=False
    )
    tiles: int = define_parameter(3, 1, 100, "Minimum tile count of the city.", tuned=False)
    early_worth: float = define_parameter(
        0.3, 0, 2, "Maximum cost per tile, in full cargoes, before turn 320.", tuned=False
    )


@dataclass(frozen=True)
class Expansion:
    """How workers are distributed among resource clusters."""

    enabled: bool = define_flag(True, "Send workers to other clusters.")
    pull: float = define_parameter(
        2.58, 0.3, 5, "Base value: one worker at 1,000 wood, on a map of size 20."
    )
    by_map: float = define_parameter(-0.255, -1, 2, "Exponent of the map size.")
    by_size: float = define_parameter(0.757, 0.2, 1.2, "Exponent of the cluster's resource amount.")
    by_edge: float = define_parameter(0.46, -0.5, 1.2, "Exponent of the cluster's free perimeter.")
    coal: float = define_parameter(2.69, 0.2, 6, "Value of coal relative to wood.")
    uranium: float = define_parameter(4.04, 0.2, 10, "Value of uranium relative to wood.")
    first: float = define_parameter(1.22, 0, 3, "Relative bonus for our first worker at a forest.")
    crowding: float = define_parameter(
        1.65, 0.4, 2, "Exponent by which the value falls with the worker count."
    )
    enemy_weight: float = define_parameter(
        0.284, 0, 1.5, "Weight of an opponent worker in that count."
    )
    enemy_tile: float = define_parameter(
        0.567, 0, 1, "Weight of an opponent tile, in opponent workers."
    )
    crew: float = define_parameter(
        3.23, 0.5, 8, "Number of other units at which expansion has its full value."
    )
    roots: float = define_parameter(
        1.24, 0, 1.5, "Departure cost, relative to the worker's value at its cluster."
    )
    resolve: float = define_parameter(
        1.22, 0.5, 2.5, "Multiplier on the value of an expansion in progress."
    )
    haste: float = define_parameter(1.11, 0.5, 1.8, "Multiplier on the travel time.")
    loaded: float = define_parameter(0.173, 0, 2, "Relative bonus for arriving with a full cargo.")
    race: float = define_parameter(
        0.866, -0.5, 1.5, "Relative bonus when the opponent is equally near."
    )
    foresight: float = define_parameter(
        34.5, 5, 60, "Research lead time at which a cluster has its full value."
    )
    head_start: float = define_parameter(
        3.67, 0, 30, "Turns before the research by which a worker may arrive."
    )
    starving: float = define_parameter(
        0.627, 0, 1, "Multiplier if the worker would starve before the research."
    )


@dataclass(frozen=True)
class Forestry:
    """Wood conservation."""

    enabled: bool = define_flag(True, "Conserve forests that the opponent cannot reach.")
    toll: float = define_parameter(
        3.56, 0, 12, "Harvest penalty for a full cargo from a depleted forest."
    )
    reserve: float = define_parameter(
        476.0, 100, 500, "Wood amount on a cell below which the penalty starts."
    )
    margin: float = define_parameter(
        114.0, 20, 400, "Further decrease at which the penalty is at its maximum."
    )
    safe_steps: float = define_parameter(
        12.7, 1, 20, "Opponent distance at which the penalty is at its maximum."
    )
    first_turn: float = define_parameter(
        0.9, -40, 160, "The turn from which the penalty rises, over 40 turns."
    )
    last_turn: float = define_parameter(320.0, 280, 360, "The turn on which the penalty reaches 0.")
    felling_turns: float = define_parameter(
        11.6, 5, 100, "Turns over which the penalty falls to 0."
    )
    plunder: float = define_parameter(
        0.573, 0, 1, "Bonus for a full cargo of wood that the opponent could mine."
    )


@dataclass(frozen=True)
class Export:
    """How wood leaves a forest that city tiles enclose."""

    enabled: bool = define_flag(True, "Transfer wood to a worker that is leaving a city tile.")
    supplying: float = define_parameter(
        0.41, 0, 1.5, "Value of waiting inside the enclosure with a full cargo."
    )
    sparing: float = define_parameter(
        1.7, 0, 5, "Rate at which that value falls with the cell's harvest penalty."
    )
    fetching: float = define_parameter(1.1, 0, 4, "Value of carrying that cargo out.")
    tolls: float = define_parameter(0.29, 0, 1, "Weight of the harvest penalties on the route.")


@dataclass(frozen=True)
class Production:
    """Whether a city tile builds a worker or researches."""

    crew: float = define_parameter(8.26, 0, 30, "Worker count above which research has priority.")
    per_cell: float = define_parameter(0.831, 0, 1.5, "Increase of that count per resource cell.")
    last_push: float = define_parameter(
        5.19, 0, 15, "Research has priority within this many points of a resource."
    )
    frontier: float = define_parameter(
        0.766, -1, 1, "Logit bonus for building a worker near the opponent."
    )
    idle: float = define_parameter(8.0, 0, 200, "Idle unit count above which no worker is built.")


@dataclass(frozen=True)
class Response:
    """Responses to the opponent's opening, until coal. 0 disables one."""

    raid: float = define_parameter(
        0.0, 0, 3, "Relative increase of the value of tiles near the opponent."
    )
    race: float = define_parameter(0.0, 0, 3, "Relative increase of the value of expansion.")
    rush: float = define_parameter(
        0.0, 0, 1, "Relative decrease of the worker count before research."
    )


@dataclass(frozen=True)
class OpeningWeights:
    """An opening's sampling weight, relative to the other openings."""

    weight_12: float = define_parameter(0.0, 0, 100, "On 12×12.", tuned=False)
    weight_16: float = define_parameter(0.0, 0, 100, "On 16×16.", tuned=False)
    weight_24: float = define_parameter(0.0, 0, 100, "On 24×24.", tuned=False)
    weight_32: float = define_parameter(0.0, 0, 100, "On 32×32.", tuned=False)


@dataclass(frozen=True)
class Rush(OpeningWeights):
    crew: int = define_parameter(
        7, 1, 30, "Worker count from which city tiles only research.", tuned=False
    )


@dataclass(frozen=True)
class Network:
    """How the network's logits are blended with the planner's."""

    cells: int = define_parameter(
        600, 1, 8192, "Cells evaluated per turn; a small map gets more symmetries.", tuned=False
    )
    planner_weight: float = define_parameter(0.25, 0.0, 4.0, "Weight of the planner's unit logits.")
    tile_weight: float = define_parameter(
        0.5, 0.0, 4.0, "Weight of the planner's city tile logits."
    )
    patience: int = define_parameter(
        4, 1, 360, "Idle turns after which the planner overrides the network.", tuned=False
    )
    restlessness: float = define_parameter(0.3, 0.0, 2.0, "Logit penalty for staying.")
    vetoes: bool = define_flag(True, "Apply the action filters and the planner's overrides.")


@dataclass(frozen=True)
class Opponent:
    """The opponent model."""

    correction: bool = define_flag(
        True, "Calibrate the network's predictions on the observed actions."
    )
    caution: float = define_parameter(
        0.0, 0, 8, "Logit penalty for a move that is certain to be blocked."
    )


@dataclass(frozen=True)
class Lookahead:
    """The search over candidate joint actions."""

    think: float = define_parameter(
        1.0, 0, 1000, "Search budget. 0 disables the search.", tuned=False
    )
    opening_turns: int = define_parameter(
        60, 0, 360, "Number of initial turns with the full budget.", tuned=False
    )
    doubt: float = define_parameter(
        9.0, 0, 20, "Maximum logit gap between a candidate and the greedy one."
    )
    faith: float = define_parameter(0.002, 0, 0.02, "Prior weight: the utility of one logit.")
    whim: float = define_parameter(
        0.002, 0, 0.05, "Scale of the Gumbel noise on a candidate's utility."
    )


@dataclass(frozen=True)
class Settings:
    phases: Phases = Phases()
    prices: Prices = Prices()
    travel: Travel = Travel()
    assignment: Assignment = Assignment()
    building: Building = Building()
    mining: Mining = Mining()
    cargo: Cargo = Cargo()
    rescue: Rescue = Rescue()
    expansion: Expansion = Expansion()
    forestry: Forestry = Forestry()
    export: Export = Export()
    production: Production = Production()
    response: Response = Response()
    steady: OpeningWeights = OpeningWeights(1.0, 1.0, 1.0, 1.0)
    rush: Rush = Rush()
    race: OpeningWeights = OpeningWeights()
    raid: OpeningWeights = OpeningWeights()
    network: Network = Network()
    opponent: Opponent = Opponent()
    lookahead: Lookahead = Lookahead()

    def opening_weight(self, name: str, size: int) -> float:
        return float(attrgetter(f"{name}.weight_{size}")(self))

    def values(self) -> dict[str, float]:
        """Every value, by its name `section.key`."""
        return {name: attrgetter(name)(self) for name in PARAMETER_SPECS}

    def with_overrides(self, values: Mapping[str, object]) -> "Settings":
        """A copy with `values` replaced. Raises InputError for an invalid name or value."""
        settings = self
        for name, value in values.items():
            if name not in PARAMETER_SPECS:
                raise InputError(
                    f"there is no setting {name!r}; the nearest is {_find_nearest_name(name)}"
                )
            section, key = name.split(".")
            updated = replace(
                getattr(settings, section),
                **{key: PARAMETER_SPECS[name].validate_value(name, value)},
            )
            settings = replace(settings, **{section: updated})
        return settings


PARAMETER_SPECS = get_parameter_specs(Settings())


def _find_nearest_name(name: str) -> str:
    same_key_names = [
        known for known in PARAMETER_SPECS if known.split(".")[1] == name.split(".")[-1]
    ]
    return difflib.get_close_matches(name, same_key_names or PARAMETER_SPECS, n=1, cutoff=0)[0]
