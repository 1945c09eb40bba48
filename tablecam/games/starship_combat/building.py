"""Starting points for a ship, and what a fleet file keeps of one."""

from collections.abc import Mapping

_LASERS = {"kind": "laser", "count": 2, "fire_control": "2D", "damage": "5D", "range": [5, 12, 25]}
_FIGHTER = {"scale": "starfighter", "hull": "2D", "space": 10, "troops": False, "weapons": [_LASERS]}
_BATTERY = {"kind": "cannon", "arc": "turret", "count": 6, "fire_control": "2D", "damage": "5D"}

_OWN_DESIGNS: Mapping[str, Mapping[str, object]] = {
    "Capital ship": {"real_length_m": 300, "hull": "4D", "shields": "2D", "weapons": [_BATTERY]},
    "Fighter wing": {**_FIGHTER, "fighters": 6},
    "Starfighter": _FIGHTER,
}
# The source gives these sizes, and one ship's codes. Everything else is for the players to type.
_FROM_THE_SOURCE: Mapping[str, Mapping[str, object]] = {
    "Star Destroyer": {"real_length_m": 1600, "hull": "7D+1", "shields": "2D+2", "space": 6},
    "MC80 cruiser": {"real_length_m": 1200},
    "Dungeon ship": {"real_length_m": 764},
    "Nebulon-B frigate": {"real_length_m": 300},
    "Corellian corvette": {"real_length_m": 150},
    "YT-1300": {"scale": "starfighter", "length": 1.5, "width": 1.5},
    "World Devastator": {"real_length_m": 3200},
    "Sovereign class": {"real_length_m": 15_000},
    "Eclipse class": {"real_length_m": 17_500},
}
DESIGNS = {
    **_OWN_DESIGNS,
    **{f"{name} (unarmed)": {"name": name, **design} for name, design in _FROM_THE_SOURCE.items()},
}
