"""A game in play: its log, its store, and the referee where sightings meet the rules."""
