import pytest

from tablecam.errors import InputError
from tablecam.games.deep_space_campaign.sides import DeclareWar, Enlist
from tablecam.games.deep_space_campaign.systems import Jump, Land, LayOutSystem
from tablecam.games.deep_space_campaign.turns import NewEvening
from tablecam.rules.umpire import IllegalError, Umpire
from tablecam.rules.views import HOST
from tests.games.deep_space_campaign.voyages import RULES, campaign, hold, offers, purse, ship
from tests.rules.playing import play

SYSTEMS = [
    {"name": "main", "planet": "Home", "planet_at": [0, 0], "far_side": [100, 0]},
    {"name": "hall", "planet": "Away", "planet_at": [0, 0], "far_side": [0, 80]},
]


def galaxy(*units, **fields):
    return campaign(*units, settings={"systems": SYSTEMS}, **fields)


def test_a_ship_jumps_from_within_5_of_the_far_side_with_all_that_it_carries():
    load = [ship("Boat", kind="shuttle", docked_to="Ship"), ship("Hulk", damage=3, towed_by="Ship")]
    state = galaxy(ship(at=[95, 30], speed=9, equipment=["tractor-beam"], cargo={"ore": 3}), *load)
    jumped = play(state, Jump(unit="Ship", to="hall"))
    arrival = jumped.unit("Ship")
    assert {unit.map for unit in jumped.units} == {"hall"}
    assert (*arrival.at, arrival.course, arrival.speed) == pytest.approx((0, 75, 270, 9))
    assert jumped.unit("Hulk").at != arrival.at
    assert RULES.token(jumped, arrival).to_do == ""
    assert hold(jumped) == {"ore": 3}
    assert "Jump to Away" in offers(state, "Ship")
    assert "Jump to Home" not in offers(jumped, "Ship")
    with pytest.raises(IllegalError, match="jumped this turn"):
        play(jumped, Jump(unit="Ship", to="main"))
    with pytest.raises(IllegalError, match=r"0\.5 in short"):
        play(state.with_units(state.unit("Ship").but(at=(94.5, 0))), Jump(unit="Ship", to="hall"))


def test_any_system_can_be_put_on_the_table():
    assert play(galaxy(), LayOutSystem(system="hall")).map_on_table == "hall"
    with pytest.raises(InputError, match="Did you mean 'hall'"):
        play(galaxy(), LayOutSystem(system="hal"))


def test_landing_resupplies_crew_missiles_and_troops():
    worn = {"crew_lost": 1, "weapons": [{"kind": "mine", "used": 1}], "aboard": {"troops_spent": True}}
    state = play(galaxy(ship(at=[12, 0], **worn)), Land(unit="Ship"))
    landed = state.unit("Ship")
    assert (landed.crew_missing, landed.weapons[0].used, landed.aboard.troops_spent, purse(state)) == (
        0,
        0,
        False,
        91,
    )
    for elsewhere in ({"at": [13, 0]}, {"speed": 1}):
        with pytest.raises(IllegalError, match=r"Come to rest|Too far from Home"):
            play(galaxy(ship(**elsewhere)), Land(unit="Ship"))


def test_an_attack_between_employers_at_peace_is_put_to_the_game_master():
    def remarks(state):
        state.after_attack("Foe", "red", umpire := Umpire())
        return [line.text for line in umpire.lines]

    state = play(
        play(galaxy(ship("Foe", "blue")), Enlist(side="red", employer="Home")),
        Enlist(side="blue", employer="Away"),
    )
    at_war = play(state, DeclareWar(planet="Away", enemy="Home"))
    assert "act of war" in remarks(state)[0]
    assert remarks(at_war) == []
    assert remarks(play(at_war, DeclareWar(planet="Home", enemy="Away", at_war=False))) == remarks(state)


def test_a_new_evening_keeps_fleets_damage_cargo_and_credits():
    state = galaxy(ship(damage=1, cargo={"ore": 3}), result="red wins.")
    later = play(state, NewEvening())
    assert (later.units, later.books.accounts) == (state.units, state.books.accounts)
    assert (later.result, later.in_set_up, later.books.evening) == ("", True, 2)


def test_a_battle_that_has_ended_offers_the_next_evening_without_its_missiles():
    state = galaxy(ship(), ship("Stray", kind="rocket"), result="red wins.")
    assert [unit.id for unit in play(state, offers(state)["Begin a new evening"].action).units] == ["Ship"]


def test_a_map_that_is_no_star_system_is_pointed_out():
    def warns(state):
        return any("Name a star system main" in line for line in RULES.status(state, HOST).reminders)

    assert warns(campaign(ship(), settings={"systems": SYSTEMS[1:]}))
    assert not warns(galaxy(ship()))
