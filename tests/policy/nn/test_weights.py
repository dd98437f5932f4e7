import io
import pickle
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from lamplighter import InputError
from lamplighter.core.game import Game
from lamplighter.policy.nn.calibration import Calibration
from lamplighter.policy.nn.model import Model, load_model
from lamplighter.policy.nn.model_config import ModelConfig
from lamplighter.policy.nn.weights import decode_weights, encode_weights
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.policy.nn.samples import convert_to_format_1, make_random_inputs, make_random_weights

SHIPPED_WEIGHTS = load_strategy("lamplighter").weights
FORMAT_2_WEIGHTS = encode_weights(decode_weights(SHIPPED_WEIGHTS))


def make_hybrid_bot(weights):
    strategy = load_strategy("lamplighter").changed({"lookahead.think": 0})
    return make_bot(replace(strategy, weights=weights), team=0, seed=0)


def make_archive(save=np.savez, content=FORMAT_2_WEIGHTS, **changes):
    buffer = io.BytesIO()
    arrays = {**np.load(io.BytesIO(content)), **changes}
    save(buffer, **{name: array for name, array in arrays.items() if array is not None})
    return buffer.getvalue()


def scale_weights(factor):
    weights = decode_weights(SHIPPED_WEIGHTS)
    matrices = {name: matrix * factor for name, matrix in weights.matrices.items()}
    return replace(weights, matrices=matrices)


def test_the_shipped_weights_are_small():
    assert len(SHIPPED_WEIGHTS) < 4_000_000


def test_the_config_calibration_and_matrices_round_trip():
    config = ModelConfig(widths=(16, 48, 32), block_counts=(2, 0, 1, 1, 0), head_width=16)
    weights = replace(make_random_weights(config), calibration=Calibration(0.7, 3.1))
    decoded = decode_weights(encode_weights(weights))
    assert (decoded.config, decoded.calibration) == (config, Calibration(0.7, 3.1))
    np.testing.assert_equal(decoded.matrices, weights.matrices)


@pytest.mark.parametrize("dtype", [">f2", "f4", "f8"])
def test_the_matrices_may_have_any_float_dtype_order_and_compression(dtype):
    weights = make_random_weights(ModelConfig((16, 16, 16), (1, 0, 1, 0, 0), 16))
    matrices = {name: matrix.astype(dtype, order="F") for name, matrix in weights.matrices.items()}
    content = make_archive(np.savez_compressed, encode_weights(weights), **matrices)
    inputs = make_random_inputs(12, [5])
    np.testing.assert_equal(load_model(content).forward(*inputs), Model(weights).forward(*inputs))


def test_format_1_migrates_to_the_same_matrices_and_moves():
    weights = make_random_weights(ModelConfig())
    buffer = io.BytesIO()
    np.savez(buffer, version=1, **convert_to_format_1(weights.matrices))
    migrated = decode_weights(buffer.getvalue())
    assert (migrated.config, migrated.calibration) == (weights.config, Calibration(1, 2))
    np.testing.assert_equal(migrated.matrices, weights.matrices)
    old_bot, new_bot = map(make_hybrid_bot, (buffer.getvalue(), encode_weights(weights)))
    game = Game(7, 12)
    for _ in range(5):
        commands = old_bot.act(game)
        assert (new_bot.act(game), new_bot.explain()) == (commands, old_bot.explain())
        game.step(commands, [])


def test_the_stored_calibration_sets_the_win_probability():
    probabilities = []
    for logit_scale in (1, 3):
        calibration = Calibration(logit_scale, compression_scale=1000)
        bot = make_hybrid_bot(encode_weights(replace(scale_weights(1), calibration=calibration)))
        lines = ["u 0 0 u_1 1 1 0 0 0 0", "u 0 1 u_2 9 1 0 0 0 0", "r wood 2 2 300", "rp 0 5"]
        bot.act(Game.from_observation(lines, 12, 5))
        probabilities.append(bot.explain()["win_chance"])
    odds = [probability / (1 - probability) for probability in probabilities]
    assert probabilities[0] != probabilities[1]
    assert probabilities[1] == pytest.approx(odds[0] ** 3 / (1 + odds[0] ** 3), abs=0.003)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a zip"),
        (lambda: SHIPPED_WEIGHTS[:100_000], "not a zip"),
        (lambda: pickle.dumps({}), "not a zip"),
        (lambda: make_archive(version=3), "reads versions 1 to 2, not 3"),
        (lambda: make_archive(widths=None), "widths is not a file"),
        (lambda: make_archive(stem=None), "stem is not a file"),
        (lambda: make_archive(widths=[48, 64]), "widths must be 3 multiples of 16"),
        (lambda: make_archive(widths=[48.0, 64, 128]), "widths must be"),
        (lambda: make_archive(widths=[32, 64, 128]), r"stem is not a finite \(32, 40\)"),
        (lambda: make_archive(widths=np.zeros(1000)), r"widths has .* shape \(1000,\)"),
        (lambda: make_archive(block_counts=[1, 2, 10**9, 2, 1]), "block_counts must be"),
        (lambda: make_archive(head_width=100), "head_width must be .* not 100"),
        (lambda: make_archive(widths=[256] * 3), "above the limit of 8,000,000"),
        (lambda: make_archive(logit_scale=np.nan), "logit_scale must be .* not nan"),
        (lambda: make_archive(compression_scale=0), "compression_scale must be"),
        (lambda: make_archive(stem=np.array([{}])), "allow_pickle"),
        (lambda: make_archive(stem=np.zeros((3, 3))), "stem is not"),
        (lambda: make_archive(stem=np.full((48, 40), np.nan)), "stem is not"),
        (lambda: make_archive(np.savez_compressed, extra=np.zeros(10**7)), "more than 64 MiB"),
        (lambda: make_archive(stem=np.full((48, 40), 1e300)), "stem is not"),
        (lambda: make_archive(stem=np.full((48, 40), 1j)), "complex"),
        (lambda: make_archive(stem=np.full((48, 40), "1")), "Cannot cast"),
        (
            lambda: make_archive(stem=np.full((48, 40), 60_000)),
            "stem has a value of magnitude 60000",
        ),
        (lambda: make_archive(stem=np.eye(48, 40) * -1e5), "stem has a value of magnitude 100000"),
        (lambda: make_archive(**scale_weights(10).matrices), "scale is too large"),
        (lambda: make_archive(**scale_weights(50).matrices), "scale is too large"),
    ],
)
def test_invalid_weights_are_rejected_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        decode_weights(content())


@pytest.mark.parametrize("factor", [10, 1e5, np.nan])
def test_invalid_weights_are_not_encoded(factor):
    with pytest.raises(InputError, match="cannot use these weights"):
        encode_weights(scale_weights(factor))


def encode_largest_weights():
    factor, content = 1, SHIPPED_WEIGHTS
    with suppress(InputError):
        while True:
            content = encode_weights(scale_weights(factor * 1.1))
            factor *= 1.1
    assert factor > 1.4  # the gain of about 25 layers: a wide margin in the activations
    return content


@pytest.mark.parametrize(
    "encode", [encode_largest_weights, lambda: encode_weights(scale_weights(0))]
)
def test_weights_at_the_limits_play_and_explain(encode):
    bot = make_bot(replace(load_strategy("lamplighter"), weights=encode()), team=0, seed=0)
    game = Game(7, 12)
    for _ in range(3):
        commands = bot.act(game)
        assert 0 <= bot.explain()["win_chance"] <= 1
        game.step(commands, [])
