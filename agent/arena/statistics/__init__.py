"""Score intervals, Elo, the SPRT and tournament ratings."""
