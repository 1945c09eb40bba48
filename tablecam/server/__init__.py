"""The web server: routes, event streams, and who may do what."""
