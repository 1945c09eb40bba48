"""From pictures to positions: sources -> detection -> camera model -> tracker. Knows no game."""
