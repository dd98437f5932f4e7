"""Plans a standing order: a best-first search that chains the core's routes with waits.

A route never waits, so the search adds the stops at which the unit mines or spends a night.
Every step is simulated on the engine.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from ..core import constants as c
from ..core.forecasts import takings
from ..core.paths import distance_field
from ..core.phase import Phase, count_turns_until_night, get_cycle_index, get_phase
from ..core.routes import Routes
from ..policy.arrays import Floats, Mask
from .orders import Order
from .unit_simulation import UnitSimulation

OBSTACLE_DELAY = 100  # the largest that `Routes` accepts
MAX_EXPANSIONS = 250
CANDIDATES_PER_RANKING = 2
TURNS_PER_STEP = 2  # of a worker, by day and off the road
MINING_INCREMENT = 20  # cargo gained between two departures that the search compares
PARTIAL_LOAD = 60  # what an empty worker fetches for a city, if it cannot fill up before night
SAFETY_MARGIN_TURNS = 2  # for which other units may block the way to a safe cell
# The detour, in turns, that avoids depositing a full cargo in a city on the way.
CARGO_DETOUR_TURNS = {"go": 10, "mine": 10, "settle": 100, "feed": 100}

type Edge = Callable[[UnitSimulation], None]


class Goal(NamedTuple):
    order_name: str
    cells: Mask  # the unit ends on any of these
    min_load: int = 0  # on arrival
    deadline: int = c.GAME_TURNS
    requires_safety: bool = True  # the unit must be able to survive the following night
    allows_exposure: bool = False  # with which one blocked move is fatal


class Itinerary(NamedTuple):
    goal: Goal
    actions: tuple[int, ...]  # by turn, from the current one
    route: tuple[int, ...]  # from the unit's cell

    @property
    def next_action(self) -> int:
        return self.actions[0] if self.actions else c.STAY


def plan_itinerary(start: UnitSimulation, order: Order, delays: Floats) -> Itinerary | None:
    """Returns None if the search finds none. `delays` are by cell, as for `Routes`."""
    obstacle_cells = np.flatnonzero(delays >= OBSTACLE_DELAY).tolist()
    is_at_risk = not can_survive_night(start, blocked_cells=obstacle_cells)
    for preferred_goal in _list_goals(start, order):
        goal = preferred_goal._replace(allows_exposure=is_at_risk)
        # A delay can make a route fatal, although the unit that causes it may move away.
        for cell_delays in delays, delays * (delays >= OBSTACLE_DELAY):
            if end := _search(start, goal, cell_delays * ~goal.cells):
                return Itinerary(goal, end.actions, end.route)
    return None


def advance_itinerary(start: UnitSimulation, itinerary: Itinerary) -> Itinerary | None:
    """Returns the rest of the previous turn's `itinerary`, if it still reaches its goal."""
    end = start.copy()
    for action in itinerary.actions[1:]:
        end.step(action)
    if not _is_goal_met(end, itinerary.goal):
        return None
    return Itinerary(itinerary.goal, end.actions, end.route)


def can_survive_night(
    start: UnitSimulation, delay_turns: int = SAFETY_MARGIN_TURNS, blocked_cells: Sequence[int] = ()
) -> bool:
    """Whether the unit survives where it is, or reaches a safe cell after `delay_turns`."""
    if _survives_in_place(start):
        return True
    simulation = start.copy()
    simulation.wait(delay_turns)
    if not simulation.is_alive:
        return False
    is_blocked = np.isin(np.arange(simulation.game.size**2), blocked_cells)
    routes = Routes(simulation.game, simulation.team, OBSTACLE_DELAY * is_blocked)
    is_safe = routes.to_haven == 0
    if not simulation.is_worker:
        is_safe &= simulation.game.cells["owner"].ravel() == simulation.team
    is_safe[simulation.cell] = False
    safe_cells = routes.stops(is_safe).cell.tolist()
    return any(not is_blocked[routes.path(0, cell)].any() for cell in safe_cells)


def _survives_in_place(start: UnitSimulation) -> bool:
    simulation = start.copy()
    simulation.wait_until_day()
    return simulation.is_alive


def _list_goals(start: UnitSimulation, order: Order) -> Iterator[Goal]:
    """In order of preference."""
    game = start.game
    cells = np.arange(game.size**2) == order.target
    if order.name == "settle":
        yield Goal(order.name, cells, c.TILE_COST)
    elif order.name == "feed":
        city_indices = game.cells["city"].ravel()
        cells = city_indices == city_indices[order.target]
        is_mining = takings(game, start.team, 1).pieces[start.cell] > 0
        if start.is_worker and (is_mining or not start.load) and not game.night:
            night_start = game.turn + count_turns_until_night(game.turn)
            yield Goal(order.name, cells, c.CAPACITY[c.WORKER], night_start)
        if start.is_worker and not start.load:
            yield Goal(order.name, cells, PARTIAL_LOAD)
        yield Goal(order.name, cells, 1)
    else:
        yield Goal(order.name, cells)
        if not can_survive_night(start, delay_turns=0):  # the order cannot make it worse
            yield Goal(order.name, cells, requires_safety=False)


def _has_failed(simulation: UnitSimulation, goal: Goal) -> bool:
    return (
        not simulation.is_alive
        or (simulation.was_exposed and not goal.allows_exposure)
        or simulation.game.turn > goal.deadline
    )


