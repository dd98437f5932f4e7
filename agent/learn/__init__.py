"""Trains the network by imitation and by self-play. The only package that uses PyTorch."""
