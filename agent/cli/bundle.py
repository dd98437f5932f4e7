"""`lamplighter bundle`."""

from pathlib import Path
from typing import Annotated
lazy import platform

from typer import Argument, Exit, Option

from ..errors import InputError
from .options import DEFAULT_BOT
from .output_paths import reserve_output_path, validate_output_path
from .terminal import print_error, print_escaped
lazy from ..arena.bot_spec import BotSpec, apply_search_budget, load_bot_spec, resolve_interpreter
lazy from ..arena.players.external_bot import ExternalBotSpec
lazy from ..arena.players.generated_files import remove_generated_files
lazy from ..arena.players.snapshot import FileEntry, get_file_contents, is_hidden
lazy from ..arena.smoke_test import SmokeTest
lazy from ..files import write_atomically
lazy from ..hosts.agent_bundle import build_agent_submission
lazy from ..hosts.bundle import Files, build_submission, create_archive
lazy from ..hosts.compatibility import find_abi_mismatch, find_source_error
lazy from ..hosts.extensions import read_installed_extensions, read_wheel_extensions
lazy from ..hosts.interpreter import (
    KAGGLE_VERSIONS,
    find_kaggle_interpreter,
    format_versions,
    probe_interpreter,
)
lazy from ..policy.config.settings import Lookahead
lazy from ..policy.strategy import Strategy

KAGGLE_SEARCH_BUDGET = 20  # an upper bound: the host's clocks may allow less
SMOKE_TEST_SEARCH_BUDGET = 0.15  # small, but exercises the search


def bundle(
    bot: Annotated[
        str,
        Argument(
            help="A built-in, a strategy file, or your own Kaggle agent in Python.",
            show_default="lamplighter",
        ),
    ] = DEFAULT_BOT,
    out: Annotated[
        Path | None, Option(help="The file to write.", show_default="submission.tar.gz")
    ] = None,
    think: Annotated[
        float | None,
        Option(
            help="The search budget.",
            show_default=f"{KAGGLE_SEARCH_BUDGET}, unless the strategy changes it",
        ),
    ] = None,
    wheel: Annotated[
        Path | None, Option(help="Use the compiled core from this Linux x86-64 wheel.")
    ] = None,
    python: Annotated[
        str | None,
        Option(
            help="The Python interpreter for the smoke test.",
            show_default="one like Kaggle's, if found",
        ),
    ] = None,
    assumed_libraries: Annotated[
        list[str] | None,
        Option(
            "--assume-installed",
            metavar="NAME",
            help="A library that your agent imports and Kaggle has. May be repeated.",
        ),
    ] = None,
) -> None:
    """Write a Kaggle submission, after static checks and a smoke test."""
    (bot_spec,) = apply_search_budget([load_bot_spec(bot)], think)
    validate_output_path(out, [*bot_spec.input_files, wheel], [".tar.gz", ".tgz"])
    extensions = read_wheel_extensions(wheel) if wheel else read_installed_extensions()
    if mismatch := find_abi_mismatch(extensions):
        raise InputError(
            f"the core in {wheel or 'this installation'} {mismatch}: "
            "pass a manylinux x86-64 wheel of Lamplighter as --wheel"
        )
    can_run_core = (platform.machine(), platform.libc_ver()[0]) == ("x86_64", "glibc")
    test_extensions = extensions if can_run_core else read_installed_extensions()
    if isinstance(bot_spec, Strategy):
        archive, smoke_test = _bundle_strategy(bot_spec, think, extensions, test_extensions)
    else:
        archive, smoke_test = _bundle_agent(
            bot_spec, assumed_libraries or [], extensions, test_extensions
        )
    interpreter = (
        probe_interpreter(resolve_interpreter(python)) if python else find_kaggle_interpreter()
    )
    replay = smoke_test.run(interpreter.path)
    description = f"{interpreter.path} ({format_versions(interpreter.versions)})"
    if error := smoke_test.find_first_error(replay):
        print_error(f"nothing was written, since the submission fails on {description}: {error}")
        raise Exit(1)
    with reserve_output_path(out, Path("submission.tar.gz")) as path:
        write_atomically(path, archive)
    print_escaped(f"Wrote {path} ({len(archive) / 2**20:.2f} MiB).")
    forms = "Kaggle-style and as a kit bot" if smoke_test.has_kit_loop else "Kaggle-style"
    print(f"It played {len(replay.commands)} turns against itself, {forms},")
    print_escaped(f"on {description}.")
    if not interpreter.matches_kaggle:
        print(
            f"Kaggle has {format_versions(KAGGLE_VERSIONS)}: --python selects such an interpreter."
        )
    if not can_run_core:
        print("That game used this machine's core, since the wheel's cannot run here.")


def _bundle_strategy(
    strategy: Strategy, think: float | None, extensions: Files, test_extensions: Files
) -> tuple[bytes, SmokeTest]:
    if think is None and strategy.weights and strategy.settings.lookahead.think == Lookahead.think:
        strategy = strategy.changed({"lookahead.think": KAGGLE_SEARCH_BUDGET})
    files = build_submission(strategy, extensions)
    if error := find_source_error(files, strategy.get_attachments()):
        raise InputError(f"nothing was written, since Kaggle could not load {error}")
    test_strategy = strategy.changed({"lookahead.think": SMOKE_TEST_SEARCH_BUDGET})
    return create_archive(files), SmokeTest(build_submission(test_strategy, test_extensions))


def _bundle_agent(
    bot: BotSpec, assumed_libraries: list[str], extensions: Files, test_extensions: Files
) -> tuple[bytes, SmokeTest]:
    if not (isinstance(bot, ExternalBotSpec) and bot.entry_point and bot.is_python):
        raise InputError(
            f"only a built-in, a strategy file or a Python agent can be bundled, not {bot.name}"
        )
    if not (bot.is_kaggle_agent or bot.has_both_forms):
        raise InputError(
            f"{bot.name} is only a kit bot, and Kaggle calls the last function in main.py: "
            "define agent(observation, configuration) there"
        )
    root = Path(bot.source_directory)
    sources = remove_generated_files(bot.snapshot, root) if root.is_dir() else bot.snapshot
    # A hidden file, such as .env, may hold secrets.
    snapshot = {name: entry for name, entry in sources.items() if not is_hidden(name)}
    executables = {
        name
        for name, entry in snapshot.items()
        if isinstance(entry, FileEntry) and entry.is_executable
    }
    files, test_files = (
        build_agent_submission(
            get_file_contents(snapshot), bot.entry_point, core, assumed_libraries
        )
        for core in (extensions, test_extensions)
    )
    smoke_test = SmokeTest(test_files, False, executables, assumed_libraries, bot.source_directory)
    return create_archive(files, executables), smoke_test
