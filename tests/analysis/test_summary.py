from lamplighter import Game
from lamplighter.analysis.summary import CityLoss, summarize_replay
from lamplighter.replay.model import Replay


def test_a_city_built_and_lost_within_one_turn_is_counted(monkeypatch):
    lines = ["rp 0 0", "rp 1 0", "u 0 0 u_1 1 1 0 100 0 0", "u 0 1 u_2 9 9 0 0 0 0"]
    lines += ["c 0 c_1 900 23", "c 1 c_2 900 23", "ct 0 c_1 5 5 0", "ct 1 c_2 9 9 0", "D_DONE"]
    before = Game.from_observation(lines, size=12, turn=30)
    after = before.copy()
    after.step(["bcity u_1"], [])
    replay = Replay(1, 12, ("a", "b"), [([], [])] * 30 + [(["bcity u_1"], [])])
    monkeypatch.setattr(replay, "states", lambda: iter([before, after]))
    assert after.tile_counts == (1, 1)
    assert summarize_replay(replay).cities_lost == [
        CityLoss(turn=30, night=1, team=0, city=3, tiles=1)
    ]
