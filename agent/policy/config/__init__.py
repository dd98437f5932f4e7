"""The parameters of a strategy: their definitions, defaults and migrations."""
