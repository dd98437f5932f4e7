"""The tests use the command and its files, with a fake clock."""

import hashlib
import io
import itertools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.optim.optimizer import register_optimizer_step_post_hook
from typer.testing import CliRunner

from lamplighter import InputError, read_replay
from lamplighter.cli.app import app
from lamplighter.learn import run
from lamplighter.policy.nn.weights import decode_weights
from lamplighter.policy.strategy import load_strategy
from tests.learn.samples import TINY_MODEL
from tests.policy.nn.samples import convert_to_format_1
from tests.replay.samples import get_fixture_path, load_fixture_document, write_sample

SHIPPED = load_strategy("lamplighter").weights
SHIPPED_FILE = load_strategy("lamplighter").input_files[-1]
WEIGHTS_FILE = Path("training/weights.npz")
STRATEGY_FILE = Path("training/trained.toml")
IMITATION = (get_fixture_path("cli"),)
SELF_PLAY = ("--self-play", "--games", 1)
TINY = tuple(f"--set={name}={value}" for name, value in TINY_MODEL.items())
RATINGS = ("--ratings", "ratings.csv", "--min-rating", 1700)
HEADER = "episode,submission0,submission1,rating0,rating1\n"


@pytest.fixture(autouse=True)
def use_small_steps(tmp_path, monkeypatch):
    """Each step takes a minute by this clock, so that --minutes counts steps."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "time", SimpleNamespace(monotonic=itertools.count(step=60).__next__))
    Path("small.toml").write_text(
        "imitation.batch_size = 8\nself_play = {rollout_length = 3, minibatch_count = 1}"
    )


def run_train(*arguments, minutes=1):
    arguments = ["train", "--config", "small.toml", "--minutes", minutes, *arguments]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def load_trained_weights():
    return decode_weights(load_strategy(STRATEGY_FILE).weights).matrices


def read_output_files():
    return {file.name: file.read_bytes() for file in Path("training").glob("*.*")}


def assert_rejected(message, *arguments, minutes=2):
    """The command must also leave every file in --out unchanged."""
    files = read_output_files()
    with pytest.raises(InputError, match=message):
        run_train(*arguments, minutes=minutes)
    assert read_output_files() == files


def write_replays(*episodes):
    Path("games").mkdir()
    for episode in episodes:
        shutil.copy(get_fixture_path("cli"), f"games/{episode}.json.xz")


def write_weights(path, weights):
    buffer = io.BytesIO()
    np.savez(buffer, version=1, **convert_to_format_1(weights))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(buffer.getvalue())


def write_legacy_checkpoint(recipe, is_self_play=False):
    """The checkpoint of release 0.5.0 after one minute, with the shipped weights."""
    matrices = convert_to_format_1(decode_weights(SHIPPED).matrices)
    weights = {name: torch.tensor(matrix) for name, matrix in matrices.items()}
    adam_layers = ("stem", "numbers", "policy.out", "outlook")
    shapes = [matrix.shape for name, matrix in weights.items() if not name.startswith(adam_layers)]
    muon_state = {
        shapes.index(shape): {"momentum": torch.zeros(shapes.count(shape), *shape)}
        for shape in shapes
    }
    checkpoint = {
        "recipe": recipe,
        "spent": 60.0,
        "positions": 384_000,
        "weights": weights,
        "optimizers": [{}] if is_self_play else [muon_state, {}],
    }
    Path("training").mkdir()
    torch.save(checkpoint, "training/checkpoint.pt")
    WEIGHTS_FILE.write_bytes(SHIPPED)


def hash_legacy_arguments(file_names=(), players=None, min_rating=None, games=None, weights=None):
    arguments = (list(file_names), players, min_rating, games, weights)
    return hashlib.sha256(repr(arguments).encode()).hexdigest()


def test_imitation_learns_holds_games_out_and_skips_broken_files(tmp_path):
    (tmp_path / "broken.json").write_text("{")
    result = run_train(
        get_fixture_path("cli"),
        get_fixture_path("kaggle"),
        "broken.json",
        *TINY,
        "--set=imitation.learning_rate=0.02",
        minutes=21,
    )
    first, last = map(float, re.findall(r"loss ([\d.]+)", result.stderr))
    assert last < 0.8 * first
    assert "broken.json" in result.stderr
    assert "2 games, 75 positions" in result.stderr
    assert "held-out" in result.stdout


def test_self_play_moves_the_shipped_weights_a_little():
    options = "--set=self_play.ema_decay=0", "--set=self_play.learning_rate=1e-3"
    assert "Trained on 24 positions" in run_train(*SELF_PLAY, *options).stdout
    shipped, trained = decode_weights(SHIPPED).matrices, load_trained_weights()
    assert 0 < max(np.abs(trained[name] - shipped[name]).max() for name in shipped) < 0.01


def test_the_same_inputs_resume_from_the_checkpoint():
    run_train(*IMITATION)
    halfway = load_trained_weights()
    assert "Trained on 16 positions" in run_train(*IMITATION, minutes=2).stdout
    assert 0 < np.abs(load_trained_weights()["stem"] - halfway["stem"]).max() < 0.01


@pytest.mark.parametrize("is_first_checkpoint", [True, False])
def test_a_run_killed_during_its_last_checkpoint_writes_its_weights(is_first_checkpoint):
    run_train(*IMITATION)
    stale_weights = WEIGHTS_FILE.read_bytes()
    minutes = 1 if is_first_checkpoint else 2
    run_train(*IMITATION, minutes=minutes)
    expected = read_output_files()
    if is_first_checkpoint:
        WEIGHTS_FILE.unlink()
        STRATEGY_FILE.unlink()
    else:
        WEIGHTS_FILE.write_bytes(stale_weights)
    assert "Trained" in run_train(*IMITATION, minutes=minutes).stdout
    assert read_output_files() == expected


def test_resuming_rejects_other_games_under_the_same_names():
    write_replays(1)
    run_train("games")
    shutil.copy(get_fixture_path("kaggle"), "games/1.json.xz")
    assert_rejected("holds another run, which differs in the replays", "games")


def test_resuming_requires_ratings_that_select_the_same_players():
    write_replays(1)
    Path("ratings.csv").write_text(HEADER + "1,,,1900,600")
    run_train("games", *RATINGS)
    Path("ratings.csv").write_text(HEADER + "1,,,600,1900")
    assert_rejected("differs in --ratings", "games", *RATINGS)
    Path("ratings.csv").write_text("episode;rating0;rating1\r\n1;1900,0;600\r\n")
    assert "Trained on 16 positions" in run_train("games", *RATINGS, minutes=2).stdout


def test_a_resumed_run_keeps_its_config_pool_and_optimizer():
    run_train(*SELF_PLAY, *TINY, "--set=self_play.snapshot_interval=1", minutes=2)
    first = torch.load("training/checkpoint.pt")["state"]
    run_train(*SELF_PLAY, minutes=3)
    second = torch.load("training/checkpoint.pt")["state"]
    assert (len(first["pool"]), len(second["pool"])) == (3, 4)
    assert all(map(torch.equal, first["pool"], second["pool"], strict=False))
    assert second["reference"] == first["reference"]
    assert second["progress"]["iteration"] == 3
    assert second["learner"]["beta_powers"][0] == pytest.approx(0.9**2)  # steps with bases
    assert torch.equal(first["learner"]["basis1.0"], second["learner"]["basis1.0"])
    assert decode_weights(WEIGHTS_FILE.read_bytes()).config.widths == (16, 16, 16)


def test_metrics_go_to_json_lines_and_tensorboard():
    options = "evaluation_game_count=2", "evaluation_seconds=1", "size_fractions=[1,0,0,0]"
    result = run_train(*SELF_PLAY, *TINY, *(f"--set=self_play.{o}" for o in options), minutes=2)
    assert re.search(r"drift [\d.]+, against the reference \d+%", result.stderr)
    records = [
        json.loads(line)
        for line in Path("training/logs/metrics.jsonl").read_text().split("\n")[:-1]
    ]
    assert [record["position_count"] for record in records] == [6, 6, 12, 12]
    events = EventAccumulator("training/logs").Reload()
    names = ["approx_kl", "entropy", "clip_fraction", "explained_variance", "policy_loss"]
    for name in [*names, "value_loss", "positions_per_second", "evaluation/score_12"]:
        expected = [record[name] for record in records if name in record]
        assert [event.value for event in events.Scalars(name)] == pytest.approx(expected)
    assert "self_play.evaluation_game_count = 2\n" in Path("training/logs/config.toml").read_text()


def test_resuming_rejects_other_options():
    run_train(*SELF_PLAY, *TINY)
    assert_rejected("differs in self_play.clip_coef", *SELF_PLAY, "--set=self_play.clip_coef=0.1")
    Path("initial.npz").write_bytes(SHIPPED)
    assert_rejected("differs in --games", "--self-play", "--games", 2)
    assert_rejected("differs in --weights", *SELF_PLAY, "--weights", "initial.npz")
    assert_rejected("holds another run", *IMITATION)


def test_a_second_run_is_rejected_until_the_first_is_killed():
    command = [sys.executable, "-c", "from lamplighter.cli.app import main; main()", "train"]
    with subprocess.Popen([*command, *IMITATION], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("positions" in line for line in process.stderr)
            with pytest.raises(InputError, match="in use by another run"):
                run_train(*IMITATION)
        finally:
            process.kill()
    assert "Trained" in run_train(*IMITATION).stdout


@pytest.mark.parametrize("text", ['extends = "planner"', 'weights = "../other.npz"', "weights"])
def test_a_strategy_for_another_bot_is_rejected(text):
    Path("training").mkdir()
    STRATEGY_FILE.write_text(text)
    assert_rejected(r"trained\.toml", *IMITATION)


def test_edits_to_the_strategy_are_kept():
    Path("training").mkdir()
    text = 'weights = "./weights.npz"\n[lookahead]\nthink = 0\n'
    STRATEGY_FILE.write_text(text)
    run_train(*IMITATION)
    assert STRATEGY_FILE.read_text() == text
    assert load_strategy(STRATEGY_FILE).weights == WEIGHTS_FILE.read_bytes()


def test_no_output_replaces_an_input():
    run_train(*IMITATION)
    Path("link.npz").symlink_to(WEIGHTS_FILE)
    for weights in (WEIGHTS_FILE, "link.npz"):
        assert_rejected("would replace the input", *IMITATION, "--weights", weights)


def test_weights_of_another_run_are_not_replaced():
    run_train(*IMITATION)
    WEIGHTS_FILE.write_bytes(SHIPPED)
    assert_rejected("was not written by this run", *IMITATION)
    Path("training/checkpoint.pt").unlink()
    assert_rejected("already holds weights", *IMITATION)


def test_a_damaged_checkpoint_is_rejected():
    Path("training").mkdir()
    torch.save({"epoch": 1}, "training/checkpoint.pt")
    assert_rejected("is not a checkpoint", *IMITATION)


def test_a_legacy_imitation_checkpoint_resumes():
    write_replays(1)
    Path("ratings.csv").write_text(HEADER + "1,,,1900,600")
    write_legacy_checkpoint(hash_legacy_arguments(["1.json.xz"], ["Misspelt"], 1700.0))
    assert_rejected("holds another run", "games", *RATINGS)
    result = run_train("games", *RATINGS, "--player", "Misspelt", minutes=2)
    assert "Trained on 384,008 positions" in result.stdout
    assert "'Misspelt' is in none" in result.stderr


def test_a_legacy_self_play_checkpoint_resumes_after_the_shipped_weights_change():
    recipe = hash_legacy_arguments(games=1, weights=b"the weights of release 0.5.0")
    write_legacy_checkpoint(recipe, is_self_play=True)
    assert_rejected("holds another run", "--self-play")
    assert_rejected("holds another run", "--self-play", "--games", 2048)
    assert "Trained on 384,024 positions" in run_train(*SELF_PLAY, minutes=2).stdout


def test_a_legacy_self_play_checkpoint_with_default_options_resumes():
    recipe = "1f2d1f6e2091a1cf27da4d7919b2f9a68652388675f09b0713aebfd6f7df959e"
    write_legacy_checkpoint(recipe, is_self_play=True)
    assert "Trained on 384,000 positions" in run_train("--self-play").stdout


def test_weights_that_differ_from_a_legacy_checkpoint_are_backed_up():
    write_legacy_checkpoint(hash_legacy_arguments([get_fixture_path("cli").name]))
    write_weights(WEIGHTS_FILE, {name: -w for name, w in decode_weights(SHIPPED).matrices.items()})
    other_weights = WEIGHTS_FILE.read_bytes()
    backup = re.search(r"a copy is in (.*)", run_train(*IMITATION).stderr)[1]
    assert Path(backup).read_bytes() == other_weights
    assert np.array_equal(load_trained_weights()["stem"], decode_weights(SHIPPED).matrices["stem"])


@pytest.mark.parametrize("mode", [IMITATION, SELF_PLAY])
def test_large_weights_train_into_a_file_that_loads(mode):
    weights = decode_weights(SHIPPED).matrices
    weights["policy_head.out"] *= 100 / np.abs(weights["policy_head.out"]).max()
    weights["policy_head.in"] *= 100 / np.abs(weights["policy_head.in"]).max()
    write_weights(Path("initial.npz"), weights)
    result = run_train(*mode, "--weights", "initial.npz")
    assert not re.search(r"\b(nan|inf)\b", result.stderr)
    assert load_trained_weights().keys() == weights.keys()


@pytest.mark.parametrize(("index", "value"), [(..., 60_000), (..., 1), ((0, 0), 1e5)])
def test_weights_that_would_overflow_are_rejected(index, value):
    weights = decode_weights(SHIPPED).matrices
    for matrix in weights.values():
        matrix[index] = value
    write_weights(Path("initial.npz"), weights)
    assert_rejected(r"--weights initial\.npz: cannot use", *SELF_PLAY, "--weights", "initial.npz")


def test_divergence_is_reported_and_keeps_the_last_checkpoint():
    run_train(*IMITATION)

    def scale_parameters(optimizer, *_):
        for parameter in optimizer.param_groups[0]["params"]:
            parameter.data *= 1e6

    with register_optimizer_step_post_hook(scale_parameters):
        assert_rejected("training diverged", *IMITATION)


@pytest.mark.parametrize(
    ("table", "expected_game_count"),
    [
        (HEADER + "1,7.0,8,1900,600\n2,7,9,600,600\n", 2),
        (HEADER + "1,NA,5,1900,600\n2,NA,NA,600,600\n", 1),
        ("episode,rating0,rating1\n1.0,1900.0,600.0\n", 1),
        ("episode;rating0;rating1\n1;1700,5;600\n2;1699,5;600\n", 1),
    ],
)
def test_ratings_select_the_games(table, expected_game_count):
    write_replays(1, 2)
    Path("ratings.csv").write_text(table)
    assert f"{expected_game_count} games" in run_train("games", *RATINGS).stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1;1.900;600", r"line 2: rating0 '1\.900' is ambiguous; write 1900"),
        ("2;1900;600", "no episode matches a replay"),
    ],
)
def test_unusable_ratings_are_rejected_beside_a_player(rows, message):
    write_replays(1)
    Path("ratings.csv").write_text("episode;rating0;rating1\n" + rows)
    assert_rejected(
        message, "games", *RATINGS, "--player", read_replay(get_fixture_path("cli")).teams[0]
    )


def test_a_misspelt_player_is_rejected_beside_other_selections(tmp_path):
    replay = load_fixture_document("cli")
    replay["teamDetails"][0]["name"] = "Toad Brigade"
    write_sample(tmp_path, replay, "1.json")
    Path("ratings.csv").write_text(HEADER + "1,,,1900,600")
    for selection in (RATINGS, ("--player", "Toad Brigade")):
        message = "'Toad Brigde' is in none .* the nearest is 'Toad Brigade'"
        assert_rejected(message, "1.json", *selection, "--player", "Toad Brigde")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either replays"),
        ([*IMITATION, "--self-play"], "either replays"),
        ([*IMITATION, "--min-rating", 5], "must be given together"),
        ([*IMITATION, "--player", "Nobody"], "none of the replays .* --player 'Nobody'"),
        ([*IMITATION, "--ratings", "ratings.csv", "--min-rating", "nan"], "--min-rating must be"),
        (["--self-play", "--weights", get_fixture_path("cli")], "cannot use these weights"),
        ([*IMITATION, "--reference", "small.toml"], "requires --self-play"),
        (["--self-play", "--weights", SHIPPED_FILE, *TINY], "the initial weights have"),
        (["--self-play", "--minutes", "inf"], "--minutes must be"),
        (["--self-play", "--minutes", "1e308"], "--minutes must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    assert_rejected(message, *arguments)


def test_importing_the_command_loads_neither_numpy_nor_pytorch():
    code = "import sys, lamplighter.cli.train; print({'numpy', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
