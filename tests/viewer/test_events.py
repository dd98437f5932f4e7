from lamplighter import read_replay
from lamplighter.analysis.summary import CityLoss, summarize_replay
from lamplighter.viewer.events import find_events
from tests.replay.samples import get_fixture_path


def test_a_decisive_loss_is_listed_although_the_winner_loses_far_more_later():
    replay = read_replay(get_fixture_path("cli"))
    summary = summarize_replay(replay)
    summary.cities_lost = [CityLoss(30, 1, 1, 2, tiles=1), CityLoss(70, 2, 0, 1, tiles=64)]
    events = find_events(replay, summary, {})
    assert [event.text for event in events if event.kind == "city-loss"] == [
        "b/main.py loses 1 tile in night 1",
        "a/main.py loses 64 tiles in night 2",
    ]
