"""The screens that the whole table looks at: TVs and the projector."""
