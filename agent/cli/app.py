"""The `lamplighter` command. Commands import lazily, so that it starts fast."""

from typing import Annotated
lazy from importlib.metadata import version

import typer

from ..hosts.threads import limit_thread_count
from .analyze import analyze
from .bundle import bundle
from .convert import convert
from .debug import debug
from .export import export
from .inspect import inspect
from .match import match
from .play import play
from .render import render
from .runner import run_app
from .tournament import tournament
from .train import train
from .tune import tune
from .verify import verify
from .view import view

app = typer.Typer(
    help="An agent, an exact engine and tools for Lux AI Season 1.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(play)
app.command()(debug)
app.command()(match)
app.command()(tournament)
app.command()(bundle)
app.command()(view)
app.command()(inspect)
app.command()(analyze)
app.command()(verify)
app.command()(convert)
app.command()(export)
app.command()(render)
app.command()(tune)
app.command()(train)


def _print_version(requested: bool) -> None:
    if requested:
        print(f"lamplighter {version('lamplighter')}")
        raise typer.Exit


@app.callback()
def _initialize_command(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    # Under CPU contention the network's threads block each other, and a turn takes seconds.
    if context.invoked_subcommand != "train":
        limit_thread_count()


def main() -> None:
    run_app(app)
