"""Runs a Kaggle-style agent over the kit protocol, on standard input and output.

Run as `python kit.py main.py`, it loads the agent as kaggle-environments does. It then runs on
the bot's own Python, so it needs only the standard library of version 3.7.
"""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False  # importing `typing` would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType
    from typing import Any, TextIO

    _Dict = dict[str, Any]
else:
    _Dict = dict


class AttributeDict(_Dict):
    """A dict whose keys are also attributes, like Kaggle's observation and configuration."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


def serve(
    agent: Callable[..., Any], output: TextIO | None = None, agent_path: str | None = None
) -> None:
    """Responds to each turn's observation until the input ends."""
    player, size = int(input()), int(input().split()[0])
    step, lines = 0, []
    kaggle_fields: dict[str, dict[str, Any]] = {"observation": {}, "configuration": {}}
    for line in sys.stdin:
        if line.startswith("{"):  # from the arena: Kaggle's fields that the kit protocol lacks
            kaggle_fields = json.loads(line)
            continue
        lines.append(line.rstrip("\r\n"))
        if lines[-1] == "D_DONE":
            observation = create_observation(player, step, size, lines)
            commands = call_agent(agent, observation, kaggle_fields, agent_path)
            print(",".join(commands) + "\nD_FINISH\n", end="", file=output, flush=True)
            step, lines = step + 1, []


def create_observation(player: int, step: int, size: int, lines: list[str]) -> AttributeDict:
    headers = [] if step else ["0", f"{size} {size}"]  # Kaggle sends "0" to both teams
    return AttributeDict(player=player, step=step, width=size, height=size, updates=headers + lines)


def call_agent(
    agent: Callable[..., Any],
    observation: AttributeDict,
    kaggle_fields: dict[str, dict[str, Any]],
    agent_path: str | None = None,
) -> list[str]:
    """Passes only as many arguments as `agent` accepts, and returns its commands."""
    observation.update(kaggle_fields["observation"])
    configuration = AttributeDict(**kaggle_fields["configuration"])
    if agent_path:
        configuration["__raw_path__"] = agent_path
    argument_count = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    return _extract_commands(agent(*(observation, configuration)[:argument_count]))


def _extract_commands(action: Any) -> list[str]:
    if isinstance(action, dict):  # Kaggle's wrapper, whose other keys are for the replay
        action = action["submission"] if isinstance(action.get("submission"), list) else None
    commands = [] if action is None else action
    if not isinstance(commands, list) or not all(isinstance(command, str) for command in commands):
        raise TypeError(f"an agent must return a list of strings, not {action!r:.200}")
    # Kaggle never splits a command, so remove the kit protocol's separators.
    return [command.replace(",", ";").replace("\n", " ") for command in commands]


def load_agent(path: str) -> Callable[..., Any]:
    """Executes the file, and returns its last callable."""
    namespace: dict[str, Any] = {}
    directory, name = os.path.split(path)
    sys.path.append(directory)
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib would slow every start)
        exec(compile(file.read(), path, "exec", dont_inherit=True), namespace)
    sys.path.pop()  # as on Kaggle, where a later import of a sibling module fails
    callables: list[Callable[..., Any]] = [value for value in namespace.values() if callable(value)]
    if not callables:
        sys.exit(f"{name} defines no callable to use as the agent")
    return callables[-1]


def _print_traceback(
    error_type: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    """Omits this file's frames, which precede the bot's."""
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.__excepthook__(error_type, error.with_traceback(frames), frames)


if __name__ == "__main__":
    del sys.path[0]  # this directory's modules must not shadow the bot's
    protocol_output = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)  # on Kaggle, what an agent prints goes to its log
    sys.stdout, sys.excepthook = sys.stderr, _print_traceback
    main_path = os.path.abspath(sys.argv[1])  # noqa: PTH100
    serve(load_agent(main_path), protocol_output, main_path)
