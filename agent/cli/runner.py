"""Runs a Typer app, and reports invalid input in one line."""

import io
import sys

import typer

from ..errors import InputError
from .terminal import print_error


def run_app(app: typer.Typer) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a team's name may be unencodable
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        print_error(error)
        sys.exit(2)
