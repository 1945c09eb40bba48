"""Flask blueprints. Only `api` is public; the rest serve the page, under /ui/, and may change."""
