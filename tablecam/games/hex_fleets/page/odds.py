"""A volley's odds and the reach of each weapon, as the page shows them."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.hex_fleets import combat
from tablecam.games.hex_fleets.combat import Volley
from tablecam.games.hex_fleets.firing import Fire
from tablecam.games.hex_fleets.state import Battle, Ship
from tablecam.games.hex_fleets.tables import BAND_LIMITS, FRONT_HALF_ANGLE_DEG, LOWEST_HIT, MOUNTS, Weapon
from tablecam.geometry.hulls import wedge
from tablecam.geometry.plane import Pose
from tablecam.rules import shapes
from tablecam.rules.forms import number
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds, Verdict
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted

WEAPON_BY_WORD: dict[str, Weapon] = {
    **dict.fromkeys(["torpedo", "torpedoes", "photon_torpedo", "photon_torpedoes"], "torpedo"),
    **dict.fromkeys(["pulsar", "pulsars", "pulsar_beam", "pulsar_beams"], "pulsar"),
}
_TONES: dict[Weapon, Tone] = {"torpedo": "warn", "pulsar": "info"}


def volley_odds(state: Battle, attacker: Ship, target: Ship, weapon: Weapon, mounts: int | None) -> Odds:
    """The odds whoever's turn it is, for that many mounts or else for all that are ready."""
    ready = max(1, attacker.mounts_ready(weapon))
    mounts = mounts or ready
    distance = state.distance(attacker.position, target.position)
    verdict = Verdict.of(combat.hindrances(state, attacker, target, weapon, mounts), combat.RULE)
    fire = Fire(unit=attacker.id, target=target.id, weapon=weapon, mounts=min(mounts, ready))
    how_many = (number("mounts", "Mounts to fire", 1, ready),) if ready > 1 else ()
    no_chance = Odds(
        f"{mounts} × {weapon}",
        verdict,
        fire=Offer(f"Fire {MOUNTS[weapon]}", fire, how_many, rank="main", asks_first=False),
        facts={"range": distance},
    )
    if not verdict.allows:
        return no_chance
    volley = Volley.at(target, weapon, distance, mounts)
    band = volley.band
    raised = f"Raised shields, for each hit at {band.name} range"
    outlook = "but it is doomed already" if target.is_doomed else f"{volley.explode:.0%} to blow it up"
    return replace(
        no_chance,
        chances=(Chance("Explode", volley.explode), Chance("Hit", volley.any_hit)),
        headline=f"to hit {target.name}",
        note=f"{counted(mounts, 'shot')} at {band.name} range, {outlook}",
        worth=volley.worth(target),
        to_roll=f"{mounts} × 1D10: {LOWEST_HIT}–{band.highest_hit} hits, 0 is critical",
        stats=(
            Stat("Each shot", f"{volley.hit:.0%} to hit, {volley.critical:.0%} critical"),
            Stat("Shield points lost", f"{volley.shield_damage.mean:.1f} on average"),
        ),
        modifiers=(Modifier(raised, f"−{band.shield_damage}", "Weapons"), _shields(target)),
        histogram=Histogram.of("Shields lost", volley.shield_damage, target.left("shields")),
        facts={"range": distance, "hit": volley.hit, "critical": volley.critical, "explode": volley.explode},
    )


def reach_shapes(state: Battle, ship: Ship, weapon: Weapon, *, every_band: bool) -> Iterator[Shape]:
    centre = state.centre(ship.position)
    *inner_limits, furthest = BAND_LIMITS[weapon]
    half_angle_deg = FRONT_HALF_ANGLE_DEG if combat.fires_ahead_only(ship, weapon) else 180
    arc = wedge(Pose(centre, ship.heading), half_angle_deg, furthest + 2)
    for limit in (*inner_limits, furthest) if every_band else (furthest,):
        region = state.region(centre, limit).intersection(arc)
        yield shapes.outline(region, _TONES[weapon], f"{weapon} {limit}", dashed=limit != furthest)


def _shields(target: Ship) -> Modifier:
    chance = combat.shield_chance(target)
    if chance == 1:
        return Modifier("Shields, so only a 0 is critical", "Up", "Shields")
    if chance == 0:
        return Modifier("Shields, so every hit is critical", "Down", "Shields")
    return Modifier(f"Shields go up, on {target.left('shields')} or less", f"{chance:.0%}", "Shields")
