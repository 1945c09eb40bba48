"""Missiles, mines and loaded drones: launching, guidance, fuses and blasts."""
