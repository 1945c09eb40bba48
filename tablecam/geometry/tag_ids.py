"""How tablecam's own sheets number their tags."""

TAG_COUNT = 100
CORNER_IDS = (0, 1, 2, 3)
ANCHOR_IDS = tuple(range(10))
