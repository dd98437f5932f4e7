from lamplighter.learn.device import create_device_config

TINY_MODEL = {
    "model.widths": [16, 16, 16],
    "model.block_counts": [0, 0, 1, 0, 0],
    "model.head_width": 16,
}


def make_config(**self_play):
    """A tiny network on 12×12 maps."""
    values = {"size_fractions": [1, 0, 0, 0], "stagger_turns": 0, **self_play}
    overrides = TINY_MODEL | {f"self_play.{name}": value for name, value in values.items()}
    return create_device_config(overrides)