def _is_goal_met(simulation: UnitSimulation, goal: Goal) -> bool:
    if _has_failed(simulation, goal) or not goal.cells[simulation.cell]:
        return False
    if goal.order_name == "feed":
        return simulation.is_in_city and simulation.deposit >= goal.min_load
    if goal.order_name == "settle":
        if not simulation.is_in_city:
            return False
        if get_phase(simulation.game.turn - 1) != Phase.DAY:  # too late to fetch fuel for the tile
            return _survives_in_place(simulation)
    return not goal.requires_safety or can_survive_night(simulation)


def _search(start: UnitSimulation, goal: Goal, delays: Floats) -> UnitSimulation | None:
    game = start.game
    owners = game.cells["owner"]
    is_target = goal.cells.reshape(owners.shape)
    travel_turns = TURNS_PER_STEP * distance_field(is_target, owners == 1 - start.team).ravel()
    if not np.isfinite(travel_turns[start.cell]):
        return None
    # A loaded unit must also avoid its own cities, which take its cargo.
    obstacles = (owners != c.NONE) & ~is_target if goal.min_load else owners == 1 - start.team
    loaded_turns = TURNS_PER_STEP * distance_field(is_target, obstacles).ravel()

    # A city that runs out of fuel in the simulation may well be refuelled in the game.
    city_cells = np.flatnonzero(owners == start.team)

    # Edges are simulated only when popped. The counter breaks ties.
    counter, visited = count(), set[tuple[int, ...]]()
    queue: list[tuple[float, int, UnitSimulation, Edge]] = [(0, next(counter), start, _do_nothing)]
    while queue and len(visited) < MAX_EXPANSIONS:
        *_, parent, edge = heappop(queue)
        node = parent.copy()
        edge(node)
        if _has_failed(node, goal):
            continue
        if _is_goal_met(node, goal):
            return node
        key = _get_state_key(node.cell, node.game.turn, node.load)
        is_goal_lost = c.BUILD in node.actions or (
            goal.order_name == "feed" and (node.game.cells["owner"][is_target] == c.NONE).any()
        )
        if key in visited or is_goal_lost or not node.is_active:
            continue
        visited.add(key)
        node_delays = delays.copy()
        lost_cells = city_cells[node.game.cells["owner"].flat[city_cells] == c.NONE]
        node_delays[lost_cells] = OBSTACLE_DELAY * bool(goal.min_load)
        for cell, turn, load, edge in _list_edges(node, goal, node_delays, loaded_turns):
            is_new = cell == node.cell or _get_state_key(cell, turn, load) not in visited
            if is_new or goal.cells[cell]:
                mining_turns = max(goal.min_load - load, 0) / MINING_INCREMENT
                priority = turn + float(travel_turns[cell]) + mining_turns
                heappush(queue, (priority, next(counter), node, edge))
    return None


def _do_nothing(simulation: UnitSimulation) -> None:
    pass


def _get_state_key(cell: int, turn: int, load: int) -> tuple[int, ...]:
    """Of the states with one key, the search expands only the first."""
    return cell, get_cycle_index(turn), 2 * load // MINING_INCREMENT, load > 0


def _list_edges(
    node: UnitSimulation, goal: Goal, delays: Floats, loaded_turns: Floats
) -> Iterator[tuple[int, int, int, Edge]]:
    """Yields each edge after the estimates of its final cell, turn and load."""
    game, turn = node.game, node.game.turn
    owners = game.cells["owner"].ravel()
    capacity = c.CAPACITY[c.WORKER if node.is_worker else c.CART]
    mining_yield = takings(game, node.team, 1).pieces * (owners == c.NONE) * node.is_worker
    if goal.order_name == "settle" and goal.cells[node.cell] and node.load >= c.TILE_COST:
        yield node.cell, turn, node.load, partial(UnitSimulation.step_when_ready, action=c.BUILD)
    if mining_yield[node.cell] and node.load < capacity:
        amount = MINING_INCREMENT if node.load else 1
        rate = int(mining_yield[node.cell])
        load = min(node.load + max(amount, rate), capacity)
        mine = partial(UnitSimulation.mine, amount=amount)
        yield node.cell, turn + max(amount // rate, 1), load, mine
    next_day = (get_cycle_index(turn) + 1) * c.CYCLE_TURNS
    load = capacity if mining_yield[node.cell] else node.load
    yield node.cell, next_day, load, UnitSimulation.wait_until_day

    routes = Routes(game, node.team, delays, CARGO_DETOUR_TURNS[goal.order_name] / capacity)
    turns, loads = routes.turns[0].copy(), routes.load[0]
    turns[node.cell] = np.inf
    with np.errstate(divide="ignore"):
        filled_turns = turns + (capacity + 1 - loads) / mining_yield
    shelter_turns = np.where((owners == node.team) & (routes.to_haven == 0), turns, np.inf)
    rankings = (
        np.where(goal.cells, turns + capacity * (loads < goal.min_load), np.inf),
        filled_turns,
        filled_turns + loaded_turns,
        filled_turns + c.CYCLE_TURNS * loaded_turns,  # the last stop before the target
        shelter_turns,
    )
    candidates = {
        cell
        for scores in rankings
        for cell in np.argsort(scores, kind="stable")[:CANDIDATES_PER_RANKING].tolist()
        if np.isfinite(scores[cell])
    }
    for cell in sorted(candidates):
        path = routes.path(0, cell)[1:]
        if delays[path].max() < OBSTACLE_DELAY:
            load = int(loads[cell]) if owners[cell] == c.NONE or goal.cells[cell] else 0
            follow_path = partial(UnitSimulation.follow_path, cells=path)
            yield cell, turn + int(turns[cell]), load, follow_path
