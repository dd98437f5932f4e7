import runpy

from lamplighter import play
from tests.arena.bots import ROOT

SOURCE = ROOT / "examples/starter/main.py"


def test_the_starter_bot_is_short_and_beats_the_baseline_with_legal_commands():
    assert len(SOURCE.read_text().splitlines()) < 80
    agent = runpy.run_path(SOURCE)["agent"]
    for team, bots in enumerate([(agent, "baseline"), ("baseline", agent)]):
        replay = play(*bots, seed=team, size=12)
        assert replay.result().winner == team
        assert not any(game.dropped for game in replay.simulate())
