"""The `lamplighter` key of a replay file: the fields that the official formats lack."""

from dataclasses import replace

from msgspec import Raw, Struct, ValidationError, json, structs

from ..explanation import Explanation
from .model import (
    Branch,
    CliMetadata,
    Fault,
    KaggleMetadata,
    Pair,
    PreviousPlayers,
    Replay,
    StandingOrder,
)

FORMAT_VERSION = 1


class VersionHeader(Struct):
    version: int


class ReplayMetadata(VersionHeader, omit_defaults=True):
    """Besides `version`, these are fields of Replay."""

    bots: Pair[str] | None = None
    bot_seeds: Pair[int | None] = (None, None)
    faults: list[Fault] = []
    branch: Branch | None = None
    previous_players: list[PreviousPlayers] = []
    standing_orders: dict[int, list[StandingOrder]] = {}
    fingerprints: list[str] = []
    explanations: dict[int, Pair[Explanation | None]] = {}
    logs: dict[int, Pair[str]] = {}
    turn_limit: int | None = None
    kaggle_metadata: KaggleMetadata | None = None
    cli_metadata: CliMetadata | None = None


def extract_metadata(replay: Replay) -> ReplayMetadata:
    field_names = ReplayMetadata.__struct_fields__[1:]
    return ReplayMetadata(FORMAT_VERSION, *(getattr(replay, name) for name in field_names))


def apply_metadata(replay: Replay, raw_metadata: Raw) -> Replay:
    """Returns a copy of `replay` with the fields that `raw_metadata` stores."""
    try:
        fields = structs.asdict(json.decode(raw_metadata, type=ReplayMetadata, strict=False))
    except ValidationError:  # a newer version may have another schema
        _check_version(json.decode(raw_metadata, type=VersionHeader, strict=False).version)
        raise
    _check_version(fields.pop("version"))
    # An absent entry must not erase what the official keys supplied.
    return replace(replay, **{name: value for name, value in fields.items() if value})


def _check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(f"it has format version {version}, which needs a newer Lamplighter")
