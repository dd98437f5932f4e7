from pathlib import Path

import pytest

from lamplighter import Clock, InputError, play
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.arena.game_runner import GameRunner
from lamplighter.arena.players.log_buffer import MAX_LOG_BYTES
from lamplighter.arena.replay_prefix import create_empty_replay, load_replay_prefix
from lamplighter.policy.idle import Idle
from lamplighter.policy.strategy import load_strategy
from lamplighter.replay.reader import read_replay
from lamplighter.replay.verify import find_first_mismatch
from lamplighter.replay.writer import write_replay
from tests.arena.bots import RANDOM_BOT_SOURCE, is_running, wait_until, write_bot


def format_turn_3_action(action):
    return f"if observation.step == 3: {action}"


@pytest.mark.parametrize(
    ("form", "action", "cause", "log"),
    [
        ("", "1 / 0", "exited with status 1", "ZeroDivisionError"),
        ("", "os.kill(os.getpid(), 9)", "ended by signal 9", ""),
        ("", "os.close(1); time.sleep(99)", "closed its standard output", ""),
        ("", "[print('x' * 999) for _ in range(9999)]", "printed over 1 MiB", ""),
        ("", "subprocess.Popen(['sleep', '99']); sys.exit(4)", "exited with status 4", ""),
        ("kaggle:", "return [7]", "exited with status 1", "a list of strings, not [7]"),
        ("kaggle:", "return 'm u_1 n'", "exited with status 1", "a list of strings"),
    ],
)
def test_a_fault_loses_the_game_and_is_recorded(tmp_path, form, action, cause, log):
    bot = write_bot(tmp_path / "bot", format_turn_3_action(action))
    write_replay(play("idle", f"{form}{bot}", size=12), tmp_path / "game.json")
    replay = read_replay(tmp_path / "game.json")
    (fault,) = replay.faults
    assert (fault.team, fault.turn, replay.result().winner) == (1, 3, 0)
    assert cause in fault.cause
    assert log in replay.logs[3][1]


def test_overage_is_consumed_and_a_hung_bot_is_cleaned_up(tmp_path):
    write_bot(
        tmp_path,
        """
        if observation.step == 0:
            child = subprocess.Popen(["sleep", "99"])
            return [str(os.getpid()), str(child.pid), os.getcwd()]
        time.sleep(0.3 if observation.step == 1 else 99)
        """,
    )
    bots = load_bot_spec(tmp_path), load_bot_spec("idle")
    with GameRunner(bots, create_empty_replay(0, 12), clock=Clock(0.1, 60)) as runner:
        runner.step()
        runner.step()
        assert runner.players[0].remaining_overage <= 59.8
        runner.players[0].remaining_overage = 0.1
        runner.run_to_end()
    assert runner.replay.faults[0].turn == 2
    assert "timed out" in runner.replay.faults[0].cause
    *pids, directory = runner.replay.commands[0][0]
    wait_until(lambda: not any(is_running(int(pid)) for pid in pids))
    assert not Path(directory).exists()


def test_a_bot_that_never_reads_cannot_block_the_game(tmp_path):
    (tmp_path / "main.py").write_text(
        "import time\nprint('D_FINISH\\n' * 400, flush=True)\ntime.sleep(99)"
    )
    bots = load_bot_spec(tmp_path), load_bot_spec("idle")
    with GameRunner(bots, create_empty_replay(1, 32), clock=Clock(0.2, 60)) as runner:
        runner.step()
        runner.players[0].remaining_overage = 0
        runner.run_to_end()
    assert "timed out" in runner.replay.faults[0].cause


def test_standard_error_is_truncated_per_turn(tmp_path):
    flood = "print('x' * 500_000, 'end', file=sys.stderr)"
    write_bot(
        tmp_path, f"{format_turn_3_action(flood)}\nif observation.step == 5: os.write(2, b'\\xff!')"
    )
    logs = play(tmp_path, "idle", size=12).logs
    assert logs.keys() == {3, 5}
    assert logs[3][0].startswith("[496,005 bytes omitted]\n")
    assert logs[3][0].endswith("x end\n")
    assert len(logs[3][0]) < MAX_LOG_BYTES + 50
    assert logs[5] == ("\ufffd!", "")


def test_a_startup_error_names_the_bot_and_the_cause(tmp_path, monkeypatch):
    monkeypatch.chdir(write_bot(tmp_path, "import no_such_thing"))
    with pytest.raises(InputError, match=r"failed on its first turn.*No module named"):
        play("idle", "main.py")
    with pytest.raises(InputError, match="could not start no-such-command"):
        play("cmd:no-such-command", "idle")


