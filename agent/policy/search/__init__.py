"""The search over candidate joint actions, and the opponent model."""
