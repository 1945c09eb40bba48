"""Deep Space beyond one battle: boarding, stations, trade, the role-playing game and star systems."""
