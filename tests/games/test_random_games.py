"""In every game, a button that shows no objection is never refused, and pressing them at random ends it."""

from random import Random

import pytest

from tablecam.games import rules_for, rules_ids
from tablecam.geometry.plane import Pose, advance
from tablecam.play import taps
from tablecam.play.gamefile import ready_game
from tablecam.play.requests import Request, resolve
from tablecam.play.view import open_to
from tablecam.rules.umpire import TooCloseError
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import Selection, Viewer

# Giving up would end any game, and so prove nothing.
GIVING_UP = ("concede", "call-the-battle")
MOST_PRESSES = 3000
SHARE_OF_LOOKS_AT_A_UNIT = 0.75


def offers_in_view(rules, state, viewer, random):
    """What the page shows this seat at a glance, or after one tap or drag."""
    own = [unit for unit in state.units if viewer.commands(unit.side)]
    if not own or random.random() > SHARE_OF_LOOKS_AT_A_UNIT:
        in_panels = (offer for panel in rules.panels(state, viewer) for offer in panel.offers)
        return open_to(viewer, state, [*rules.offers(state, viewer, Selection()), *in_panels])
    unit, other = random.choice(own), random.choice(state.units)
    start = other.at if unit.at is None else unit.at
    spot = advance(start or (0, 0), unit.heading + random.gauss(0, 30), random.uniform(0, 8))
    if random.random() < 0.3 and rules.presence(state, unit).on_map:
        move = rules.propose_move(state, unit, Placement(Pose(spot, unit.heading), error=0.1)).checked(state)
        return [offer for offer in (move.confirm, *move.alternatives) if offer]
    selection = random.choice([(), (other.id,), (other.id,), (None, spot)])
    answer = taps.inspect(rules, state, viewer, Selection(unit.id, *selection))
    return [*answer["offers"], *(odds.fire for odds in answer.get("shots", ()) if odds.fire)]


def press(rules, state, viewer, offer, random):
    request = Request(revision=0, request_id="press", action=offer.action.document())
    seed = random.getrandbits(32)
    try:
        return resolve(rules, state, request, viewer, seed, now_s=0).state
    except TooCloseError:  # A question, not a refusal, and it may come only after a roll.
        return resolve(rules, state, request.but(tape=("as-measured",) * 20), viewer, seed, now_s=0).state


def play_at_random(rules, state, seed):
    """The state at the end, and the kinds of action that were taken."""
    random, taken = Random(seed), set()
    for _ in range(MOST_PRESSES):
        if state.result:
            break
        # Mostly the side to act, but a reaction or a prompt can be anyone's.
        to_act = rules.turns.sides_to_act(state) if rules.turns and random.random() < 0.85 else ()
        viewer = Viewer(frozenset([random.choice(to_act or state.all_sides)]))
        offers = [offer for offer in offers_in_view(rules, state, viewer, random) if offer.verdict.allows]
        # Choosing the kind first keeps a rare action from drowning among forty shots.
        if kinds := sorted({offer.action.type_name() for offer in offers} - set(GIVING_UP)):
            kind = random.choice(kinds)
            offer = random.choice([offer for offer in offers if offer.action.type_name() == kind])
            state = press(rules, state, viewer, offer, random)
            taken.add(kind)
    return state, taken


@pytest.mark.parametrize("rules_id", [rules_id for rules_id in rules_ids() if rules_for(rules_id).turns])
def test_random_legal_play_is_never_refused_and_ends(rules_id):
    rules = rules_for(rules_id)
    end, taken = play_at_random(rules, ready_game(rules, "scenarios", "demo"), seed=1)
    assert end.result
    assert len(taken) >= 3
