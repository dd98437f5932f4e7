"""The score against the unmodified bot with each behaviour toggled from its default.

python -m tests.benchmarks.ablation [planner | lamplighter] --games 1000
"""

from argparse import ArgumentParser

from lamplighter import Arena
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.core.game import SIZES
from lamplighter.policy.config.settings import OPENINGS

PLANNER_ABLATIONS = {
    "without settlers": {"expansion.enabled": False},
    "without sparing forests": {"forestry.enabled": False},
    "without export": {"export.enabled": False},
    "without tending": {"cargo.tending": 0},
    "without waiting for research": {"mining.foresight": 0},
    "without avoiding units": dict.fromkeys(
        [f"travel.{n}" for n in ("past_friend", "past_enemy", "friction", "dodge", "dodge_again")],
        0,
    ),
    "with answers to plans": {"response.raid": 1, "response.race": 0.5, "response.rush": 0.7},
    "with all openings alike": {f"{name}.weight_{size}": 1 for name in OPENINGS for size in SIZES},
}
NETWORK_ABLATIONS = {
    "without lookahead": {"lookahead.think": 0},
    "without the planner": {
        "network.planner_weight": 0,
        "network.tile_weight": 0,
        "network.vetoes": False,
    },
    "without the correction": {"opponent.correction": False},
    "with caution": {"opponent.caution": 2},
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="planner")
    parser.add_argument("--only", action="append", help="a word from a row's name; repeat it")
    parser.add_argument("--think", type=float, help="for both sides")
    parser.add_argument("--games", type=int, default=8, help="for each row")
    parser.add_argument("--seed", type=int, default=100_000)
    parser.add_argument("--size", type=int)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", help="a directory that stores the games, to resume from")
    options = parser.parse_args()

    budget = {} if options.think is None else {"lookahead.think": options.think}
    reference = load_bot_spec(options.bot, settings=budget)
    print("| change | games | score | 95% interval | tiles |\n| --- | --- | --- | --- | --- |")
    with Arena(options.jobs, out=options.out, keep="faults") as arena:
        for name, settings in (
            NETWORK_ABLATIONS if reference.weights else PLANNER_ABLATIONS
        ).items():
            if any(word in name for word in options.only or [""]):
                bot = reference.changed(settings)
                match = arena.match(
                    bot, reference, options.games, seed=options.seed, size=options.size
                )
                interval = "{:.0%} to {:.0%}".format(*match.interval)
                statistics = f"{match.games} | {match.score:.0%} | {interval} | {match.margin:+.1f}"
                print(f"| {name} | {statistics} |", flush=True)
