"""The command-line interface: argument parsing and reports."""
