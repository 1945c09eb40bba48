import pytest

from tablecam.games.deep_space.movement.docking import Release, Tractor, Undock
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space_campaign import repairs
from tablecam.games.deep_space_campaign.boarding import CrossOver
from tablecam.games.deep_space_campaign.prizes import TakeOver
from tablecam.games.deep_space_campaign.yard import (
    BuildVessel,
    FitEquipment,
    FitWeapon,
    Rearm,
    Refurbish,
    Remount,
    RemoveEquipment,
    Upgrade,
)
from tablecam.rules.umpire import IllegalError
from tests.games.deep_space_campaign.voyages import (
    campaign,
    dock,
    end_turn,
    hold,
    next_round,
    offers,
    purse,
    rock,
    ship,
)
from tests.rules.playing import play

ORDER = {"unit": "Ship", "dock": "Dock"}


def in_dock(owner="gm", **fields):
    return campaign(dock(side=owner), ship(docked_to="Dock", **{"kind": "destroyer", **fields}))


def spent(state):
    """Credits, ore and production."""
    return (
        100 - purse(state),
        50 - hold(state, "Dock").get("ore", 0),
        50 - state.unit("Dock").aboard.saved_production,
    )


@pytest.mark.parametrize(
    ("action", "credits", "ore"),
    [
        (FitWeapon(**ORDER, kind="chaingun"), 6, 3),
        (FitWeapon(**ORDER, kind="laser", count=2), 20, 6),
        (FitWeapon(**ORDER, kind="particle-beam"), 14, 4),
        (FitWeapon(**ORDER, kind="railgun"), 16, 4),
        (FitWeapon(**ORDER, kind="rocket", count=5), 5, 1),
        (FitWeapon(**ORDER, kind="anti-fighter-missile"), 4, 1),
        (FitWeapon(**ORDER, kind="anti-capital-missile"), 10, 3),
        (FitEquipment(**ORDER, kind="ecm"), 8, 4),
        (BuildVessel(**ORDER, hull="Shuttle"), 49, 10),
        (BuildVessel(**ORDER, hull="Corvette", dp=5, armor_dice=1), 43, 20),
        (BuildVessel(**ORDER, hull="Mining platform, class 2"), 47, 30),
        (BuildVessel(**ORDER, hull="Spacedock, class 3"), 75, 40),
        (BuildVessel(**ORDER, hull="Superfreighter"), 99, 50),
    ],
)
def test_building_takes_ore_and_costs_cp_except_at_ones_own_dock(action, credits, ore):
    assert spent(play(in_dock(), action)) == (credits, ore, ore)
    assert spent(play(in_dock("red"), action)) == (0, ore, ore)
    assert purse(play(in_dock("blue"), action), "blue") == 100 + credits


def test_production_is_saved_up_for_what_one_turn_cannot_make():
    state, order = (
        campaign(dock(side="red", saved=0)),
        BuildVessel(unit="Dock", dock="Dock", hull="Light freighter"),
    )
    with pytest.raises(IllegalError, match="yet to save up"):
        play(state := next_round(state), order)
    hull = play(next_round(state), order).unit("New ship")
    assert (hull.side, hull.docked_to, hull.crew_aboard) == ("red", "Dock", 0)


def test_a_refit_keeps_to_the_limits_of_the_hull():
    with pytest.raises(IllegalError, match="Power: 9 used"):
        play(in_dock(kind="cutter"), FitWeapon(**ORDER, count=3))


def test_repairs_cost_5_for_each_point_and_subsystem():
    broken = {
        "damage": 2,
        "engine_lost": True,
        "consoles_lost": 1,
        "equipment": ["ecm"],
        "equipment_lost": ["ecm"],
    }
    state = in_dock(
        **broken, weapons=[{"count": 2, "lost": 1}], aboard={"engine_blocks_lost": 6, "computer_lost": True}
    )
    state = play(state, offers(state, "Ship")["Repair Ship"].action)
    assert spent(state) == (35, 0, 0)
    assert repairs.faults(state.unit("Ship")) == []
    assert not state.unit("Ship").engine_lost


def test_odd_jobs_cost_5():
    state = play(
        in_dock(weapons=[{"mount": "fixed", "count": 2}], equipment=["ecm"]), Remount(**ORDER, mount="turret")
    )
    assert [(w.mount, w.count) for w in state.unit("Ship").weapons] == [("fixed", 1), ("turret", 1)]
    state = play(play(state, Remount(**ORDER, mount="off")), RemoveEquipment(**ORDER, kind="ecm"))
    assert (len(state.unit("Ship").weapons), state.unit("Ship").equipment, spent(state)) == (
        1,
        (),
        (15, 0, 0),
    )


def test_rearming_and_upgrading():
    state = play(
        in_dock(dp=10, armor="2d10", weapons=[{"kind": "rocket", "count": 10, "used": 6}]), Rearm(**ORDER)
    )
    assert (spent(state), state.unit("Ship").weapons[0].used) == ((10, 2, 2), 0)
    state = play(state, Upgrade(**ORDER, more_dp=3, more_armor=1))
    assert (spent(state)[0], state.unit("Ship").dp, str(state.unit("Ship").armor)) == (19, 13, "3D10")


def test_a_wreck_is_towed_home_claimed_and_refurbished():
    wreck = ship("Hulk", "blue", "shuttle", damage=2, crew_lost=1, at=[35, 0], cargo={"food": 4})
    state = campaign(dock(), ship(equipment=["tractor-beam"], at=[15, 0]), wreck)
    state = play(play(state, Tractor(unit="Ship", target="Hulk")), TakeOver(side="red", vessel="Hulk"), [2])
    refurbish = Refurbish(unit="Hulk", dock="Dock")
    with pytest.raises(IllegalError, match="Tow Hulk"):
        play(state, refurbish)
    state = next_round(state)
    state = play(state, Tractor(unit="Ship", target="Hulk", pull=20))
    state = play(state.with_units(state.unit("Hulk").but(at=(12, 0))), refurbish)
    hulk = state.unit("Hulk")
    assert (hulk.side, hulk.hp, hulk.docked_to, hold(state, "Hulk")) == ("red", 2, "Dock", {"food": 4})
    assert spent(state)[:2] == (49 - 20, 10)


def test_a_wreck_with_survivors_cannot_be_claimed():
    state = campaign(ship(), ship("Hulk", "blue", damage=3, docked_to="Ship"))
    with pytest.raises(IllegalError, match="defenders"):
        play(state, TakeOver(side="red", vessel="Hulk"))


def test_a_new_platform_is_crewed_and_towed_to_its_asteroid():
    tug = ship(equipment=["tractor-beam"], at=[0, 5])
    state = campaign(dock(side="red"), tug, rock(at=(10, 0)))
    for action in (
        BuildVessel(unit="Dock", dock="Dock", name="Rig", hull="Mining platform, class 0"),
        CrossOver(side="red", vessel="Dock", party="Crewman", to="Rig"),
        Undock(unit="Rig", guest="Rig"),
        Tractor(unit="Ship", target="Rig"),
        Move(unit="Ship", thrust=8),
    ):
        state = play(state, action)
    state = next_round(state)
    assert hold(state, "Rig") == {}
    assert hold(end_turn(play(state, Release(unit="Ship", target="Rig"))), "Rig") == {"ore": 10}


def test_a_new_hull_needs_a_free_airlock():
    state, order = campaign(dock(side="red", size=0)), BuildVessel(unit="Dock", dock="Dock")
    with pytest.raises(IllegalError, match="Every airlock"):
        play(play(play(state, order), order), order)
