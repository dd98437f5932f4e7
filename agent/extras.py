"""The error for an optional dependency that is not installed."""

from importlib.util import find_spec

from .errors import InputError


class MissingExtraError(InputError, ImportError):
    """A command prints it as one line, and a program can catch it as an ImportError."""


def require_extra(extra: str, module_name: str) -> None:
    if find_spec(module_name) is None:
        raise MissingExtraError(
            f"the module {module_name} is missing: install Lamplighter with its `{extra}` extra"
        )
