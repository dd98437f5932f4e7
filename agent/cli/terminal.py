"""Terminal output that is safe for untrusted text, such as team names."""

import sys

ALLOWED_CHARACTERS = "\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}\N{ZERO WIDTH JOINER}"


def escape_control_characters(text: object) -> str:
    """Returns `text` on one line, with non-printable characters as escape sequences."""
    return "".join(
        character
        if character.isprintable() or character in ALLOWED_CHARACTERS
        else ascii(character)[1:-1]
        for character in str(text)
    )


def print_escaped(text: object) -> None:
    print(escape_control_characters(text))


def print_error(error: object) -> None:
    print(f"lamplighter: {escape_control_characters(error)}", file=sys.stderr)
