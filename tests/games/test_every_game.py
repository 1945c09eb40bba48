"""What must hold for every game, present and future, whatever its players tap."""

from random import Random

import pytest

from tablecam.errors import TablecamError
from tablecam.files import parse_document
from tablecam.games import rules_for, rules_ids
from tablecam.geometry.plane import Pose, advance
from tablecam.play import forces, taps
from tablecam.play.gamefile import fleet_file, parse_game, ready_files, ready_game
from tablecam.play.requests import Request
from tablecam.play.saved_games import SavedGames
from tablecam.play.view import game_view, panel_view
from tablecam.rules.umpire import RollNeededError
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST, Selection, Viewer
from tablecam.server.encoding import encode

SCENARIOS = [
    (rules_id, name) for rules_id in rules_ids() for name in ready_files(rules_for(rules_id), "scenarios")
]
FLEETS = [(rules_id, name) for rules_id in rules_ids() for name in ready_files(rules_for(rules_id), "fleets")]


class RandomPlayer:
    """Taps around the page as the host, and presses one of the buttons that appear."""

    def __init__(self, game, seed):
        self.game, self.random = game, Random(seed)

    def play(self):
        if not (offers := self.look_around()):
            return
        # Choosing the kind first keeps a rare action from drowning among forty shots.
        kind = self.random.choice(sorted({offer.action.type_name() for offer in offers}))
        offer = self.random.choice([offer for offer in offers if offer.action.type_name() == kind])
        action = offer.action.document()
        if self.random.random() < 0.5:
            action |= {field.name: self.fill(field, action.get(field.name)) for field in offer.inputs}
        tape = self.random.choice([None, "roll-off", 5.0])
        self.send(action, overrule=self.random.random() < 0.3, own_dice=self.random.random() < 0.3, tape=tape)

    def meddle(self):
        """One of the corrections that the page offers in every game."""
        state = self.game.now.state
        if unit := state.units and self.random.choice(state.units):
            side = self.random.choice(["", *state.all_sides])
            changes = self.random.choice([{"at": None}, {"side": side}, {"name": "Renamed"}, {"map": "far"}])
            edit = {"type": "edit-unit", "unit": unit.id, "changes": changes}
            self.send(self.random.choice([edit, edit, {"type": "remove-unit", "unit": unit.id}]))

    def send(self, action, rolls=(), **envelope):
        before = self.game.now
        request_id = f"request-{before.revision}"
        request = Request(
            revision=before.revision, request_id=request_id, action=action, rolls=rolls, **envelope
        )
        try:
            self.game.submit(request, HOST, "Random")
        except RollNeededError as wanted:
            roll = self.random.randint(wanted.request.lowest, wanted.request.highest)
            self.send(action, (*rolls, roll), **envelope)
        except TablecamError:
            assert self.game.now is before

    def look_around(self):
        now = self.game.now
        rules, state = now.rules, now.state
        encode(game_view(now, Viewer(frozenset(state.all_sides[:1]))))
        view = game_view(now, HOST)
        answers = [view, *(vars(panel_view(rules, state, HOST, title)) for title in view["panels"])]
        offers = []
        own = state.units_of(state.turn.side) if self.random.random() < 0.8 else []
        if unit := state.units and self.random.choice(own or state.units):
            spot = self.spot_near(unit.at)
            for selection in [(), (self.random.choice(state.units).id,), (None, spot)]:
                answers.append(taps.inspect(rules, state, HOST, Selection(unit.id, *selection)))
            if rules.token(state, unit).on_map:
                plan = taps.weigh_move(rules, state, unit.id, Placement(Pose(spot, unit.heading)))
                offers.append(plan["move"].confirm)
                encode(plan)
        encode(answers)
        offers += [offer for answer in answers for offer in answer["offers"]]
        offers += [odds.fire for answer in answers for odds in answer.get("shots", ())]
        return [offer for offer in offers if offer]

    def spot_near(self, at):
        far_corner = self.game.now.state.table_corners[2]
        if at is None:
            return tuple(self.random.uniform(0, side) for side in far_corner)
        return advance(at, self.random.uniform(0, 360), self.random.uniform(0, far_corner[0] / 8))

    def fill(self, field, value):
        values = [option.value for option in field.options]
        match field.widget:
            case "number" if field.lowest is not None and field.highest is not None:
                return self.random.randint(int(field.lowest), int(min(field.highest, field.lowest + 30)))
            case "toggle":
                return self.random.random() < 0.5
            case "choice" if values:
                return self.random.choice(values)
            case "choices":
                return [value for value in values if self.random.random() < 0.5]
            case "point":
                return self.spot_near(None)
            case "points":
                return [self.spot_near(None) for _ in range(int(field.lowest or 1))]
        return value


def play_and_unplay(folder, rules_id, scenario, seed, steps):
    library = SavedGames(folder)
    game = library.create(ready_game(rules_for(rules_id), "scenarios", scenario))
    player, states = RandomPlayer(game, seed), [game.now.state]
    for _ in range(steps):
        player.meddle() if player.random.random() < 0.05 else player.play()
        if game.now.state != states[-1]:
            states.append(game.now.state)
    assert len(states) > 3, "hardly any offered action was accepted"
    game.store.close()

    player.game = game = library.open(game.now.game_id)
    for state in reversed(states):
        assert game.now.state == state
        player.send({"type": "undo"})
    game.store.close()


@pytest.mark.parametrize(("rules_id", "scenario"), SCENARIOS)
def test_offered_actions_never_crash_and_survive_reopening_and_undo_exactly(tmp_path, rules_id, scenario):
    play_and_unplay(tmp_path, rules_id, scenario, seed=1, steps=50)


@pytest.mark.parametrize("rules_id", rules_ids())
def test_every_template_opens_in_the_shipyard(rules_id):
    rules = rules_for(rules_id)
    empty = rules.state_type(rules=rules_id, sides=("red",))
    assert encode([forces.forces_view(rules, empty, HOST), forces.settings_view(rules, empty)])
    for template in rules.templates(empty).values():
        design = forces.design(rules, empty, HOST, "red", None, dict(template))
        assert {field.name for field in design["inputs"]} <= design["values"].keys()
        assert encode(design)


@pytest.mark.parametrize(("rules_id", "name"), FLEETS)
def test_a_ready_fleet_is_legal_and_saves_and_loads_unchanged(rules_id, name):
    rules = rules_for(rules_id)
    fleet = ready_game(rules, "fleets", name)
    assert [problem for unit in fleet.units for problem in rules.inspect_unit(fleet, unit).problems] == []
    side = fleet.units[0].side
    saved = parse_game(parse_document(fleet_file(rules, fleet, side).encode(), name), name)[1]
    as_loaded = [saved.unit_document(unit) for unit in saved.units]
    assert as_loaded == [
        fleet.unit_document(rules.as_built(unit).but(side="")) for unit in fleet.units_of(side)
    ]
