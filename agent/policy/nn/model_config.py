"""The network's widths and depths, and the shapes of its weights."""

from dataclasses import dataclass

from ...core.constants import ACTION_COUNT, GLOBAL_FEATURE_COUNT, SPATIAL_CHANNEL_COUNT
from ...core.inference import MAX_WIDTH, WIDTH_MULTIPLE
from ...errors import InputError

LEVEL_COUNT = 3  # a 12×12 map can be halved only twice
STAGES = ("down0", "down1", "down2", "up1", "up0")  # the digit is the level
GLOBAL_POOL_STAGE = "down2"
VALUE_COUNT = 2  # the value that self-play maximises, and the win logit

MAX_BLOCK_COUNT = 8
MAX_PARAMETER_COUNT = 8_000_000


@dataclass(frozen=True)
class ModelConfig:
    """Raises InputError for a value outside the limits."""

    widths: tuple[int, ...] = (48, 64, 128)  # channels at full, half and quarter resolution
    block_counts: tuple[int, ...] = (1, 2, 3, 2, 1)  # residual blocks in each of STAGES
    head_width: int = 128

    def __post_init__(self) -> None:
        widths = range(WIDTH_MULTIPLE, MAX_WIDTH + 1, WIDTH_MULTIPLE)
        width_rule = f"from {WIDTH_MULTIPLE} to {MAX_WIDTH}"
        if not _is_tuple_in_range(self.widths, LEVEL_COUNT, widths):
            raise InputError(
                f"widths must be {LEVEL_COUNT} multiples of {WIDTH_MULTIPLE} {width_rule}, "
                f"not {self.widths!r}"
            )
        if not _is_tuple_in_range(self.block_counts, len(STAGES), range(MAX_BLOCK_COUNT + 1)):
            raise InputError(
                f"block_counts must be {len(STAGES)} integers from 0 to {MAX_BLOCK_COUNT}, "
                f"not {self.block_counts!r}"
            )
        if not _is_tuple_in_range((self.head_width,), 1, widths):
            raise InputError(
                f"head_width must be a multiple of {WIDTH_MULTIPLE} {width_rule}, "
                f"not {self.head_width!r}"
            )
        count = sum(rows * columns for rows, columns in get_weight_shapes(self).values())
        if count > MAX_PARAMETER_COUNT:
            raise InputError(
                f"widths {self.widths} and block_counts {self.block_counts} give {count:,} "
                f"parameters, above the limit of {MAX_PARAMETER_COUNT:,}"
            )

    def get_block_names(self, stage: str) -> list[str]:
        return [f"{stage}.{index}" for index in range(self.block_counts[STAGES.index(stage)])]


def get_weight_shapes(config: ModelConfig) -> dict[str, tuple[int, int]]:
    """By layer name: (output, input). A kernel's axis is flattened from [y, x, channel]."""
    widths, head_width = config.widths, config.head_width
    shapes = {
        "stem": (widths[0], SPATIAL_CHANNEL_COUNT),
        "global_features": (head_width, GLOBAL_FEATURE_COUNT),
    }
    for level, width in enumerate(widths):
        shapes[f"context{level}"] = (width, head_width)
        if level:
            shapes[f"downsample{level}"] = (width, 4 * widths[level - 1])
            shapes[f"upsample{level}"] = (4 * widths[level - 1], width)
    for stage in STAGES:
        width = widths[int(stage[-1])]
        for block in config.get_block_names(stage):
            shapes[f"{block}.in"] = shapes[f"{block}.out"] = (width, 9 * width)
    for block in config.get_block_names(GLOBAL_POOL_STAGE):
        shapes[f"{block}.global_pool"] = (widths[-1], widths[-1])
    return shapes | {
        "policy_head.in": (head_width, widths[0]),
        "policy_head.out": (ACTION_COUNT, head_width),
        "value_head.in": (head_width, widths[-1]),
        "value_head.out": (VALUE_COUNT, head_width),
    }


def _is_tuple_in_range(values: object, length: int, allowed: range) -> bool:
    return (
        isinstance(values, tuple)
        and len(values) == length
        and all(type(value) is int and value in allowed for value in values)
    )
