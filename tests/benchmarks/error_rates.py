"""How often the arena's intervals and sequential test are wrong, on simulated matches."""

from lamplighter import Sprt
from tests.arena.statistics.simulations import (
    CORRELATION_MODELS,
    measure_acceptance_rate,
    measure_rating_coverage,
    measure_score_coverage,
)

SEEDS = 5, 20, 200


def main() -> None:
    sprt = Sprt()
    rows = {
        **{
            f"score interval holds the truth, {seeds} seeds": [
                f"{measure_score_coverage(model, seeds, run_count=10_000):.1%}"
                for model in CORRELATION_MODELS
            ]
            for seeds in SEEDS
        },
        **{
            f"rating interval holds the truth, 6 bots, {seeds} seeds": [
                f"{measure_rating_coverage(model, 6, seeds, run_count=500):.1%}"
                for model in CORRELATION_MODELS
            ]
            for seeds in SEEDS
        },
        **{
            f"`--sprt` accepts {elo:+g} Elo (mean games)": [
                "{:.1%} ({:,.0f})".format(
                    *measure_acceptance_rate(model, sprt, elo, run_count=10_000)
                )
                for model in CORRELATION_MODELS
            ]
            for elo in (sprt.elo0, sprt.elo1, 100)
        },
    }
    print(f"| | {' | '.join(CORRELATION_MODELS)} |\n| --- |{' --- |' * len(CORRELATION_MODELS)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
