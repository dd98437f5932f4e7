import subprocess
import sys

from tests.arena.bots import ROOT
from tests.signature import GAMES, compute_signature

# Only a commit that changes play, and gives its sequential test, changes these.
EXPECTED_SIGNATURES = {"planner": "0721f6d06924d536", "baseline": "70a88f8ecabe7668"}
EXPECTED_SEARCH_SIGNATURE = "399c43ad3beb3d86"  # of the first game alone


def test_the_rule_based_bots_play_the_pinned_commands():
    command = [sys.executable, "-m", "tests.signature", *EXPECTED_SIGNATURES]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    assert dict(map(str.split, output.splitlines())) == EXPECTED_SIGNATURES


def test_the_network_and_the_search_play_the_pinned_commands():
    assert compute_signature("lamplighter", GAMES[:1]) == EXPECTED_SEARCH_SIGNATURE
