from random import Random

import pytest

from tablecam.errors import InputError
from tablecam.games.deep_space import building
from tablecam.games.deep_space.combat.firing import Fire
from tablecam.games.deep_space.movement.docking import Undock
from tablecam.games.deep_space_campaign import sides
from tablecam.games.deep_space_campaign.boarding import CrossOver
from tablecam.games.deep_space_campaign.deals import OfferGoods, RuleOnOffer, Vote, WithdrawOffer
from tablecam.games.deep_space_campaign.fights import Fight, HoldFire
from tablecam.games.deep_space_campaign.market import Buy, Pay
from tablecam.games.deep_space_campaign.missions import (
    AcceptMission,
    ClaimReward,
    CloseMission,
    PostMission,
    TakeObject,
)
from tablecam.games.deep_space_campaign.npcs import Award, HandOverDefence, Pardon, SendForOre
from tablecam.games.deep_space_campaign.turns import NewEvening
from tablecam.rules.umpire import IllegalError, RefusedError, Umpire
from tests.games.deep_space_campaign.voyages import (
    MARINE,
    RULES,
    TROOPER,
    Concede,
    EndTurn,
    campaign,
    crew,
    dock,
    end_turn,
    hold,
    next_round,
    offers,
    platform,
    purse,
    seat,
    ship,
)
from tests.rules.playing import play

STORM = CrossOver(side="red", vessel="Ship", party=MARINE, count=4, to="Dock")
TROOPS = OfferGoods(unit="Ship", station="Dock", kind="troops", item=MARINE, count=2, price=30)


def in_port(*others, port=None, **fields):
    return campaign(port or dock(), ship(marines=4, docked_to="Dock"), *others, **fields)


def onlookers(*names):
    return [ship(f"{side}'s ship", side, at=[40, 20 * place]) for place, side in enumerate(names)]


def test_the_autopilot_takes_the_npcs_turn_and_a_game_master_takes_his_own():
    assert end_turn(in_port(port=dock(side="GM"))).turn.side == "red"
    assert end_turn(in_port(settings={"game_master": True})).turn.side == "gm"


def test_a_player_who_concedes_sits_out_until_the_next_evening():
    state = play(in_port(ship("Other", "blue", at=[40, 0])), Concede(side="blue"))
    assert end_turn(state).turn.side == "red"
    assert end_turn(play(state, NewEvening())).turn.side == "blue"


def test_the_crew_surrender_once_the_garrison_is_dead():
    state = play(in_port(), STORM)
    assert crew(state, "Dock")["gm", TROOPER] == 2
    state = play(
        state, Fight(side="red", vessel="Dock", party=MARINE, target=f"gm/{TROOPER}", count=4), [8, 8, 12]
    )
    assert (state.unit("Dock").side, purse(state)) == ("red", 220)
    assert crew(state, "Dock") == {("red", "Crewman"): 2, ("red", MARINE): 4}


def test_the_garrison_fights_back_on_autopilot():
    state = in_port(sides=["red"], turn={"round": 1, "phase": "battle", "side": "red"})
    state = end_turn(play(play(state, STORM), HoldFire(side="red", vessel="Dock")), [1, 8, 0])
    assert crew(state, "Dock")["red", MARINE] == 3


def test_a_troublemaker_is_barred_until_pardoned():
    state, buy = (
        in_port().after_attack("Dock", "red", Umpire()),
        Buy(unit="Ship", partner="Dock", good="food"),
    )
    with pytest.raises(IllegalError, match="made trouble"):
        play(state, buy)
    assert hold(play(play(state, Pardon(npc="Dock")), buy)) == {"food": 1}


def test_a_player_may_defend_an_npc_until_all_is_quiet():
    state = in_port(ship("Near", "blue", at=[20, 0]), ship("Far", "green", at=[90, 0]))
    state = end_turn(state.after_attack("Dock", "red", Umpire()))
    state = play(state, offers(state, "Dock")["Hand its defence to a player"].action)
    assert (state.unit("Dock").side, sides.owner(state, state.unit("Dock"))) == ("green", "gm")
    with pytest.raises(RefusedError, match="only for its defence"):
        play(state, Pay(unit="Dock", partner="Ship", credits=99))
    with pytest.raises(RefusedError, match="clear of this fight"):
        play(state, HandOverDefence(npc="Dock", to="red"))
    state = next_round(play(state, HandOverDefence(npc="Dock", to="blue")))
    assert state.unit("Dock").side == "blue"
    assert next_round(state).unit("Dock").side == "gm"


