"""Any skirmish game, played from a rules file."""
