import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lamplighter import Arena, Clock, InputError, Sprt
from lamplighter.arena.result_store import ResultStore
from lamplighter.replay.reader import read_replay
from tests.arena.bots import (
    LAMPLIGHTER,
    RANDOM_BOT_SOURCE,
    count_lines,
    is_running,
    wait_until,
    write_bot,
)

CRASHING_BOT_SOURCE = "if observation.step == 1: sys.exit(1)"


def get_outcomes(match):
    return [
        (result.seed, result.team_index, result.tile_counts, result.final_state_hash)
        for result in match.results
    ]


def run_match(bot, opponent, games, out=None, jobs=2, clock=Clock(), resume=False, **options):  # noqa: B008
    with Arena(jobs, out=out, clock=clock, resume=resume) as arena:
        return arena.match(bot, opponent, games, size=12, **options)


def test_results_do_not_depend_on_the_jobs(tmp_path):
    bot = write_bot(tmp_path, RANDOM_BOT_SOURCE)
    serial, parallel = (run_match(bot, "baseline", 6, jobs=jobs, seed=4) for jobs in (1, 3))
    assert get_outcomes(serial) == get_outcomes(parallel)
    assert [outcome[:2] for outcome in get_outcomes(serial)] == [
        (seed, team_index) for seed in (4, 5, 6) for team_index in (0, 1)
    ]
    assert serial.statistics.count == 3
    assert serial.score == pytest.approx((serial.wins + serial.draws / 2) / 6)


def test_parallel_games_do_not_share_a_directory(tmp_path):
    write_bot(tmp_path, "if observation.step == 0: open('empty/state', 'x')")
    (tmp_path / "empty").mkdir()
    match = run_match(tmp_path, tmp_path, 4)
    assert not match.get_faults() + match.get_faults(of_opponent=True)
    assert not (tmp_path / "empty/state").exists()


def test_only_missing_games_are_played_and_an_edit_invalidates_results(tmp_path):
    bot, out = write_bot(tmp_path / "bot"), tmp_path / "out"
    results = out / "games.jsonl"
    first = run_match(bot, "idle", 4, out)
    results.write_bytes(results.read_bytes()[:-30])  # truncated, as by a full disk
    second = run_match(bot, "idle", 6, out, resume=True)
    assert (get_outcomes(second)[:4], first.reused, second.reused) == (get_outcomes(first), 0, 3)
    assert count_lines(results) == 4 + 3
    assert run_match(bot, "idle", 6, out, resume=True).reused == 6
    assert count_lines(results) == 7
    run_match(bot, "idle", 2, out, clock=Clock(turn=4), resume=True)
    assert count_lines(results) == 9
    assert run_match(write_bot(bot, CRASHING_BOT_SOURCE), "idle", 2, out, resume=True).losses == 2


def test_results_of_version_1_are_read(tmp_path):
    shutil.copy(Path(__file__).parent / "data/games-v1.jsonl", tmp_path / "games.jsonl")
    finished, crashed = ResultStore(tmp_path).results.values()
    assert (finished.seed, finished.tile_counts, finished.score) == (3, (7, 1), 1)
    assert (crashed.faults[0].cause, crashed.score) == ("exited with status 1", 0)


def test_faults_cost_a_game_each_and_their_replays_are_kept(tmp_path):
    match = run_match(write_bot(tmp_path / "bot", CRASHING_BOT_SOURCE), "idle", 4, tmp_path / "out")
    assert (match.losses, len(match.get_faults()), match.get_faults(of_opponent=True)) == (4, 4, [])
    for result in match.get_worst_losses():
        assert (
            read_replay(tmp_path / "out" / result.replay_path).faults[0].team == result.team_index
        )


def test_a_startup_error_stops_the_run_and_is_not_reused(tmp_path):
    bot = write_bot(tmp_path / "bot", f"open({str(tmp_path / 'needed')!r})")
    with pytest.raises(InputError, match=r"failed on its first turn.*FileNotFoundError"):
        run_match("idle", bot, 100, tmp_path / "out")
    (tmp_path / "needed").touch()
    assert not run_match("idle", bot, 2, tmp_path / "out").get_faults(of_opponent=True)


def test_a_startup_error_as_one_team_loses_only_that_game(tmp_path):
    match = run_match(write_bot(tmp_path, "assert observation.player == 0"), "idle", 2)
    assert [result.team_index for result, _ in match.get_faults()] == [1]


def test_the_loss_of_a_local_worker_is_reported(tmp_path):
    write_bot(tmp_path, "os.kill(os.getppid(), 9); sys.exit()")
    with pytest.raises(OSError, match="the workers were lost"):
        run_match(tmp_path, "idle", 20, jobs=1)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no CPU affinity")
def test_with_a_job_for_each_core_a_bot_has_one_core():
    def agent(observation):
        assert len(os.sched_getaffinity(0)) == 1

    assert run_match(agent, "idle", 2, jobs=None).draws == 2


def test_the_sprt_stops_early_at_the_same_game_for_any_jobs():
    one, many = (run_match("idle", "idle", 999_998, jobs=n, sprt=Sprt(0, 100)) for n in (1, 3))
    assert (one.verdict, one.games) == ("rejected", many.games)
    assert one.games < 100


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_no_process_and_resumes(tmp_path, signal_number):
    hang, pids = tmp_path / "hang", tmp_path / "pids"
    write_bot(
        tmp_path / "bot",
        f"""
        if configuration.seed > 0 and os.path.exists({str(hang)!r}):
            print(os.getpid(), os.getppid(), file=open({str(pids)!r}, "a"), flush=True)
            time.sleep(99)
        """,
    )
    hang.touch()
    command = [*LAMPLIGHTER, "match", "kaggle:bot", "idle", "--games=4", "--size=12", "--jobs=2"]
    results = tmp_path / "matches/bot-vs-idle/games.jsonl"
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: count_lines(pids) == 2 and count_lines(results) == 2)
        finally:
            process.send_signal(signal_number)
        errors = process.communicate(timeout=30)[1]
    assert "Traceback" not in errors
    arguments = [*command[3:], "--resume"]
    if signal_number != signal.SIGKILL:
        arguments = shlex.split(errors.partition("to continue this run: lamplighter")[2])
    wait_until(lambda: not any(is_running(int(pid)) for pid in pids.read_text().split()))
    hang.unlink()
    report = subprocess.check_output([*LAMPLIGHTER, *arguments], cwd=tmp_path, text=True)
    assert "Reused 2 of 4 games" in report
    assert count_lines(results) == 4


def test_a_script_with_threads_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "import threading, lamplighter\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
        "with lamplighter.Arena(2) as arena:\n"
        "    print(arena.match('baseline', 'idle', 2, size=12).games)\n"
    )
    command = [sys.executable, "-W", "error", tmp_path / "script.py"]
    assert subprocess.check_output(command, stderr=subprocess.STDOUT, text=True) == "2\n"
