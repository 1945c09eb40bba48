"""Missiles: launching, flight, defence, strikes and damage."""
