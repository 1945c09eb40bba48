"""What is learnt of a unit's real model. None of it is a move in the game."""

from pydantic import Field

from tablecam.geometry.lengths import PLATE_MM, Millimetres
from tablecam.rules.action import Action
from tablecam.rules.state import AnyState, Length, Name, StandPose
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

_BRICK_MM = 3 * PLATE_MM


class EnrolModel(Action[AnyState]):
    """A quick battle's named tag has been seen on the table for the first time."""

    unit: Name
    tag: int
    height_mm: Millimetres = Field(ge=0, le=2000)
    stand: StandPose | None = None
    """Where it was put down, if the battle has begun: that is no move."""

    def apply(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        tags = tuple(tag.but(height_mm=self.height_mm) if tag.id == self.tag else tag for tag in unit.tags)
        bricks = round(self.height_mm / _BRICK_MM)
        height = f"{counted(bricks, 'brick')} up" if bricks else "lying flat"
        umpire.say(f"{unit.name}'s model is on the table, with its tag {height}.")
        if quick := state.quick:
            awaited = tuple(tag_id for tag_id in quick.awaited_tags if tag_id != self.tag)
            state = state.but(quick=quick.but(awaited_tags=awaited))
        return state.with_units(unit.but(tags=tags, stand=self.stand))


class SizeModel(Action[AnyState]):
    """The outline was dragged to the model's size. Both lengths are as the map draws them."""

    unit: Name
    length: Length = Field(gt=0)
    width: Length = Field(gt=0)

    def apply(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        drawn_per_stated, _ = state.model_size(unit.but(length=1, width=1))
        length, width = (round(side / drawn_per_stated, 3) for side in (self.length, self.width))
        umpire.say(f"{unit.name}'s outline is fitted to its model.")
        return state.with_units(unit.but(length=length, width=width))
