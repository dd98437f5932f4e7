import json
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import KilledWorker

from lamplighter import Arena, InputError
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.arena.executors import cluster
from tests.arena.bots import RANDOM_BOT_SOURCE, wait_until, write_bot


def test_a_cluster_plays_the_same_games_though_a_worker_is_killed(tmp_path):
    bot = load_bot_spec(write_bot(tmp_path / "bot", RANDOM_BOT_SOURCE))
    shutil.rmtree(tmp_path / "bot")  # so the workers must get it from the scheduler
    with Arena(2) as arena:
        expected = arena.match(bot, "baseline", 12, size=12)

    with ExitStack() as stack:

        def start_dask(*arguments):
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                "--host=127.0.0.1",
                "--no-dashboard",
            ]
            command += ["--dashboard-address=127.0.0.1:0", "--scheduler-file=scheduler.json"]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        start_dask("scheduler", "--port=0")
        workers = [start_dask("worker", "--nthreads=1", "--no-nanny") for _ in range(2)]
        file = tmp_path / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        with Arena(scheduler=json.loads(file.read_text())["address"]) as arena:
            wait_until(lambda: arena._executor.get_worker_count() == 2)
            actual = arena.match(bot, "baseline", 12, size=12, watch=lambda _: workers[0].kill())
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(cluster, "compute_source_hash", lambda: "another")
                with pytest.raises(InputError, match="a different version of Lamplighter"):
                    arena.match("idle", "idle", 2)
        # Dask abandons a task after several workers have died while running it.
        with (
            pytest.raises(OSError, match="workers were lost"),
            Arena(scheduler=json.loads(file.read_text())["address"]),
        ):
            raise KilledWorker("game", None, 3)
    assert [result.final_state_hash for result in actual.results] == [
        result.final_state_hash for result in expected.results
    ]


def test_an_unreachable_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT", 0.2)
    with socket.socket() as unconnected_socket:
        unconnected_socket.bind(("127.0.0.1", 0))
        for address in f"127.0.0.1:{unconnected_socket.getsockname()[1]}", "nonsense://x":
            with pytest.raises(InputError, match=f"no Dask scheduler at {address}"):
                Arena(scheduler=address)
