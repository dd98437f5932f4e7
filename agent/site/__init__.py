"""A tournament as a static site."""
