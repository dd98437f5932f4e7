"""How the official CLI builds and runs a kit bot, and which file of a directory it starts."""

import os
from pathlib import Path

# Substituted in a command on the machine that runs the game. They are part of the bot's hash.
PYTHON_PLACEHOLDER = "<python>"
ADAPTER_PLACEHOLDER = "<shim>"

# The build command and the run command, by file suffix.
_COMMAND_TEMPLATES = {
    ".cpp": ("g++ -std=c++11 -O3 -o {stem}.out {name}", "./{stem}.out"),
    ".c": ("gcc -O3 -o {stem}.out {name}", "./{stem}.out"),
    ".go": ("go build -o {stem}.out {name}", "./{stem}.out"),
    ".ts": ("tsc --listEmittedFiles", "node {stem}.js"),
    ".java": ("javac {name}", "java {stem}"),
    ".js": ("", "node {name}"),
    ".php": ("", "php {name}"),
    ".py": ("", PYTHON_PLACEHOLDER + " {name}"),
}
_EXECUTABLE_TEMPLATES = ("", "./{name}")
SOURCE_SUFFIXES = tuple(_COMMAND_TEMPLATES)

# main.py is last, since the kits of other languages include one as a wrapper for Kaggle.
_ENTRY_POINTS = (
    *("main.cpp", "main.c", "main.go", "main.ts", "main.java", "Bot.java", "main.js", "main.php"),
    *("main.out", "dist/main.js", "main.py"),
)
_BUILD_OUTPUTS = ("main.out", "Bot.class", "main.class", "dist/main.js")


def find_entry_point(directory: Path) -> str | None:
    """The path of the kit bot's main file, relative to `directory`."""
    names = (*_ENTRY_POINTS, *sorted(path.name for path in directory.glob("main.*")))
    return next((name for name in names if is_runnable(directory / name)), None)


def is_runnable(path: Path) -> bool:
    return path.is_file() and (path.suffix in SOURCE_SUFFIXES or os.access(path, os.X_OK))


def needs_build(directory: Path, entry_point: str) -> bool:
    """Whether the kit bot must be compiled before its Kaggle wrapper could start it."""
    build_command, _ = get_kit_commands(entry_point, PYTHON_PLACEHOLDER)
    return bool(build_command) and not any((directory / name).exists() for name in _BUILD_OUTPUTS)


def get_kit_commands(entry_point: str, python: str) -> tuple[list[str], list[str]]:
    """The build command, which may be empty, and the run command."""
    path = Path(entry_point)
    build_command, run_command = (
        [
            python if word == PYTHON_PLACEHOLDER else word.format(name=entry_point, stem=path.stem)
            for word in template.split()
        ]
        for template in _COMMAND_TEMPLATES.get(path.suffix, _EXECUTABLE_TEMPLATES)
    )
    return build_command, run_command
