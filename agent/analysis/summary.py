"""Summary statistics of one game. The field names are the keys of `inspect --json`."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from ..core.constants import COAL, NONE, RESEARCH_NEEDED, URANIUM
from ..core.game import Game
from ..core.phase import get_cycle_index
from ..replay.model import Branch, Fault, Pair, Replay


class CityLoss(Struct):
    """A city that ran out of fuel during `turn`."""

    turn: int
    night: int  # from 1
    team: int
    city: int
    tiles: int


class RejectedCommand(Struct):
    turn: int
    command: str


class Summary(Struct):
    """The fuel totals and the rejections are None for a game that the engine cannot simulate."""

    teams: Pair[str]
    seed: int | None
    size: int
    rules: str
    turns: int
    finished: bool
    winner: int | None
    tiles: Pair[int]
    units: Pair[int]
    faults: list[Fault]
    branch: Branch | None
    coal: Pair[int | None]  # the first turn on which it could be mined
    uranium: Pair[int | None]
    cities_lost: list[CityLoss]
    leader: int | None  # on the board at the end, ignoring faults
    lead_changed: int | None  # the first turn of the final uninterrupted lead or tie
    fuel_gathered: Pair[int] | None
    fuel_wasted: Pair[int] | None
    dropped: Pair[dict[str, int]] | None  # counts of rejected commands, by reason
    first_dropped: Pair[dict[str, RejectedCommand]] | None  # the first for each reason

    def verdict(self) -> str:
        """Formats the result and any faults as sentences."""
        team = self.winner or 0
        score = f"{self.tiles[team]}–{self.tiles[1 - team]} in city tiles"
        if self.tiles[0] == self.tiles[1]:
            score += f" and {self.units[team]}–{self.units[1 - team]} in units"
        if self.winner is not None:
            sentences = [f"{self.teams[team]} (team {team}) wins, {score}."]
        else:
            sentences = [f"{'A draw' if self.finished else 'Unfinished'}, {score}."]
        sentences += [
            f"{self.teams[fault.team]} (team {fault.team}) stopped on turn {fault.turn}:"
            f" {fault.cause}."
            for fault in self.faults
        ]
        return " ".join(sentences)


def summarize_replay(replay: Replay) -> Summary:
    rejection_counts: Pair[Counter[str]] = Counter(), Counter()
    first_rejections: Pair[dict[str, RejectedCommand]] = {}, {}
    city_losses: list[CityLoss] = []
    research_by_turn: dict[int, Pair[int]] = {}
    lead_changed = None
    states = replay.states()
    previous_state = next(states)
    for state in states:
        for team, command, reason in state.dropped:
            if reason not in first_rejections[team]:
                first_rejections[team][reason] = RejectedCommand(previous_state.turn, command)
            rejection_counts[team][reason] += 1
        if previous_state.night:
            commands = replay.commands[previous_state.turn] if replay.simulated else ([], [])
            city_losses += _find_city_losses(previous_state, state, commands)
        if state.leader != previous_state.leader:
            lead_changed = state.turn
        research_by_turn[state.turn] = state.research
        previous_state = state
    final_state = previous_state
    rejections = dict(rejection_counts[0]), dict(rejection_counts[1])
    return Summary(
        teams=replay.teams,
        seed=replay.seed,
        size=replay.size,
        rules=replay.rules,
        **replay.result(final_state)._asdict(),
        faults=replay.faults,
        branch=replay.branch,
        coal=_find_unlock_turns(research_by_turn, COAL),
        uranium=_find_unlock_turns(research_by_turn, URANIUM),
        cities_lost=city_losses,
        leader=final_state.leader,
        lead_changed=lead_changed,
        fuel_gathered=final_state.fuel_gathered if replay.simulated else None,
        fuel_wasted=final_state.fuel_wasted if replay.simulated else None,
        dropped=rejections if replay.simulated else None,
        first_dropped=first_rejections if replay.simulated else None,
    )


def _find_city_losses(before: Game, after: Game, commands: Pair[list[str]]) -> Iterator[CityLoss]:
    before_upkeep, id_offset = before, 0
    if any("bcity" in command for team_commands in commands for command in team_commands):
        # A tile can be built and lost within one turn. Simulating that turn by day retains it.
        before_upkeep = Game.from_observation(before.observation_text(), before.size, turn=0)
        id_offset = before.last_ids[1] - before_upkeep.last_ids[1]
        before_upkeep.step(*commands)
    # Compared by cell, since a city's id also vanishes when it merges with another.
    lost_city_indices = before_upkeep.cells["city"][after.cells["city"] == NONE]
    night = get_cycle_index(before.turn) + 1
    for index in sorted(set(lost_city_indices[lost_city_indices != NONE].tolist())):
        city = before_upkeep.cities[index]
        city_id = int(city["id"]) + (0 if city["id"] in before.cities["id"] else id_offset)
        yield CityLoss(before.turn, night, int(city["team"]), city_id, int(city["tiles"]))


def _find_unlock_turns(research_by_turn: dict[int, Pair[int]], resource: int) -> Pair[int | None]:
    required_points = RESEARCH_NEEDED[resource]
    first, second = (
        next(
            (turn for turn, points in research_by_turn.items() if points[team] >= required_points),
            None,
        )
        for team in (0, 1)
    )
    return first, second
