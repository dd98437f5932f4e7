"""`lamplighter train` alone, for hosts whose Python is too old for the other commands."""

import typer

from ..cli.runner import run_app
from ..cli.train import train

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(train)
run_app(app)
