"""Territory: Benjamin Whytcross's Brikwars scenario of capturing baseplates (LUGNET, 2005)."""

from tablecam.games.territory.rules import TerritoryRules

RULES = TerritoryRules()
