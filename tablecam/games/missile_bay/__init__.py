"""The missile bay of Battlestations, by Jeff and Jason Siadek (Gorilla Games)."""

from tablecam.games.missile_bay.rules import MissileBay

RULES = MissileBay()
