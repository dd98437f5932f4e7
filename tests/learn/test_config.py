import re

import pytest

from lamplighter import InputError
from lamplighter.learn.config import (
    TrainingConfig,
    create_config,
    format_config,
    get_values,
    read_overrides,
)
from tests.arena.bots import ROOT
from tests.learn.samples import make_config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_assignment_overrides_the_file(tmp_path, encoding):
    path = tmp_path / "config.toml"
    path.write_bytes("seed = 3\r\n[self_play]\r\nclip_coef = 1\r\nmax_kl = 2".encode(encoding))
    config = create_config(read_overrides(path, ["self_play.max_kl=4e-3", "model.head_width=32"]))
    assert (config.seed, config.self_play.clip_coef, config.self_play.max_kl) == (3, 1, 0.004)
    assert config.model.head_width == 32


def test_the_stored_config_loads_unchanged(tmp_path):
    config = make_config(clip_coef=1e-7)
    (tmp_path / "config.toml").write_text(format_config(config))
    assert create_config(read_overrides(tmp_path / "config.toml", [])) == config


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("clip_coef=0.1", "the nearest is self_play.clip_coef"),
        ("self_play=1", "no hyperparameter 'self_play'"),
        ("self_play.clip_coef", "NAME=VALUE"),
        ("self_play.clip_coef=0,1", "NAME=VALUE"),
        ("self_play.clip_coef=nan", "self_play.clip_coef"),
        ("self_play.rollout_length=1.5", "Expected `int`.*self_play.rollout_length"),
        ("self_play.size_fractions=[0,0,0,0]", "must sum to 1"),
        ("model.widths=[1,2,3]", "widths must be"),
    ],
)
def test_a_bad_assignment_is_named(assignment, message):
    with pytest.raises(InputError, match=message):
        create_config(read_overrides(None, [assignment]))


def test_the_manual_describes_every_hyperparameter():
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/training.md").read_text()))
    assert {name.split(".")[-1] for name in get_values(TrainingConfig())} <= documented
