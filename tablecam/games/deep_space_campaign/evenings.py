"""From one evening to the next. The saved game carries everything; this clears what a night clears."""

from typing import ClassVar

from tablecam.games.deep_space.combat.guns import reloaded
from tablecam.games.deep_space.craft import Craft, TurnRecord
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides
from tablecam.rules.action import Action
from tablecam.rules.state import Turn
from tablecam.rules.umpire import Umpire


class NewEvening(Action[Battle]):
    """Crews sober up, those who conceded are back, and a battle that had ended gives way to set-up."""

    HOST_ONLY: ClassVar[bool] = True

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        evening = state.books.evening + 1
        umpire.say(f"Evening {evening} begins. Fleets, damage, cargo and credits are as they were left.")
        state = state.with_units(*(craft.but(aboard=craft.aboard.but(bottles=0)) for craft in state.units))
        if state.result:
            units = tuple(_before_round_one(craft) for craft in state.units if not craft.is_missile)
            state = state.but(result="", turn=Turn(), units=units)
        return sides.with_books(state.but(conceded=()), evening=evening)


def _before_round_one(craft: Craft) -> Craft:
    attacked_round = None if craft.aboard.attacked_round is None else 0
    aboard = craft.aboard.but(acted=(), drink_round=None, attacked_round=attacked_round)
    return reloaded(craft).but(this_turn=TurnRecord(), aboard=aboard)
