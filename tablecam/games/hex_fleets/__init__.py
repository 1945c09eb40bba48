"""The hex space game of Lone Warrior #138 (Solo Wargamers Association, 2002)."""

from tablecam.games.hex_fleets.rules import HexFleets

RULES = HexFleets()
