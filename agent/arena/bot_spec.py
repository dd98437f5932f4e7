"""Loads a BOT argument as a specification: a strategy, an external bot or a callable."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from ..errors import InputError
from ..files import escape_surrogates, expand_user
from ..policy.strategy import BUILT_INS, Strategy, load_strategy
from .hashing import compute_hash
from .package_hash import compute_package_hash
from .players.callable_bot import AgentFunction, CallableBotSpec, load_callable_bot
from .players.external_bot import (
    COMMAND_PREFIX,
    KAGGLE_PREFIX,
    ExternalBotSpec,
    load_command_bot,
    load_file_bot,
)
from .players.languages import PYTHON_PLACEHOLDER, find_entry_point

BUILT_IN_PREFIX = "builtin:"

BotSpec = Strategy | ExternalBotSpec | CallableBotSpec
BotLike = BotSpec | str | Path | AgentFunction


def load_bot_spec(
    bot: BotLike,
    python: str | None = None,
    settings: Mapping[str, object] | None = None,
    siblings: Collection[Path] = (),
) -> BotSpec:
    """Reads the bot's files once, so that later edits do not affect games in progress.

    `python` is the interpreter for external bots. `settings` overrides a strategy's settings,
    by "section.name". `siblings` are the paths of other bots, which this one does not include.
    """
    if isinstance(bot, Path):  # pathlib drops the "./" that distinguishes a path from a built-in
        bot = f"./{bot}" if str(bot) in BUILT_INS else str(bot)
    if isinstance(bot, BotSpec):
        spec = bot
    elif isinstance(bot, str):
        display_name, argument = split_display_name(bot)
        spec = _parse_bot_argument(argument, python, siblings)
        spec = rename_bot(spec, display_name) if display_name else spec
    elif callable(bot):
        spec = load_callable_bot(bot)
    else:
        raise InputError(f"a bot must be a string, a path or a callable, not {bot!r:.80}")
    if not settings:
        return spec
    if not isinstance(spec, Strategy) or spec.base != "planner":
        raise InputError(f"{spec.name} has no setting {next(iter(settings))}")
    return spec.changed(settings)


def split_display_name(argument: str) -> tuple[str | None, str]:
    """Splits NAME=BOT. Both may contain "=", so it prefers the first split that leaves a bot."""
    if _names_bot(argument):
        return None, argument
    splits = [
        (argument[:index], argument[index + 1 :])
        for index in range(1, len(argument))
        if argument[index] == "="
    ]
    valid_splits = [(name, bot) for name, bot in splits if _names_bot(bot)]
    return next(iter(valid_splits or splits), (None, argument))


def _names_bot(argument: str) -> bool:
    prefixes = BUILT_IN_PREFIX, COMMAND_PREFIX, KAGGLE_PREFIX
    is_path = bool(argument) and os.path.lexists(expand_user(argument))
    return argument in BUILT_INS or argument.startswith(prefixes) or is_path


def rename_bot(bot: BotSpec, name: str) -> BotSpec:
    if isinstance(bot, ExternalBotSpec):
        return replace(bot, name=name, public_name=None)
    return replace(bot, name=name)


def apply_search_budget(bots: Sequence[BotSpec], search_budget: float | None) -> list[BotSpec]:
    """Applies `--think` to the first bot if it has a network, else to the others that have one."""
    has_network = [isinstance(bot, Strategy) and bot.weights is not None for bot in bots]
    if search_budget and not any(has_network):
        names = " or ".join(bot.name for bot in bots)
        raise InputError(f"--think requires a bot with a network, such as lamplighter, not {names}")
    target_mask = [True] + [False] * (len(bots) - 1) if has_network[0] else has_network
    settings = {} if search_budget is None else {"lookahead.think": search_budget}
    first, *opponents = (
        load_bot_spec(bot, settings=settings) if is_target else bot
        for bot, is_target in zip(bots, target_mask, strict=True)
    )
    if settings and has_network[0] and any(bot.name == first.name for bot in opponents):
        first = replace(first, name=f"{first.name} --think {search_budget:g}")
    return [first, *opponents]


def compute_bot_hash(bot: BotSpec) -> str:
    """A hash of all that determines the bot's play. For a strategy, that includes this package."""
    if isinstance(bot, ExternalBotSpec):
        return bot.content_hash
    if isinstance(bot, CallableBotSpec):
        return compute_hash(bot.pickle_agent().agent)
    return compute_hash(bot.compute_hash(), compute_package_hash())


def has_external_bot(bots: Iterable[BotSpec]) -> bool:
    """Whether any bot may depend on more than its hash covers. That includes a callable."""
    return any(not isinstance(bot, Strategy) for bot in bots)


def get_public_name(bot: BotSpec) -> str:
    """The name for replays, results and file names. It omits arguments that may be secrets."""
    public_name = bot.public_name if isinstance(bot, ExternalBotSpec) else None
    return escape_surrogates(public_name or bot.name)


def check_unambiguous(name: str) -> None:
    """Raises InputError if a built-in's `name` is also the path of a bot."""
    path = Path(name)
    if find_entry_point(path) if path.is_dir() else os.access(path, os.X_OK):
        raise InputError(
            f"{name} is both a built-in and a bot in this directory: "
            f"write ./{name} or {BUILT_IN_PREFIX}{name}"
        )


def _parse_bot_argument(name: str, python: str | None, siblings: Collection[Path]) -> BotSpec:
    if name in BUILT_INS:
        check_unambiguous(name)
    if (built_in := name.removeprefix(BUILT_IN_PREFIX)) in BUILT_INS:
        return load_strategy(built_in)
    if name.startswith(COMMAND_PREFIX):
        return load_command_bot(name)
    interpreter = resolve_interpreter(python)
    if name.startswith(KAGGLE_PREFIX):
        bot = load_file_bot(name.removeprefix(KAGGLE_PREFIX), interpreter, True, siblings)
        return replace(bot, name=name)
    path = expand_user(name)
    if not name or not path.exists():
        close_matches = get_close_matches(name, BUILT_INS, n=1)
        suggestion = (
            f"did you mean {close_matches[0]}?" if close_matches else f"try {', '.join(BUILT_INS)}"
        )
        raise InputError(f"there is no file, directory or built-in bot {name!r}; {suggestion}")
    if path.suffix.lower() == ".toml":
        return replace(load_strategy(path), name=name)
    return load_file_bot(name, interpreter, siblings=siblings)


def resolve_interpreter(python: str | None) -> str:
    """Makes a path absolute, since the bot runs elsewhere. It need exist only on the workers."""
    if python is None:
        return PYTHON_PLACEHOLDER
    path = expand_user(python)
    return str(path.absolute()) if os.sep in python else python
