"""A strategy: a built-in bot with settings, weights and controllers, and its TOML file."""

import difflib
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ..errors import InputError
from .config.controller_source import ControllerSource
from .config.files import read_limited_bytes, read_toml
from .config.migrations import migrate_version_1
from .config.settings import Settings

BUILT_INS = ("lamplighter", "planner", "baseline", "idle")
FORMAT_VERSION = 2
TOP_LEVEL_KEYS = ("version", "extends", "weights", "controllers")
STRATEGY_FILE = "strategy.toml"
MAX_WEIGHTS_BYTES = 100 << 20  # Kaggle's limit for a whole submission


@dataclass(frozen=True)
class Strategy:
    """Holds the bytes of its weights and controllers, so that its pickle is self-contained."""

    name: str
    base: str  # "planner", "baseline" or "idle"
    settings: Settings = field(default_factory=Settings)
    weights: bytes | None = field(default=None, repr=False)
    input_files: tuple[str, ...] = field(default=(), repr=False, compare=False)
    controllers: tuple[ControllerSource, ...] = ()

    def changed(self, values: Mapping[str, object]) -> "Strategy":
        """A copy with the settings in `values` replaced, by `section.key`."""
        return replace(self, settings=self.settings.with_overrides(values))

    def to_toml(self) -> str:
        """Lists every setting, so that the file does not depend on a release's defaults."""
        lines = [f"version = {FORMAT_VERSION}", f'extends = "{self.base}"']
        if self.weights is not None:
            lines.append(f"weights = {json.dumps(_get_weights_name(self.weights))}")
        if self.controllers:
            references = [
                f"{source.get_attachment_name()}:{source.class_name}" for source in self.controllers
            ]
            lines.append(f"controllers = {json.dumps(references, ensure_ascii=False)}")
        values = self.settings.values() if self.base == "planner" else {}
        for section, names in groupby(values, lambda name: name.split(".")[0]):
            lines += ["", f"[{section}]"]
            lines += [f"{name.split('.')[1]} = {json.dumps(values[name])}" for name in names]
        return "\n".join(lines) + "\n"

    def get_attachments(self) -> dict[str, bytes]:
        """The files that `to_toml` refers to, named by content hash so that they never clash."""
        attachments = {source.get_attachment_name(): source.content for source in self.controllers}
        if self.weights is not None:
            attachments[_get_weights_name(self.weights)] = self.weights
        return attachments

    def to_files(self) -> dict[str, bytes]:
        """By name, the files of a directory in which STRATEGY_FILE loads as this strategy."""
        return {STRATEGY_FILE: self.to_toml().encode(), **self.get_attachments()}

    def compute_hash(self) -> str:
        """Covers the base, the settings, the weights and the controllers, but not the name."""
        return hashlib.sha256(self.to_toml().encode()).hexdigest()


def load_strategy(source: str | Path) -> Strategy:
    """Loads the built-in or the file that `source` names. Executes the file's controllers."""
    if source == "lamplighter":
        return _read_strategy(Path(__file__).with_name("lamplighter.toml"))
    if source in BUILT_INS:
        return Strategy(name=str(source), base=str(source))
    if not Path(source).is_file():
        raise InputError(
            f"{source} is neither a strategy file nor a built-in ({', '.join(BUILT_INS)})"
        )
    return _read_strategy(Path(source))


def _get_weights_name(weights: bytes) -> str:
    return f"weights-{hashlib.sha256(weights).hexdigest()[:12]}.npz"


def _read_strategy(path: Path) -> Strategy:
    try:
        return _parse_strategy(read_toml(path), path)
    except (ValueError, RecursionError) as error:  # bad encodings and bad TOML are ValueErrors
        raise InputError(f"{path}: {error}") from None


def _parse_strategy(table: dict[str, Any], path: Path) -> Strategy:
    if not table:
        raise InputError('the file is empty; begin with a line such as extends = "planner"')
    version = table.pop("version", 1)
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(f"this release reads versions 1 to {FORMAT_VERSION}, not {version!r}")
    extends = table.pop("extends", "lamplighter")
    if extends not in BUILT_INS:
        nearest = difflib.get_close_matches(str(extends), BUILT_INS, n=1, cutoff=0)[0]
        raise InputError(f"extends must name a built-in, not {extends!r}; the nearest is {nearest}")
    parent = load_strategy(extends)
    if table and parent.base != "planner":
        raise InputError(f"{extends} has no settings, so {next(iter(table))!r} would do nothing")

    input_files, weights, controllers = [*parent.input_files, str(path)], parent.weights, []
    if "weights" in table:
        weights_file = _find_file("weights", table.pop("weights"), path.parent)
        weights = read_limited_bytes(weights_file, MAX_WEIGHTS_BYTES)
        input_files.append(str(weights_file))
    for file_name, class_name in _parse_controller_references(table.pop("controllers", [])):
        source_file = _find_file("controller", file_name, path.parent)
        content = read_limited_bytes(source_file)
        controllers.append(ControllerSource(class_name, content, source_file.name))
        input_files.append(str(source_file))
    values = _flatten_sections(table)
    settings = parent.settings.with_overrides(migrate_version_1(values) if version == 1 else values)
    for source in controllers:
        source.create_controller()  # reports its errors now, not in the first game
    return Strategy(
        path.stem, parent.base, settings, weights, tuple(input_files), tuple(controllers)
    )


def _parse_controller_references(references: object) -> list[tuple[str, str]]:
    """The file name and the class name of each `FILE:CLASS`."""
    if not isinstance(references, list):
        raise InputError(f'controllers must be a list such as ["a.py:A"], not {references!r}')
    pairs = []
    for reference in references:
        file_name, _, class_name = str(reference).rpartition(":")
        if not (file_name and class_name.isidentifier()):
            raise InputError(f'a controller must have the form "FILE:CLASS", not {reference!r}')
        pairs.append((file_name, class_name))
    return pairs


def _flatten_sections(table: dict[str, Any]) -> dict[str, object]:
    values: dict[str, object] = {}
    for section, entries in table.items():
        if isinstance(entries, dict):
            if misplaced_keys := [key for key in TOP_LEVEL_KEYS if key in entries]:
                raise InputError(f"{misplaced_keys[0]} belongs before the first [section]")
            values |= {f"{section}.{key}": value for key, value in entries.items()}
        elif similar_keys := difflib.get_close_matches(section, TOP_LEVEL_KEYS, n=1):
            raise InputError(f"there is no key {section!r}; the nearest is {similar_keys[0]}")
        else:
            values[section] = entries
    return values


def _find_file(role: str, name: object, directory: Path) -> Path:
    if not isinstance(name, str):
        raise InputError(f"{role} must name a file, not {name!r}")
    path = directory / os.path.expanduser(name)
    if not path.is_file():
        raise InputError(f"there is no {role} file {path}")
    return path