def test_a_freighter_buys_ore_at_the_nearest_mine_and_brings_it_home():
    barge = ship("Barge", "gm", "shuttle", docked_to="Dock")
    state = campaign(
        dock(ore=0),
        barge,
        platform(side="red", ore=45, at=[70, 20]),
        platform("Farther", ore=50, at=[-90, 0]),
    )
    state = play(state, SendForOre(npc="Barge", home="Dock"))
    for _ in range(14):
        before, state = state.unit("Barge"), next_round(state)
        assert abs(state.unit("Barge").speed - before.speed) <= before.drive_points
    assert (hold(state, "Dock"), hold(state, "Mine"), purse(state)) == ({"ore": 45}, {}, 145)


def test_npc_ports_use_up_goods_so_that_they_can_go_on_buying():
    mine = ship("Mine", "gm", "mining-platform", cargo={"food": 60})
    state = next_round(campaign(ship(), dock(ore=100), mine))
    assert (hold(state, "Dock"), hold(state, "Mine")) == ({"ore": 80}, {})


def test_players_vote_on_an_extra_purchase():
    state = play(in_port(*onlookers("blue", "green")), TROOPS)
    assert set(offers(state)) >= {"blue votes yes", "green votes no"}
    sold = play(state, Vote(side="blue", agree=True))
    assert (purse(sold), crew(sold, "Dock")["gm", MARINE], sold.books.deal) == (130, 2, None)
    refused = play(play(state, Vote(side="blue", agree=False)), Vote(side="green", agree=False))
    assert (purse(refused), refused.books.deal) == (100, None)
    assert play(state, WithdrawOffer()).books.deal is None


def test_a_side_with_no_forces_has_no_vote():
    state = play(in_port(*onlookers("blue"), sides=["red", "blue", "green", "yellow"]), TROOPS)
    assert "An offer waits for blue." in RULES.status(state, seat("red")).reminders
    assert purse(play(state, Vote(side="blue", agree=True))) == 130


def test_an_offer_lapses_when_its_seller_leaves():
    state = play(in_port(*onlookers("blue")), TROOPS)
    assert play(state, Undock(unit="Ship", guest="Ship")).books.deal is None
    assert state.after_destruction("Ship", "blue", Umpire()).books.deal is None


def test_an_npc_is_handed_over_only_when_attacked_and_only_by_its_game_master():
    state, hand_over = in_port(*onlookers("blue")), HandOverDefence(npc="Dock", to="blue")
    assert "Hand its defence to a player" not in offers(state, "Dock")
    with pytest.raises(IllegalError, match="Nobody is attacking"):
        play(state, hand_over)
    assert "Hand its defence to a player" in offers(state.after_attack("Dock", "red", Umpire()), "Dock")
    assert hand_over.acting_side(state) == ""
    assert hand_over.acting_side(in_port(settings={"game_master": True})) == "gm"


def test_a_game_master_rules_on_an_extra_purchase():
    state = play(in_port(settings={"game_master": True}), TROOPS.but(kind="weapons"))
    assert RuleOnOffer(agree=True).acting_side(state) == "gm"
    assert crew(play(state, RuleOnOffer(agree=True)))["red", "Marine"] == 2


def test_a_station_buys_missiles_only_for_its_launchers():
    offer = OfferGoods(unit="Arms", station="Dock", kind="missiles", item="anti-fighter-missile", count=2)
    arms = ship("Arms", weapons=[{"kind": "anti-fighter-missile", "count": 3}], docked_to="Dock")
    with pytest.raises(IllegalError, match="no launcher"):
        play(in_port(arms), offer)
    state = play(
        play(in_port(arms, *onlookers("blue"), port=dock(weapons=[{"kind": "small-launcher"}])), offer),
        Vote(side="blue", agree=True),
    )
    assert (state.unit("Arms").weapons[0].used, state.unit("Dock").weapons[1].count, purse(state)) == (
        2,
        2,
        110,
    )


