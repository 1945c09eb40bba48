"""Shooting: aiming, dice and damage."""
