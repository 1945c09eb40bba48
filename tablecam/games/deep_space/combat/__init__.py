"""Guns: range, sight, accuracy, volleys and damage."""
