"""Finds the mistakes in a game. `lamplighter.analyzer` is the entry point."""
