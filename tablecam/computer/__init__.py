"""The computer: one player for every game, and games played out with no table."""
