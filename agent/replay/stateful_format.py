"""The states in a stateful replay, as the official CLI and LuxPythonEnvGym write them."""

from msgspec import Struct

from .model import TeamIndex


class Resource(Struct, gc=False):
    type: str
    amount: int


class Cell(Struct, gc=False):
    road: float = 0
    resource: Resource | None = None
    # LuxPythonEnvGym puts a resource's keys in the cell itself.
    type: str = ""
    amount: int = 0


class Cargo(Struct, gc=False):
    wood: int
    coal: int
    uranium: int


class Unit(Struct, gc=False):
    type: int
    x: int
    y: int
    cooldown: float
    cargo: Cargo


class TeamState(Struct, rename="camel"):
    research_points: int
    units: dict[str, Unit]


class CityTile(Struct, gc=False):
    x: int
    y: int
    cooldown: int


class City(Struct, rename="camel"):
    team: TeamIndex
    fuel: int
    lightupkeep: int
    city_cells: list[CityTile]


class State(Struct, rename="camel"):
    turn: int
    team_states: dict[TeamIndex, TeamState]
    map: list[list[Cell]]
    cities: dict[str, City]


def convert_state_to_observation(state: State) -> list[str]:
    """Returns the observation lines that the bots received in `state`."""
    roads = {}
    resources = []
    for y, row in enumerate(state.map):
        for x, cell in enumerate(row):
            if cell.road:
                roads[x, y] = cell.road
            if (resource := cell.resource or cell).amount > 0:
                resources.append((x, y, resource.type, resource.amount))

    teams = sorted(state.team_states.items())
    lines = [f"rp {team_index} {team.research_points}" for team_index, team in teams]
    lines += [f"r {kind} {x} {y} {amount}" for x, y, kind, amount in sorted(resources)]
    for team_index, team in teams:
        # JSON formatters that sort keys put u_10 before u_2.
        for entity_id in sorted(team.units, key=_get_creation_order):
            unit, cargo = team.units[entity_id], team.units[entity_id].cargo
            # The state is serialized before the cooldowns are decremented.
            cooldown = max(unit.cooldown - 1 - roads.get((unit.x, unit.y), 0), 0)
            lines.append(
                f"u {unit.type} {team_index} {entity_id} {unit.x} {unit.y} {cooldown:g}"
                f" {cargo.wood} {cargo.coal} {cargo.uranium}"
            )
    cities = [
        (entity_id, state.cities[entity_id])
        for entity_id in sorted(state.cities, key=_get_creation_order)
    ]
    lines += [
        f"c {city.team} {entity_id} {city.fuel} {city.lightupkeep}" for entity_id, city in cities
    ]
    lines += [
        f"ct {city.team} {entity_id} {tile.x} {tile.y} {tile.cooldown}"
        for entity_id, city in cities
        for tile in city.city_cells
    ]
    lines += [f"ccd {x} {y} {road:g}" for (x, y), road in roads.items()]
    return [*lines, "D_DONE"]


def _get_creation_order(entity_id: str) -> tuple[int, str]:
    return len(entity_id), entity_id
