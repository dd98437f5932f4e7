"""Statistics derived from replays."""
