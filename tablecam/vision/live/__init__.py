"""Tracking a live camera on its own thread, and what that publishes."""