def test_an_error_in_a_built_in_is_raised(monkeypatch):
    monkeypatch.setattr(Idle, "act", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play("baseline", "idle")


def test_bot_seeds_derive_from_the_game_seed_and_the_team():
    assert play("idle", "idle", seed=5, size=12).bot_seeds == (10, 11)
    assert play("idle", "idle", seed=5, size=12, bot_seed=1).bot_seeds == (2, 3)
    assert min(play("idle", "idle", seed=-(10**30), size=12).bot_seeds) >= 0


def test_an_external_bot_receives_the_replay_prefix(tmp_path):
    bot = load_bot_spec(write_bot(tmp_path / "bot", RANDOM_BOT_SOURCE))
    full_replay = play(bot, bot, seed=2, size=12)
    write_replay(full_replay, tmp_path / "whole.json")
    with GameRunner((bot, bot), load_replay_prefix(tmp_path / "whole.json", 20)) as runner:
        runner.run_to_end()
    assert runner.replay.commands == full_replay.commands
    assert runner.replay.branch.turn == 20
    assert find_first_mismatch(runner.replay) is None
    with pytest.raises(
        InputError, match=f"from turn 0 to {len(full_replay.commands) - 1}, not from 360"
    ):
        load_replay_prefix(tmp_path / "whole.json", 360)


def test_commands_can_be_overridden_and_turns_rewound(tmp_path):
    bot = load_bot_spec(write_bot(tmp_path, RANDOM_BOT_SOURCE))
    with GameRunner((load_bot_spec("idle"), bot), create_empty_replay(2, 12)) as runner:
        for _ in range(5):
            runner.step({0: ["m u_1 n"]})
        before = runner.replay.commands
        runner.rewind(3)
        runner.step()
    assert runner.replay.commands == [*before[:3], ([], before[3][1])]


def test_requesting_commands_early_changes_nothing(tmp_path):
    bots = load_bot_spec("planner"), load_bot_spec(write_bot(tmp_path, RANDOM_BOT_SOURCE))
    replays = []
    for early_teams in [], [1, 0, 1]:
        with GameRunner(bots, create_empty_replay(2, 12), explain=True) as runner:
            for _ in range(10):
                for team in early_teams:
                    runner.request_commands(team)
                runner.step()
        replays.append(runner.replay)
    assert replays[0] == replays[1]


@pytest.mark.parametrize("form", ["", "kaggle:"])
def test_a_crash_names_the_exception_and_the_line_in_the_bots_own_file(tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    write_bot(Path("bot"), format_turn_3_action("random.choice([])"))
    replay = play(f"{form}bot", "idle", size=12)
    assert replay.faults[0].cause == (
        "exited with status 1: IndexError: Cannot choose from an empty sequence "
        "(bot/agent.py, line 3)"
    )
    assert 'File "bot/agent.py", line 3' in replay.logs[3][0]


def test_no_descendant_outlives_the_game(tmp_path):
    write_bot(
        tmp_path,
        """
        if observation.step == 0:
            child = subprocess.Popen(["/bin/sleep", "99"], start_new_session=True, env={})
            daemon = ["sh", "-c", "sleep 99 >/dev/null & echo $!"]
            orphan = subprocess.check_output(daemon, start_new_session=True, text=True)
            return [str(child.pid), orphan]
        """,
    )
    pids = [int(pid) for pid in play(tmp_path, "idle", size=12).commands[0][0]]
    assert len(pids) == 2
    assert wait_until(lambda: not any(map(is_running, pids)), timeout=10)


@pytest.mark.parametrize(
    "flood",
    ["print(list(range(9000)))", "print(','.join(f'dc 1 {n}' for n in range(9000)))"],
    ids=["text", "annotations"],
)
def test_excess_standard_output_is_logged_and_changes_no_move(tmp_path, flood):
    quiet = play(write_bot(tmp_path / "quiet", RANDOM_BOT_SOURCE), "idle", seed=2, size=12)
    noisy = play(write_bot(tmp_path / "noisy", flood + RANDOM_BOT_SOURCE), "idle", seed=2, size=12)
    assert noisy.fingerprints == quiet.fingerprints
    assert max(len(commands) for commands, _ in noisy.commands) < 20
    assert "8999" in noisy.logs[5][0]
    assert len(noisy.logs[5][0]) < MAX_LOG_BYTES + 50


def test_threads_do_not_change_the_game():
    strategy, replays = load_strategy("lamplighter").changed({"lookahead.think": 0.1}), []
    for use_threads in False, True:
        prefix = create_empty_replay(3, 12)
        with GameRunner(
            (strategy, strategy), prefix, explain=True, use_threads=use_threads
        ) as runner:
            for _ in range(12):
                runner.step()
        replays.append(runner.replay)
    assert replays[0] == replays[1]
