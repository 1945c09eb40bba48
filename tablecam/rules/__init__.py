"""The engine: state, actions, turns, dice and what a game shows. It is pure, and knows no game."""
