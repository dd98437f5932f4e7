"""Reads a replay file of any format."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from ..core.constants import GAME_TURNS
from ..core.game import SIZES
from ..errors import InputError
from .cli_format import StatefulReplay, decode_cli_replay
from .compression import read_text
from .json_limits import check_json_limits
from .kaggle_format import ENVIRONMENT_NAME, Episode, decode_kaggle_episode
from .metadata import apply_metadata
from .model import Replay
from .verify import find_incompatibility, find_mismatch

MAX_WRAPPER_COUNT = 3  # pages and API responses around one episode
KAGGLE_PAGE_PATTERN = re.compile(r'window\.kaggle\s*=\s*(?=\{\s*")')


class KaggleApiResponse(msgspec.Struct):
    """The wrapper in which Kaggle's API returns an episode's JSON."""

    replay: str


def read_replay(path: Path | str) -> Replay:
    """Reads and verifies a replay of any format. Raises InputError with `path` and the cause.

    If the engine cannot reproduce the game, the replay uses the file's recorded states.
    A file without any is rejected.
    """
    replay = parse_replay(path)
    if replay.observations:
        replay.ranks = None  # the recorded states take precedence
    with _wrap_read_errors(path):
        if mismatch := find_mismatch(replay):
            if not replay.observations:
                raise ValueError(f"{mismatch}; the file has no states to show instead")
            replay.simulated = False
            _validate_recorded_states(replay)
    return replay


def parse_replay(path: Path | str) -> Replay:
    """Reads a replay without verifying it against the engine."""
    with _wrap_read_errors(path):
        replay = _parse_text(read_text(Path(path)))
        if violation := _find_limit_violation(replay):
            # Other rules have other limits, so name them as the cause.
            raise ValueError("; ".join(filter(None, [find_incompatibility(replay), violation])))
    return replay


def _find_limit_violation(replay: Replay) -> str | None:
    if replay.size not in SIZES:
        return f"its map size is {replay.size}, not 12, 16, 24 or 32"
    if len(replay.commands) > GAME_TURNS:
        return f"it has {len(replay.commands)} turns, and the limit is {GAME_TURNS}"
    return None


@contextmanager
def _wrap_read_errors(path: Path | str) -> Iterator[None]:
    """Converts I/O and parsing errors to an InputError that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except RecursionError:
        raise InputError(f"{path}: its JSON is nested too deeply") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: not a replay that can be read: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _parse_text(text: str, wrapper_count: int = 0) -> Replay:
    if wrapper_count > MAX_WRAPPER_COUNT:
        raise ValueError(f"it is nested too deeply: in more than {MAX_WRAPPER_COUNT} wrappers")
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if text.lstrip().startswith("<"):
        return _parse_text(_extract_episode_from_page(text), wrapper_count + 1)
    check_json_limits(text)
    raw_fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    if "allCommands" in raw_fields:
        # Our metadata is most of the file, so the typed decoder is spared a pass over it.
        content = msgspec.json.encode(raw_fields | {"lamplighter": None})
        file = msgspec.json.decode(content, type=StatefulReplay, strict=False)
        replay = decode_cli_replay(file, raw_fields)
    elif "steps" in raw_fields:
        name = msgspec.json.decode(raw_fields["name"]) if "name" in raw_fields else ENVIRONMENT_NAME
        if name != ENVIRONMENT_NAME:
            raise ValueError(f"it is an episode of {name!r}, not of {ENVIRONMENT_NAME!r}")
        replay = decode_kaggle_episode(
            msgspec.json.decode(text, type=Episode, strict=False), raw_fields
        )
    elif "result" in raw_fields or "replay" in raw_fields:
        response = msgspec.json.decode(raw_fields.get("result") or text, type=KaggleApiResponse)
        return _parse_text(response.replay, wrapper_count + 1)
    else:
        raise ValueError("not a replay: it has neither `allCommands` nor `steps`")
    return (
        apply_metadata(replay, raw_fields["lamplighter"]) if "lamplighter" in raw_fields else replay
    )


def _extract_episode_from_page(page: str) -> str:
    match = KAGGLE_PAGE_PATTERN.search(page)
    text = page[match.end() :] if match else "{}"
    check_json_limits(text)
    page_data = json.JSONDecoder().raw_decode(text)[0]
    if "environment" not in page_data:
        raise ValueError("the page holds no Kaggle episode")
    return json.dumps(page_data["environment"])


def _validate_recorded_states(replay: Replay) -> None:
    """Raises ValueError unless the states parse and cover consecutive turns up to the last."""
    turns = [game.turn for game in replay.states()]
    if turns != [*range(turns[0], len(replay.commands) + 1)]:
        raise ValueError("its states do not match its turns")
