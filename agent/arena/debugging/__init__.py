"""Runs one bot up to a turn of a game, for `lamplighter debug`."""
