"""The manual as the page shows it: its pages, each game's terms, and the coach's words."""
