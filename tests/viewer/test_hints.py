from lamplighter import play
from lamplighter.core.actions import format_commands
from lamplighter.policy.hybrid_bot import HybridBot
from lamplighter.policy.roster import make_bot
from lamplighter.viewer.hints import generate_hints, load_hint_strategy

REPLAY = play("baseline", "idle", seed=7, size=12).until(12)


def test_the_hint_bot_commits_the_replays_commands(monkeypatch):
    committed = {}

    def record_commit(bot, game, action, commit=HybridBot.commit):
        committed[game.turn, bot._team] = format_commands(game, bot._team, action)
        commit(bot, game, action)

    monkeypatch.setattr(HybridBot, "commit", record_commit)
    generate_hints(REPLAY)
    assert [(committed[turn, 0], committed[turn, 1]) for turn in range(12)] == REPLAY.commands


def test_explaining_calibrates_the_prediction_and_changes_no_command():
    bots = [make_bot(load_hint_strategy(), 0, seed=0, explain=flag) for flag in (False, True)]
    for game in REPLAY.states():
        assert bots[0].act(game) == bots[1].act(game)
    plain, calibrated = (bot.explain()["expectations"][0]["chances"] for bot in bots)
    assert calibrated["stay"] > plain.get("stay", 0)  # the opponent never moves
