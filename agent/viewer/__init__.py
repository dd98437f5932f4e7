"""The HTML replay viewer, and the server for games with a human player."""

HUMAN = "human"  # the BOT argument that selects a human player
