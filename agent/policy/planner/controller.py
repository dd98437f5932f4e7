"""Step 4: the interface of a controller, which implements one behaviour."""

from collections.abc import Iterable
from typing import Protocol

from ..arrays import ActionLogits
from .context import TurnContext
from .coordinator import ValueWeights
from .tasks import Bids, TaskAssignments


class Controller(Protocol):
    """Subclass it and override either method. The constructor takes no arguments.

    A controller keeps no state: `context.previous` has each unit's task on the previous turn.
    """

    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterable[Bids]:
        """Returns or yields this turn's bids."""
        return ()

    def adjust_logits(
        self,
        context: TurnContext,
        weights: ValueWeights,
        tasks: TaskAssignments,
        logits: ActionLogits,
    ) -> None:
        """Modifies `logits` in place, after the allocation of `tasks`."""
        return


def collect_bids(
    controllers: Iterable[Controller], context: TurnContext, weights: ValueWeights
) -> list[Bids]:
    return [
        bids for controller in controllers for bids in controller.propose_tasks(context, weights)
    ]
