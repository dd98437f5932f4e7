"""Loads and checks all the bots of a run, and collects their errors instead of raising one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..files import escape_surrogates, expand_user
from ..policy.strategy import BUILT_INS
from .bot_spec import (
    BotSpec,
    compute_bot_hash,
    get_public_name,
    load_bot_spec,
    resolve_interpreter,
    split_display_name,
)
from .match_runner import Arena
from .players.external_bot import COMMAND_PREFIX, KAGGLE_PREFIX, ExternalBotSpec, load_file_bot


@dataclass(frozen=True)
class Entry:
    """`bot` is None if it could not be loaded. An entry with an `error` does not play."""

    argument: str
    name: str
    bot: BotSpec | None
    error: str | None = None

    @property
    def public_name(self) -> str:
        if self.bot:
            return get_public_name(self.bot)
        is_command = self.name.startswith(COMMAND_PREFIX)  # its arguments may be secrets
        return escape_surrogates(self.name.split()[0] if is_command else self.name)


def load_entries(arguments: Sequence[str], python: str | None) -> list[Entry]:
    paths = _list_paths(arguments)
    entries = []
    for argument in arguments:
        try:
            bot = load_bot_spec(argument, python, siblings=paths)
            entries.append(Entry(argument, bot.name, bot))
        except (InputError, OSError) as error:
            name = split_display_name(argument)[0] or argument
            entries.append(Entry(argument, name, None, str(error)))
    return entries


def check_entries(
    entries: Sequence[Entry], arena: Arena, seed: int, size: int | None, python: str | None
) -> list[Entry]:
    """Plays each bot's first turn. One with both forms that fails is tried in its other form."""
    bots = {
        i: entry.bot
        for i, entry in enumerate(entries)
        if entry.bot and entry.argument not in BUILT_INS
    }
    errors = dict(zip(bots, arena.find_startup_errors(bots.values(), seed, size), strict=True))
    checked = [replace(entry, error=errors.get(i, entry.error)) for i, entry in enumerate(entries)]
    alternatives = {
        i: alternative
        for i, bot in bots.items()
        if errors[i] and (alternative := _load_other_form(bot, entries, python))
    }
    alternative_errors = arena.find_startup_errors(alternatives.values(), seed, size)
    for (i, bot), error in zip(alternatives.items(), alternative_errors, strict=True):
        if error is None:
            checked[i] = replace(entries[i], bot=bot)
    return checked


def get_playing_bots(entries: Iterable[Entry]) -> list[BotSpec]:
    return [entry.bot for entry in entries if entry.bot and not entry.error]


def find_identical_entries(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Groups of two or more with the same files, however they were packed."""
    groups: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.bot:
            source_hash = entry.bot.source_hash if isinstance(entry.bot, ExternalBotSpec) else None
            groups[source_hash or compute_bot_hash(entry.bot)].append(entry)
    return [group for group in groups.values() if len(group) > 1]


def _list_paths(arguments: Iterable[str]) -> list[Path]:
    bots = (split_display_name(argument)[1] for argument in arguments)
    return [expand_user(bot.removeprefix(KAGGLE_PREFIX)) for bot in bots]


def _load_other_form(bot: BotSpec, entries: Sequence[Entry], python: str | None) -> BotSpec | None:
    if not (isinstance(bot, ExternalBotSpec) and bot.has_both_forms and bot.source_path):
        return None
    siblings = _list_paths(entry.argument for entry in entries)
    try:
        other = load_file_bot(
            bot.source_path, resolve_interpreter(python), not bot.is_kaggle_agent, siblings
        )
    except InputError:
        return None
    return replace(other, name=bot.name)
