"""Starship Combat v2.0, Jesper Rathsach's miniatures rules for a six-sided-dice role-playing game."""

from tablecam.games.starship_combat.rules import StarshipCombat

RULES = StarshipCombat()
