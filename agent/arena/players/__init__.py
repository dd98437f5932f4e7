"""Loads external bots, and runs any bot in a game: in this process or in a subprocess."""
