"""The logits after each stage of step 6, from which an explanation finds the deciding one."""

from collections.abc import Callable

from .arrays import ActionLogits

NETWORK, PLANNER = "network", "planner"  # every other stage is a filter

StageCallback = Callable[[str, ActionLogits], None]


def ignore_stage(name: str, logits: ActionLogits) -> None:
    """The StageCallback during play."""


class LogitTrace(dict[str, ActionLogits]):
    """By stage name, in the order of the stages."""

    def record_stage(self, name: str, logits: ActionLogits) -> None:
        self[name] = logits.copy()
