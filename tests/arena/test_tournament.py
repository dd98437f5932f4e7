import pytest

from lamplighter import InputError
from lamplighter.arena.game_result import GameResult
from lamplighter.arena.match import Match
from lamplighter.arena.tournament import Tournament, get_bracket_size
from lamplighter.policy.strategy import Strategy


class FakeArena:
    """The alphabetically first bot wins, except in the pairings that `upsets` lists by seed."""

    def __init__(self, upsets):
        self.upsets, self.stages = upsets, []

    def matches(self, pairings, games, seed, size, watch):
        self.stages.append((seed, [bot.name + opponent.name for bot, opponent in pairings]))
        return [self.match(bot.name, opponent.name, seed) for bot, opponent in pairings]

    def match(self, bot, opponent, seed):
        won = (bot < opponent) != ("".join(sorted(bot + opponent)) in self.upsets.get(seed, ""))
        fields = dict.fromkeys(
            ("tile_counts", "unit_counts", "total_seconds", "max_turn_seconds"), (1, 1)
        )
        fields |= {
            "bot_names": (bot, opponent),
            "seed": seed,
            "size": 12,
            "turn_count": 1,
            "final_state_hash": "",
        }
        match = Match(bot, opponent)
        match.add_sample(
            [
                GameResult(
                    team_index=team_index, winner=team_index if won else 1 - team_index, **fields
                )
                for team_index in (0, 1)
            ]
        )
        return match


def create_bots(names):
    return [Strategy(name, "idle") for name in names]


def test_the_round_robin_ranks_and_the_knockout_seeds_first_against_last():
    tournament = Tournament(arena := FakeArena({1: "ah"}), games_per_pairing=2)
    standings = tournament.run_round_robin(create_bots("ihgfedcba"))
    assert [(standing.bot.name, standing.total_points) for standing in standings][::4] == [
        ("a", 16),
        ("e", 8),
        ("i", 0),
    ]
    assert standings[0].rating.elo > standings[1].rating.elo > 0
    qualifiers, playoff = tournament.select_qualifiers(standings, 8)
    assert playoff == []
    assert tournament.run_knockout(qualifiers)[-1][0].winner == "b"
    assert arena.stages[1:] == [(1, ["ah", "bg", "cf", "de"]), (2, ["dh", "bc"]), (3, ["bd"])]


def test_a_tie_at_the_cutoff_has_a_playoff_on_new_seeds():
    tournament = Tournament(arena := FakeArena({0: "bd", 1: "bc"}), games_per_pairing=2)
    qualifiers, playoff = tournament.select_qualifiers(
        tournament.run_round_robin(create_bots("abcd")), 2
    )
    assert arena.stages[1] == (1, ["bc", "bd", "cd"])
    assert [standing.bot.name for standing in playoff] == ["c", "b", "d"]
    assert [bot.name for bot in qualifiers] == ["a", "c"]


def test_bracket_size():
    assert [get_bracket_size(bots, None) for bots in (2, 3, 4, 7, 8, 20)] == [2, 2, 4, 4, 8, 8]
    with pytest.raises(InputError, match="must have 2 or 4 participants, not 3"):
        get_bracket_size(5, 3)
