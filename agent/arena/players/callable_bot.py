"""A bot that is a Python callable, as kaggle-environments takes one."""

import inspect
import pickle
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

lazy import cloudpickle  # type: ignore[import-untyped]

from ...errors import InputError
from ...hosts.imports import PACKAGE_NAME

AgentFunction = Callable[..., Any]


@dataclass(frozen=True)
class CallableBotSpec:
    name: str
    agent: AgentFunction | bytes = field(repr=False)  # pickled, if it is to run on workers
    input_files: tuple[str, ...] = ()

    def load_agent(self) -> AgentFunction:
        """A pickled agent is a new copy on each call, so that no game shares its state."""
        return pickle.loads(self.agent) if isinstance(self.agent, bytes) else self.agent

    def pickle_agent(self) -> Self:
        """Pickles the agent's own module by value: a worker may be unable to import it."""
        if isinstance(self.agent, bytes):
            return self
        module = inspect.getmodule(_unwrap_partial(self.agent))
        with ExitStack() as stack:
            if module and module.__name__.partition(".")[0] != PACKAGE_NAME:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                return replace(self, agent=cloudpickle.dumps(self.agent))
            except (TypeError, pickle.PicklingError) as error:
                raise InputError(
                    f"{self.name} cannot be sent to the workers ({error}): pass its file instead"
                ) from None


def load_callable_bot(agent: AgentFunction) -> CallableBotSpec:
    function = _unwrap_partial(agent)
    return CallableBotSpec(getattr(function, "__name__", type(function).__name__), agent)


def _unwrap_partial(agent: AgentFunction) -> AgentFunction:
    return agent.func if isinstance(agent, partial) else agent
