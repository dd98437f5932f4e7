"""Selects the players to imitate."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .ratings import get_episode_id, read_ratings


@dataclass(frozen=True)
class DemonstrationFilter:
    """With neither names nor rated players, everyone is imitated."""

    names: tuple[str, ...] = ()
    rated_players: frozenset[tuple[str, int]] | None = field(default=None, repr=False)

    def is_imitated(self, file: Path, team: int, name: str) -> bool:
        if self.rated_players is None:
            return name in self.names or not self.names
        return name in self.names or (get_episode_id(file), team) in self.rated_players

    def is_style_target(self, name: str) -> bool:
        """The network learns from every selected player, and plays like the first one named."""
        return not self.names or name == self.names[0]


def load_rated_players(
    table: Path, min_rating: float, replay_files: Iterable[Path]
) -> frozenset[tuple[str, int]]:
    """The (episode, team index) of the replays' players rated at least `min_rating`.

    A new submission starts low, so one that the table names counts with its best rating.
    """
    players = read_ratings(table)
    episodes = set(map(get_episode_id, replay_files))
    if episodes.isdisjoint(player.episode for player in players):
        raise InputError(
            f"{table}: no episode matches a replay; "
            f"expected a file name without its suffixes, such as {min(episodes)!r}"
        )
    selected = {p for p in players if p.rating is not None and p.rating >= min_rating}
    submissions = {player.submission for player in selected if player.submission}
    return frozenset(
        (player.episode, player.team_index)
        for player in players
        if player.episode in episodes and (player in selected or player.submission in submissions)
    )
