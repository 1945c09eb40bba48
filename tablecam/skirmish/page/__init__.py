"""What a game from a rules file shows on the page."""
