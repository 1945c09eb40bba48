"""The missile bay of Battlestations, by Jeff and Jason Siadek (Gorilla Games)."""

from tablecam.rules.missile_bay.rules import MissileBay

RULES = MissileBay()
