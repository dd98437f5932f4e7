"""Excludes an opponent's crashes and timeouts from the scores that tuning optimizes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import InputError
from .bot_spec import BotSpec
from .match import Match
from .match_runner import Arena, ProgressCallback


@dataclass
class FaultFilter:
    """Plays matches on `arena`, and removes each seed on which the opponent had a fault."""

    arena: Arena
    fault_descriptions: list[str] = field(default_factory=list)  # one for each game

    def run_matches(
        self,
        pairings: Iterable[tuple[BotSpec, BotSpec]],
        game_count: int,
        *,
        seed: int,
        size: int | None,
        on_progress: ProgressCallback | None = None,
    ) -> list[Match]:
        """Raises InputError as soon as half of a match's seeds would be removed."""

        def check_faults(match: Match) -> None:
            if 2 * len(_get_faulty_seeds(match)) >= game_count // 2:
                raise InputError(
                    "nothing was tuned, since the opponent had a fault on at least half of a "
                    f"match's seeds: {_describe_faults(match)[0]}"
                )
            if on_progress:
                on_progress(match)

        unfiltered = self.arena.matches(
            pairings, game_count, seed=seed, size=size, watch=check_faults
        )
        return [self._remove_faulty_seeds(match) for match in unfiltered]

    def _remove_faulty_seeds(self, match: Match) -> Match:
        self.fault_descriptions += _describe_faults(match)
        filtered, faulty_seeds = Match(match.bot, match.rival), _get_faulty_seeds(match)
        for sample in match.samples:
            if sample[0].seed not in faulty_seeds:
                filtered.add_sample(sample)
        return filtered


def _get_faulty_seeds(match: Match) -> set[int]:
    return {result.seed for result, _ in match.get_faults(of_opponent=True)}


def _describe_faults(match: Match) -> list[str]:
    return [
        f"on seed {result.seed}, turn {fault.turn}, {match.rival} {fault.cause}"
        for result, fault in match.get_faults(of_opponent=True)
    ]
