"""The events that the timeline marks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ..analysis.summary import CityLoss, Summary
from ..analysis.turning_points import find_turning_points
from ..replay.model import Pair, Replay

MIN_CITY_LOSS_FRACTION = 0.25  # of the team's tiles, or of the game's largest loss in a night


class TimelineEvent(Struct):
    turn: int
    kind: Literal[
        "research", "city-loss", "lead-change", "turning-point", "fault", "branch", "takeover"
    ]
    team: int | None
    text: str  # `find_events` prefixes the team's name


def get_display_names(teams: Pair[str]) -> Pair[str]:
    first, second = teams
    return (f"{first} (0)", f"{second} (1)") if first == second else teams


def find_events(
    replay: Replay, summary: Summary, win_probabilities: dict[int, float]
) -> list[TimelineEvent]:
    """Returns the events in turn order. `win_probabilities` are team 0's, by turn."""
    events = [
        TimelineEvent(turn, "research", team, f"can mine {resource}")
        for resource, unlock_turns in (("coal", summary.coal), ("uranium", summary.uranium))
        for team, turn in enumerate(unlock_turns)
        if turn is not None
    ]
    events += _find_major_city_losses(replay, summary)
    events += [
        TimelineEvent(point.turn, "turning-point", point.team, point.describe_change())
        for point in find_turning_points(win_probabilities)
    ]
    events += [
        TimelineEvent(fault.turn, "fault", fault.team, f"stops: {fault.cause}")
        for fault in summary.faults
    ]
    if summary.lead_changed is not None and summary.leader is not None:
        text = "takes the lead" + " for good" * summary.finished
        events.append(TimelineEvent(summary.lead_changed, "lead-change", summary.leader, text))
    if summary.branch:
        text = f"The game branches from {summary.branch.source}"
        events.append(TimelineEvent(summary.branch.turn, "branch", None, text))
    events += _find_takeovers(replay)
    for event in events:
        if event.team is not None:
            name = get_display_names(replay.get_teams(event.turn))[event.team]
            event.text = f"{name} {event.text}"
    return sorted(events, key=lambda event: event.turn)


def _find_takeovers(replay: Replay) -> Iterator[TimelineEvent]:
    for turn in {players.end_turn for players in replay.previous_players} - {0}:
        for team, name in enumerate(replay.get_teams(turn - 1)):
            if name != replay.get_teams(turn)[team]:
                yield TimelineEvent(turn, "takeover", team, f"takes over from {name}")


def _find_major_city_losses(replay: Replay, summary: Summary) -> Iterator[TimelineEvent]:
    """Yields at most one event for each night and team, on the turn of its largest loss."""
    grouped_losses: defaultdict[tuple[int, int], list[CityLoss]] = defaultdict(list)
    for loss in summary.cities_lost:
        grouped_losses[loss.night, loss.team].append(loss)
    lost_counts = {
        key: sum(loss.tiles for loss in losses) for key, losses in grouped_losses.items()
    }
    tile_counts = {game.turn: game.tile_counts for game in replay.states()}
    for (night, team), count in lost_counts.items():
        losses = grouped_losses[night, team]
        reference_count = min(tile_counts[losses[0].turn][team], max(lost_counts.values()))
        has_lost_lead = summary.leader == 1 - team and any(
            loss.turn + 1 == summary.lead_changed for loss in losses
        )
        if has_lost_lead or count >= MIN_CITY_LOSS_FRACTION * reference_count:
            text = f"loses {count} tile{'s' * (count > 1)} in night {night}"
            largest_loss = max(losses, key=lambda loss: loss.tiles)
            yield TimelineEvent(largest_loss.turn, "city-loss", team, text)
