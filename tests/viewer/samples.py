from pathlib import Path

# The first 152 turns of the showcase of release 0.5.0, with the explanations of the first 70.
OLD_SHOWCASE_PATH = Path(__file__).parent / "data/showcase-0.5.0.json.xz"