def test_a_fetch_mission():
    state = in_port(ship("Hulk", "gm", damage=3, docked_to="Dock"))
    state = play(state, PostMission(title="Log", giver="Dock", kind="fetch", target="the log", aboard="Hulk"))
    assert offers(state, "Dock")["Take mission: Log"].detail == "Fetch the log from Hulk: 50 credits"
    state, claim = (
        play(state, AcceptMission(unit="Ship", mission="Log")),
        ClaimReward(unit="Ship", mission="Log"),
    )
    with pytest.raises(IllegalError, match="does not have the log"):
        play(state, claim)
    state = play(play(state, TakeObject(unit="Ship", holder="Hulk", item="the log")), claim)
    assert (purse(state), state.unit("Ship").aboard.objects) == (150, ())
    with pytest.raises(InputError, match="no open mission"):
        play(state, claim)


def test_an_assassination_may_not_be_of_a_player():
    state = in_port(ship("Yacht", "gm", at=[40, 0]), ship("Rival", "blue", at=[60, 0]))
    post = PostMission(title="Hit", giver="Dock", kind="assassinate", target="Quill", aboard="Yacht")
    with pytest.raises(IllegalError, match="attack on a player"):
        play(state, post.but(aboard="Rival"))
    state, claim = (
        play(play(state, post), AcceptMission(unit="Ship", mission="Hit")),
        ClaimReward(unit="Ship", mission="Hit"),
    )
    with pytest.raises(IllegalError, match="still alive"):
        play(state, claim)
    assert purse(play(state.with_units(state.unit("Yacht").but(destroyed=True)), claim)) == 150


def test_the_game_master_closes_other_missions_and_awards_credits():
    state = play(
        play(in_port(), PostMission(title="Escort", giver="Dock")),
        AcceptMission(unit="Ship", mission="Escort"),
    )
    assert purse(play(play(state, CloseMission(mission="Escort")), Award(player="red", credits=-20))) == 130


def test_the_next_step_of_a_fight_is_offered_with_nothing_tapped():
    state = play(in_port(), STORM)
    assert offers(state, viewer=seat("red"))["Attack gm's Trooper"].action.count == 4
    assert not any(label.startswith("Attack") for label in offers(state, viewer=seat("blue")))


def test_marines_take_the_cost_of_their_pistols_with_them():
    def fleet_cost(state):
        return sum(building.cost(state, craft) for craft in state.units)

    state = campaign(dock(side="red"), ship(marines=4, extra_cp=16, docked_to="Dock"))
    assert fleet_cost(play(state, STORM.but(count=3))) == fleet_cost(state)


@pytest.mark.parametrize(("target", "answering"), [("Pirate", []), ("Barge", ["Dock"]), ("Scout", ["Ally"])])
def test_only_the_side_that_is_attacked_and_its_allies_fire_back(target, answering):
    guns = {"weapons": [{"kind": "laser", "count": 2}], "this_turn": {"held_fire": True}}
    planets = [{"side": side, "employer": "Home"} for side in ("green", "yellow")]
    state = campaign(
        ship(**guns),
        ship("Pirate", "blue", at=[10, 0]),
        ship("Barge", "gm", at=[10, 5]),
        ship("Scout", "green", at=[10, 10]),
        ship("Ally", "yellow", at=[0, 10], **guns),
        dock(at=[0, -10], **guns),
        books={"accounts": planets},
    )
    state = play(state, Fire(unit="Ship", target=target, weapon="laser"), [0] * (1 + len(answering)))
    assert [unit.name for unit in state.units[4:] if unit.weapons[0].used] == answering


def test_a_peaceful_game_of_trade_is_no_stalemate():
    state = campaign(ship(), ship("Other", "blue"), settings={"role_playing": False, "trade": True})
    for _ in range(RULES.turns.most_quiet_rounds + 2):
        state = next_round(state)
    assert not state.result


def test_an_attacked_npc_fights_back_on_autopilot_and_leaves_bystanders_alone():
    guns = {"weapons": [{"kind": "laser", "count": 2}]}
    patrol, bystander = (
        ship("Patrol", "gm", "corvette", at=[55, 20], **guns),
        ship("Other", "blue", at=[55, 30]),
    )
    state = campaign(ship(at=[10, 20]), bystander, patrol)
    assert next_round(state).unit("Patrol").at == (55, 20)
    state, umpire = end_turn(state.after_attack("Patrol", "red", Umpire())), Umpire(Random(0))
    RULES.play(state, EndTurn(side="blue"), umpire)
    assert [event.unit.name for event in umpire.events if event.type == "move"] == ["Patrol"]
    assert {event.target.name for event in umpire.events if event.type == "attack"} == {"Ship"}
