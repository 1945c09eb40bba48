"""Missions that NPCs give: fetch an object, kill someone, or whatever the game master thinks up."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Amount, Mission, Party
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import people, ports, prizes, sides
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.rules.action import Action, PairAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import look_up, same_name

_RULE = "Missions"


def is_called(craft: Craft, name: str) -> bool:
    return same_name(name, craft.id) or same_name(name, craft.name)


def is_marked(craft: Craft, target: str) -> bool:
    """Whether this is the vessel to be killed, still in one piece, or has the person aboard."""
    is_aboard = any(same_name(party.name, target) for party in craft.aboard.people)
    return is_aboard or (is_called(craft, target) and not craft.is_wrecked)


def task(state: Battle, mission: Mission) -> str:
    """What is to be done, and where."""
    if mission.kind == "other":
        return "A job"
    if mission.kind == "fetch":
        holders = (each.name for each in sides.vessels(state) if mission.target in each.aboard.objects)
        return f"Fetch {mission.target}" + next((f" from {name}" for name in holders), "")
    if vessel := state.find(mission.target):
        return f"Wreck {vessel.name}"
    holders = (each.name for each in sides.vessels(state) if is_marked(each, mission.target))
    return f"Kill {mission.target}" + next((f" on {name}" for name in holders), "")


def can_give_up_objects(state: Battle, holder: Craft, side: str) -> bool:
    """A side takes objects from its own vessels, from wrecks, and from where its boarders are unopposed."""
    is_overrun = bool(people.parties_of(holder, side)) and not prizes.is_guarded(holder, side)
    return sides.owner(state, holder) == side or holder.is_wrecked or is_overrun


def _find(state: Battle, title: str) -> Mission:
    open_missions = {mission.title: mission for mission in state.books.missions if not mission.done}
    return look_up(title, open_missions, "There is no open mission called")


def _with_mission(state: Battle, changed: Mission) -> Battle:
    by_title = {mission.title: mission for mission in (*state.books.missions, changed)}
    return sides.with_books(state, missions=tuple(by_title.values()))


def _without_object(state: Battle, craft: Craft, item: str) -> Battle:
    kept = tuple(each for each in craft.aboard.objects if each != item)
    return sides.with_aboard(state, craft.id, objects=kept)


def _rewarded(state: Battle, mission: Mission, umpire: Umpire) -> Battle:
    umpire.say(f"{mission.taken_by} completes the mission {mission.title}.")
    state = Ledger(umpire, "mission", mission.title).pay(state, BANK, mission.taken_by, mission.reward)
    return _with_mission(state, mission.but(done=True))


class PostMission(sides.GameMasterAction):
    title: Name = Field("New mission", min_length=1)
    giver: Name
    kind: Literal["fetch", "assassinate", "other"] = "other"
    target: Name = Field(
        "", title="The object, or the person", description="Blank to have the vessel killed."
    )
    aboard: Name = Field("", title="Aboard")
    reward: Amount = Field(50, title="Reward (credits)")

    def objections(self, state: Battle) -> Iterator[Objection]:
        giver = ports.vessel(state, self.giver)
        if any(mission.title == self.title for mission in state.books.missions):
            yield impossible(f"There is a mission called {self.title} already.")
        if self.kind == "fetch" and not self.target:
            yield impossible("Name the object that is to be fetched.")
        if not sides.is_npc(state, giver):
            yield Objection(f"{giver.name} is not an NPC.", _RULE)
        if self.kind == "assassinate" and not sides.is_npc(state, ports.vessel(state, self.aboard)):
            yield Objection("No mission may be an attack on a player.", _RULE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        giver, target = state.unit(self.giver), self.target
        if self.kind != "other":
            holder = ports.vessel(state, self.aboard)
            state, target = self._planted(state, holder), self.target or holder.id
        umpire.say(f"{giver.name} has a mission to give: {self.title}.")
        mission = Mission(title=self.title, giver=giver.id, kind=self.kind, target=target, reward=self.reward)
        return _with_mission(state, mission)

    def _planted(self, state: Battle, holder: Craft) -> Battle:
        """Put the object or the person aboard, if not there already."""
        if self.kind == "fetch":
            objects = dict.fromkeys([*holder.aboard.objects, self.target])
            return sides.with_aboard(state, holder.id, objects=tuple(objects))
        if not self.target or is_marked(holder, self.target):
            return state
        return state.with_units(people.joined_by(holder, Party(kind="crewman", name=self.target)))


class _WithTheGiver(PairAction[Battle, Craft]):
    mission: Name

    def pair(self, state: Battle) -> tuple[Craft, Craft]:
        return ports.own_vessel(state, self.unit), ports.vessel(state, _find(state, self.mission).giver)

    def objections_for(self, state: Battle, craft: Craft, giver: Craft) -> Iterator[Objection]:
        if craft.id == giver.id:
            yield impossible(f"{giver.name} cannot do its own mission.")
        yield from ports.business_objections(state, craft, giver)


class AcceptMission(_WithTheGiver):
    def objections_for(self, state: Battle, craft: Craft, giver: Craft) -> Iterator[Objection]:
        yield from super().objections_for(state, craft, giver)
        if taker := _find(state, self.mission).taken_by:
            yield Objection(f"{taker} has taken that mission.", _RULE)

    def apply_to(self, state: Battle, craft: Craft, giver: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{craft.side} takes the mission {self.mission}.")
        return _with_mission(state, _find(state, self.mission).but(taken_by=craft.side))


class ClaimReward(_WithTheGiver):
    def objections_for(self, state: Battle, craft: Craft, giver: Craft) -> Iterator[Objection]:
        yield from super().objections_for(state, craft, giver)
        yield from ports.payment_objections(state, craft, giver)
        mission, standing = _find(state, self.mission), (each for each in state.units if not each.destroyed)
        if mission.taken_by != craft.side:
            yield Objection(f"{craft.side} has not taken that mission.", _RULE)
        if mission.kind == "other":
            yield Objection("The game master says when this mission is done.", _RULE)
        if mission.kind == "fetch" and mission.target not in craft.aboard.objects:
            yield Objection(f"{craft.name} does not have {mission.target}.", _RULE)
        if mission.kind == "assassinate" and any(is_marked(each, mission.target) for each in standing):
            yield Objection(f"{mission.target} is still alive.", _RULE)

    def apply_to(self, state: Battle, craft: Craft, giver: Craft, umpire: Umpire) -> Battle:
        if (mission := _find(state, self.mission)).kind == "fetch":
            state = _without_object(state, craft, mission.target)
        return _rewarded(state, mission.but(taken_by=craft.side), umpire)


class CloseMission(sides.GameMasterAction):
    mission: Name
    succeeded: bool = Field(True, title="It was done: pay the reward")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        mission = _find(state, self.mission)
        if self.succeeded and mission.taken_by:
            return _rewarded(state, mission, umpire)
        umpire.say(f"The mission {mission.title} is called off.")
        return sides.with_books(state, missions=tuple(m for m in state.books.missions if m != mission))


class TakeObject(Action[Battle]):
    unit: Name
    holder: Name
    item: Name

    def objections(self, state: Battle) -> Iterator[Objection]:
        craft, holder = ports.own_vessel(state, self.unit), ports.vessel(state, self.holder)
        if self.item not in holder.aboard.objects:
            yield impossible(f"{holder.name} does not have {self.item}.")
        yield from ports.contact_objections(state, craft, holder)
        if not can_give_up_objects(state, holder, craft.side):
            yield Objection(f"{holder.name} will not give it up.", _RULE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        craft, holder = state.unit(self.unit), state.unit(self.holder)
        umpire.say(f"{craft.name} takes {self.item} from {holder.name}.")
        state = _without_object(state, holder, self.item)
        return sides.with_aboard(state, craft.id, objects=(*craft.aboard.objects, self.item))
