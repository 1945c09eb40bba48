"""Missions that NPCs give: fetch an object, kill someone, or whatever the game master thinks up."""

from typing import Literal

from pydantic import Field

from tablecam.errors import InputError, suggestion
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import people, ports, prizes, sides
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.games.deep_space_campaign.npcs import GameMasterAction
from tablecam.games.deep_space_campaign.records import Amount, Mission, Party
from tablecam.model import normalise_key
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire

_RULE = "Missions"


def is_called(craft: Craft, name: str) -> bool:
    return normalise_key(name) in (normalise_key(craft.id), normalise_key(craft.name))


def is_marked(craft: Craft, target: str) -> bool:
    """Whether this is the vessel to be killed, still in one piece, or has the person aboard."""
    is_aboard = any(normalise_key(party.name) == normalise_key(target) for party in craft.aboard.people)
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
    if title not in open_missions:
        raise InputError(f"There is no open mission called {title!r}. {suggestion(title, open_missions)}")
    return open_missions[title]


def _with_mission(state: Battle, changed: Mission) -> Battle:
    by_title = {mission.title: mission for mission in (*state.books.missions, changed)}
    return sides.with_books(state, missions=tuple(by_title.values()))


def _rewarded(state: Battle, mission: Mission, umpire: Umpire) -> Battle:
    umpire.say(f"{mission.taken_by} completes the mission {mission.title}.")
    state = Ledger(umpire, "mission", mission.title).pay(state, BANK, mission.taken_by, mission.reward)
    return _with_mission(state, mission.but(done=True))


class PostMission(GameMasterAction):
    title: Name = Field("New mission", min_length=1)
    giver: Name
    kind: Literal["fetch", "assassinate", "other"] = "other"
    target: Name = Field(
        "", title="The object, or the person", description="Blank to have the vessel killed."
    )
    aboard: Name = Field("", title="Aboard")
    reward: Amount = Field(50, title="Reward (credits)")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        giver = ports.vessel(state, self.giver)
        if any(mission.title == self.title for mission in state.books.missions):
            raise RefusedError(f"There is a mission called {self.title} already.")
        umpire.require(sides.is_npc(state, giver), f"{giver.name} is not an NPC.", _RULE)
        target = self.target
        if self.kind != "other":
            holder = ports.vessel(state, self.aboard)
            state, target = self._planted(state, holder, umpire), self.target or holder.id
        umpire.say(f"{giver.name} has a mission to give: {self.title}.")
        mission = Mission(title=self.title, giver=giver.id, kind=self.kind, target=target, reward=self.reward)
        return _with_mission(state, mission)

    def _planted(self, state: Battle, holder: Craft, umpire: Umpire) -> Battle:
        """Put the object or the person aboard, if not there already."""
        if self.kind == "fetch":
            if not self.target:
                raise InputError("Name the object that is to be fetched.")
            objects = dict.fromkeys([*holder.aboard.objects, self.target])
            return sides.with_aboard(state, holder.id, objects=tuple(objects))
        umpire.require(sides.is_npc(state, holder), "No mission may be an attack on a player.", _RULE)
        if not self.target or is_marked(holder, self.target):
            return state
        return state.with_units(people.joined_by(holder, Party(kind="crewman", name=self.target)))


class _WithTheGiver(Action[Battle]):
    unit: Name
    mission: Name

    def _meet(self, state: Battle, umpire: Umpire) -> tuple[Craft, Craft, Mission]:
        craft, mission = ports.own_vessel(state, self.unit), _find(state, self.mission)
        giver = ports.vessel(state, mission.giver)
        ports.require_docked(state, craft, giver, umpire)
        ports.require_business(state, craft, giver, umpire)
        return craft, giver, mission


class AcceptMission(_WithTheGiver):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _, mission = self._meet(state, umpire)
        umpire.require(not mission.taken_by, f"{mission.taken_by} has taken that mission.", _RULE)
        umpire.say(f"{craft.side} takes the mission {mission.title}.")
        return _with_mission(state, mission.but(taken_by=craft.side))


class ClaimReward(_WithTheGiver):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, giver, mission = self._meet(state, umpire)
        umpire.require(mission.taken_by == craft.side, f"{craft.side} has not taken that mission.", _RULE)
        umpire.require(mission.kind != "other", "The game master says when this mission is done.", _RULE)
        ports.require_computers(state, craft, giver, umpire)
        if mission.kind == "fetch":
            objects = craft.aboard.objects
            umpire.require(mission.target in objects, f"{craft.name} does not have {mission.target}.", _RULE)
            state = sides.with_aboard(
                state, craft.id, objects=tuple(o for o in objects if o != mission.target)
            )
        elif mission.kind == "assassinate":
            lives = any(is_marked(each, mission.target) for each in state.units if not each.destroyed)
            umpire.require(not lives, f"{mission.target} is still alive.", _RULE)
        return _rewarded(state, mission.but(taken_by=craft.side), umpire)


class CloseMission(GameMasterAction):
    mission: Name
    succeeded: bool = Field(True, title="It was done: pay the reward")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        mission = _find(state, self.mission)
        if self.succeeded and mission.taken_by:
            return _rewarded(state, mission, umpire)
        umpire.say(f"The mission {mission.title} is called off.")
        return sides.with_books(
            state, missions=tuple(each for each in state.books.missions if each != mission)
        )


class TakeObject(Action[Battle]):
    unit: Name
    holder: Name
    item: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, holder = ports.own_vessel(state, self.unit), ports.vessel(state, self.holder)
        if self.item not in holder.aboard.objects:
            raise RefusedError(f"{holder.name} does not have {self.item}.")
        ports.require_docked(state, craft, holder, umpire)
        umpire.require(
            can_give_up_objects(state, holder, craft.side), f"{holder.name} will not give it up.", _RULE
        )
        umpire.say(f"{craft.name} takes {self.item} from {holder.name}.")
        state = sides.with_aboard(
            state, holder.id, objects=tuple(o for o in holder.aboard.objects if o != self.item)
        )
        return sides.with_aboard(state, craft.id, objects=(*craft.aboard.objects, self.item))
