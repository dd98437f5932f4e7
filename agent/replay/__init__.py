"""Converts every replay file format to one Replay, and back."""
