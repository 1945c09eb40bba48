"""Playing a battle again, with the same forces in the same places."""

from tablecam.play.entries import Entry
from tablecam.play.match import Match
from tablecam.rules.state import SET_UP, AnyState, Unit


def state_before_battle(match: Match) -> AnyState:
    """The game as it was when its latest battle began. One that never had a set-up began at its start."""
    entries = match.store.entries(1, match.now.revision, newest_first=True)
    start = next(filter(_ends_the_set_up, entries), None)
    then, now = match.state_at(start.revision - 1 if start else 0), match.now.state
    return _with_models_of(now, then).but(computer=now.computer)


def _with_models_of(now: AnyState, then: AnyState) -> AnyState:
    """What has been learnt of the real models since still holds: their tags, heights and sizes."""
    tags_in_use = {tag.id for unit in now.units for tag in unit.tags}
    awaited = now.quick.awaited_tags if now.quick else ()

    def as_now_known(unit: Unit) -> Unit:
        later = now.find(unit.id)
        if later and later.tags and later.tags[0].id not in awaited:
            stretch = now.length_unit.mm / then.length_unit.mm
            return unit.but(tags=later.tags, length=later.length * stretch, width=later.width * stretch)
        own_ids = {tag.id for tag in later.tags} if later else set()
        return unit.but(tags=tuple(tag for tag in unit.tags if tag.id not in tags_in_use - own_ids))

    return then.but(quick=now.quick, units=tuple(map(as_now_known, then.units)))


def _ends_the_set_up(entry: Entry) -> bool:
    return any(
        change["path"] == ["turn", "phase"] and change.get("before") == SET_UP for change in entry.changes
    )
