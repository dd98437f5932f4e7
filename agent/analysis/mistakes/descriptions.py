"""Classifies and describes the changes of a mistake."""

from .model import Change

MAX_DESCRIBED_CHANGES = 3

_DIRECTIONS = {"n": "north", "e": "east", "s": "south", "w": "west"}
_VERBS = {
    "bcity": "build",
    "p": "pillage",
    "r": "research",
    "bw": "build a worker",
    "bc": "build a cart",
}


def classify_change(change: Change) -> str:
    played, better = (
        (command or "").partition(" ")[0] for command in (change.played, change.better)
    )
    if change.unit is None:
        return "production"
    if "bcity" in (played, better):
        return "missed-build" if better == "bcity" else "wrong-build"
    return "transfer" if "t" in (played, better) else "movement"


def describe_changes(changes: list[Change]) -> str:
    clauses = [_describe_change(change) for change in changes[:MAX_DESCRIBED_CHANGES]]
    if other_count := len(changes) - len(clauses):
        clauses.append(f"and {other_count} more")
    return "; ".join(clauses)


def _describe_change(change: Change) -> str:
    is_tile = change.unit is None
    actor = f"the tile at {change.x}, {change.y}" if is_tile else f"u_{change.unit}"
    better, played = (
        _describe_command(command) if command else "wait" if is_tile else "stay"
        for command in (change.better, change.played)
    )
    return f"{actor} should {better}, not {played}"


def _describe_command(command: str) -> str:
    match command.split(" "):
        case ["m", _, direction]:
            return f"move {_DIRECTIONS[direction]}"
        case ["t", _, receiver, resource, *_]:
            return f"give {resource} to {receiver}"
        case words:
            return _VERBS.get(words[0], command)
