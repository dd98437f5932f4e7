"""Every hyperparameter, and its TOML form. docs/training.md describes each field.

The defaults are for a GPU; `device.create_device_config` adapts them.
"""

import difflib
import json
import math
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from ..errors import InputError
from ..policy.config.files import read_toml
from ..policy.nn.model_config import ModelConfig

Fraction = Annotated[float, Meta(ge=0, le=1)]
PositiveFraction = Annotated[float, Meta(gt=0, le=1)]
Decay = Annotated[float, Meta(gt=0, lt=1)]
Coefficient = Annotated[float, Meta(ge=0, le=1000)]
Seconds = Annotated[float, Meta(gt=0, le=1e9)]
Count = Annotated[int, Meta(ge=1, le=65536)]
OptionalCount = Annotated[int, Meta(ge=0, le=65536)]
ActorCount = Annotated[int, Meta(ge=8, le=2048, multiple_of=8)]  # rows are copied as 8-byte words
Overrides = dict[str, Any]  # by "section.name"


class ImitationConfig(Struct, frozen=True):
    batch_size: Count = 256  # positions of each map size
    learning_rate: Fraction = 2.5e-3
    warmup_fraction: PositiveFraction = 0.02
    decay_fraction: PositiveFraction = 2 / 3
    momentum: Decay = 0.95
    weight_decay: Coefficient = 0.05
    adam_betas: tuple[Decay, Decay] = (0.9, 0.98)
    adam_weight_decay: Coefficient = 0.01
    max_grad_norm: Coefficient = 1.0
    value_coef: Coefficient = 0.03  # low, because a few thousand results are soon memorized
    validation_interval: Annotated[int, Meta(ge=2)] = 25
    memory_fraction: PositiveFraction = 0.25


class SelfPlayConfig(Struct, frozen=True):
    game_count: Count = 7680
    size_fractions: tuple[Fraction, Fraction, Fraction, Fraction] = (7 / 15, 0.3, 0.15, 1 / 12)
    rollout_length: Annotated[int, Meta(ge=1, le=360)] = 32
    stagger_turns: OptionalCount = 240
    full_game_fraction: Fraction = 0.25
    adjudication_threshold: Fraction = 0.95
    opponent_fraction: Fraction = 0.125
    opponent_interval: Count = 10
    snapshot_interval: Count = 40
    pool_size: Annotated[int, Meta(ge=1, le=256)] = 16

    policy_gae_lambda: Fraction = 0.9
    value_gae_lambda: Fraction = 0.95
    win_advantage_coef: Coefficient = 1.0
    sample_fraction: PositiveFraction = 3 / 8
    priority_offsets: tuple[PositiveFraction, PositiveFraction] = (0.15, 0.25)
    minibatch_count: Count = 16
    clip_coef: Fraction = 0.2
    value_coef: Coefficient = 3.0
    entropy_coef: Coefficient = 0.003
    entropy_targets: tuple[Coefficient, Coefficient] = (0.18, 0.11)
    actor_exponent: Fraction = 0.25

    learning_rate: Fraction = 5e-4
    warmup_iterations: Count = 8
    decay_fraction: PositiveFraction = 0.6
    max_kl: Coefficient = 0.007
    soap_betas: tuple[Decay, Decay] = (0.9, 0.99)
    covariance_decay: Decay = 0.99
    basis_interval: Count = 4
    ema_decay: Fraction = 0.99

    evaluation_game_count: OptionalCount = 1536
    evaluation_seconds: Seconds = 300
    evaluation_temperature: Coefficient = 0.3

    def __post_init__(self) -> None:
        if not math.isclose(sum(self.size_fractions), 1, abs_tol=0.02):
            raise ValueError(f"size_fractions must sum to 1, not {sum(self.size_fractions):g}")


class TrainingConfig(Struct, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=1 << 62)] = 0
    discount: Decay = 0.997
    max_actors: tuple[ActorCount, ActorCount, ActorCount, ActorCount] = (40, 64, 128, 192)
    checkpoint_seconds: Seconds = 30
    model: ModelConfig = field(default_factory=ModelConfig)
    imitation: ImitationConfig = field(default_factory=ImitationConfig)
    self_play: SelfPlayConfig = field(default_factory=SelfPlayConfig)


def read_overrides(file: Path | None, assignments: Sequence[str]) -> Overrides:
    """Reads a TOML file and then `name=value` assignments, without validating the values."""
    overrides: Overrides = {}
    if file:
        try:
            overrides |= _flatten(read_toml(file))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{file}: {error}") from None
    for assignment in assignments:
        try:
            overrides |= _flatten(tomllib.loads(assignment))
        except (ValueError, RecursionError):
            raise InputError(
                f"--set takes NAME=VALUE, such as self_play.clip_coef=0.1, not {assignment!r}"
            ) from None
    return overrides


def create_config(overrides: Mapping[str, Any]) -> TrainingConfig:
    """Raises InputError for an unknown name or an invalid value."""
    names = get_values(TrainingConfig())
    table: dict[str, Any] = {}
    for name, value in overrides.items():
        if name not in names:
            nearest = difflib.get_close_matches(name, names, n=1, cutoff=0)[0]
            raise InputError(f"there is no hyperparameter {name!r}; the nearest is {nearest}")
        section, _, key = name.rpartition(".")
        (table.setdefault(section, {}) if section else table)[key] = value
    try:
        return msgspec.convert(table, TrainingConfig)
    except msgspec.ValidationError as error:
        raise InputError(f"invalid hyperparameter: {str(error).replace('$.', '')}") from None


def get_values(config: TrainingConfig) -> Overrides:
    """The inverse of `create_config`."""
    return _flatten(msgspec.to_builtins(config))


def format_config(config: TrainingConfig) -> str:
    return "".join(f"{name} = {json.dumps(value)}\n" for name, value in get_values(config).items())


def _flatten(table: Mapping[str, Any]) -> Overrides:
    values: Overrides = {}
    for name, value in table.items():
        is_section = isinstance(value, dict)
        values |= {f"{name}.{key}": value[key] for key in value} if is_section else {name: value}
    return values
