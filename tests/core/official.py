"""The official engine, run inside Node."""

import json
import subprocess
from pathlib import Path


def run_official(games, *flags):
    """Each game is {seed, size, commands}. See official_engine.js for the output format."""
    script = Path(__file__).with_name("official_engine.js")
    process = subprocess.run(
        ["node", script, *flags],
        input=json.dumps(games),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(process.stdout)
