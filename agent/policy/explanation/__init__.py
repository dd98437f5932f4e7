"""Builds the Explanation of a decision, on request."""
