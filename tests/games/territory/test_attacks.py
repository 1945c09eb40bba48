import pytest

from tablecam.errors import InputError
from tablecam.games.territory import RULES
from tablecam.games.territory.combat import Fire
from tablecam.games.territory.movement import Move
from tablecam.rules.umpire import IllegalError, TooCloseError, Umpire
from tablecam.rules.verdicts import OddsQuery
from tests.games.territory.pieces import RIFLE, battle, blue, box, first_shot, offered, proposed, red
from tests.rules.playing import ask, play

FIRE = Fire(unit="t", target="e")


def duel(*terrain, target=None, **shooter):
    troop = red("t", (20, 50), **{"weapons": RIFLE, **shooter})
    others = red("o", (20, 30), "officer"), blue("far", (170, 170))
    return battle(troop, target or blue("e", (60, 50)), *others, terrain=list(terrain))


def test_the_terminal_gives_range_and_odds(tmp_path):
    answer = ask(tmp_path, duel().document(), "odds", "t", "e", "--weapon", "example-rifle")
    assert (answer["can_fire"], answer["range"]) == (True, 40)
    assert (answer["hit"], answer["kill"]) == pytest.approx((4 / 6, 4 / 6 * 26 / 36))


def test_an_unknown_weapon_gets_a_suggestion():
    state = duel()
    with pytest.raises(InputError, match="Example rifle"):
        RULES.odds(state, state.unit("t"), state.unit("e"), OddsQuery("rifle"))


def test_range_is_in_inches_of_four_studs_to_a_figures_centre_or_a_vehicles_side():
    assert first_shot(duel(target=blue("e", (68, 50))), "t", "e").verdict.answer == "yes"
    assert not first_shot(duel(target=blue("e", (68.1, 50), length=8)), "t", "e").verdict.allows
    assert first_shot(duel(target=blue("e", (73, 50), "vehicle", length=10)), "t", "e").verdict.allows


def test_a_range_within_the_cameras_error_is_too_close_to_call():
    state = duel(target=blue("e", (68.1, 50), error=0.2))
    assert first_shot(state, "t", "e").verdict.answer == "close"
    with pytest.raises(TooCloseError):
        play(state, FIRE)
    assert play(state, FIRE, rolls=[1, 7], tape=48).unit("e").dead


def test_an_attack_is_made_once_and_ends_the_move():
    state = play(duel(), FIRE, rolls=[1, 6])
    assert not state.unit("e").dead
    assert not proposed(state, "t", (21, 50)).verdict.allows
    with pytest.raises(IllegalError, match="attacked already"):
        play(state, FIRE)


def test_a_kill_is_recorded_with_its_chance():
    umpire = Umpire(typed_rolls=[1, 7])
    RULES.play(duel(), FIRE, umpire)
    attack, loss = umpire.events
    assert (attack.chance, attack.harmed) == (pytest.approx(4 / 6 * 26 / 36), True)
    assert loss.words() == "e is killed."


def test_a_vehicle_fires_each_weapon_once():
    state = play(duel(kind="vehicle", weapons=["Example machine gun"] * 2), FIRE, rolls=[0])
    assert [
        odds.checked(state).verdict.allows for odds in RULES.shots(state, state.unit("t"), state.unit("e"))
    ] == [
        False,
        True,
    ]


def test_a_radio_hinders_only_a_two_handed_weapon():
    odds = first_shot(duel(radio=True), "t", "e")
    assert odds.facts["hit"] == pytest.approx(2 / 6)
    assert "Radio in one hand" in [modifier.label for modifier in odds.modifiers]
    pistol = duel(radio=True, weapons=["Example pistol"], target=blue("e", (40, 50)))
    assert first_shot(pistol, "t", "e").facts["hit"] == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("area", "seen", "hits_in_six"),
    [
        (box("wall", 40, 40, 42, 60), "blocked", 0),
        (box("building", 40, 40, 42, 60), "blocked", 0),
        (box("building", 55, 40, 65, 60), "cover", 2),
        (box("building", 15, 40, 25, 60), "clear", 4),
        (box("cover", 40, 40, 42, 60), "cover", 2),
        (box("cover", 22, 40, 24, 60), "clear", 4),
        (box("rough", 40, 40, 42, 60), "clear", 4),
    ],
)
def test_drawn_terrain_suggests_the_sight(area, seen, hits_in_six):
    facts = first_shot(duel(area), "t", "e").facts
    assert (facts["sight"], facts["hit"]) == (seen, pytest.approx(hits_in_six / 6))


def test_a_figure_on_a_roof_sees_over_a_wall():
    assert first_shot(duel(box("wall", 40, 40, 42, 60), roof_mm=48), "t", "e").facts["sight"] == "cover"


def test_a_tap_calls_the_sight_until_one_of_them_moves():
    state = duel()
    buttons = offered(state, unit="t", target="e")
    assert list(buttons) == ["Call it cover", "Call it blocked"]
    state = play(state, buttons["Call it blocked"].action)
    with pytest.raises(IllegalError, match="blocked"):
        play(state, FIRE)
    assert first_shot(play(state, Move(unit="t", to=(22, 50))), "t", "e").verdict.allows


def test_units_out_of_command_attack_unless_ruled_otherwise():
    state = duel().without_units("o")
    assert first_shot(state, "t", "e").verdict.allows
    assert not first_shot(state.but(fire_out_of_command=False), "t", "e").verdict.allows


def test_the_criticals_option_reaches_the_odds():
    assert first_shot(duel(skill="1d6+5"), "t", "e").facts["hit"] == 1
    assert first_shot(duel(skill="1d6+5").but(criticals=True), "t", "e").facts["hit"] == pytest.approx(5 / 6)


def test_a_units_card_offers_its_two_likeliest_kills():
    enemies = [blue("far", (50, 99)), blue("boss", (55, 50), "officer"), blue("near", (60, 50))]
    state = battle(red("t", (50, 50), weapons=RIFLE), blue("scout", (50, 80), "scout"), *enemies)
    attacks = {label: offer for label, offer in offered(state, unit="t").items() if "Attack" in label}
    assert list(attacks) == ["Attack scout, B3", "Attack near, B2"]
    assert attacks["Attack near, B2"].detail == "48% to kill · clear · Example rifle"
    state = play(state, attacks["Attack near, B2"].action, rolls=[1, 7])
    assert state.unit("near").dead
    assert "Attack scout, B3" not in offered(state, unit="t")
