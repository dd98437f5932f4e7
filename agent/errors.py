"""The exception for invalid user input."""


class InputError(ValueError):
    """Invalid input. The message names the input and the cause, in one line."""
