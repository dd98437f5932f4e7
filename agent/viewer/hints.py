"""Hints: what the `lamplighter` bot would have played, where a replay has no explanation."""

from collections.abc import Callable, Mapping

from ..core.actions import parse_commands
from ..explanation import Explanation
from ..policy.strategy import Strategy, load_strategy
from ..replay.model import Pair, Replay
lazy from ..policy.roster import make_bot

ExplanationsByTurn = Mapping[int, Pair[Explanation | None]]


class Hint(Explanation):
    """The explanation of commands that were not played."""

    hint_commands: list[str]


def load_hint_strategy() -> Strategy:
    """Loads the bot for hints and for a human's unordered actors, without search for latency."""
    return load_strategy("lamplighter").changed({"lookahead.think": 0})


def create_hint(explanation: Explanation | None, commands: list[str]) -> Hint | None:
    return {**explanation, "hint_commands": commands} if explanation else None


def generate_hints(
    replay: Replay, on_progress: Callable[[int], None] = lambda turn: None
) -> ExplanationsByTurn:
    """Returns the replay's explanations, with a hint for every team and turn that has none."""
    strategy = load_hint_strategy()
    bots = [make_bot(strategy, team, seed=team, explain=True) for team in (0, 1)]
    explanations_by_turn = {}
    for game in replay.states():
        explanations = list(replay.explanations.get(game.turn, (None, None)))
        for team, bot in enumerate(bots):
            if explanations[team] is None and not game.over:
                commands = bot.act(game)
                explanations[team] = create_hint(bot.explain(), commands)
                if game.turn < len(replay.commands):
                    bot.commit(game, parse_commands(game, team, replay.commands[game.turn][team]))
        explanations_by_turn[game.turn] = explanations[0], explanations[1]
        on_progress(game.turn)
    return explanations_by_turn
