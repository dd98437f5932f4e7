"""The network: its layers, its evaluator and its weights file."""
