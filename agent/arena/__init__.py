"""Runs games, matches, tournaments and parameter tuning."""
