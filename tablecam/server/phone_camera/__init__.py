"""Phones as cameras. Browsers lend a page their camera only over HTTPS, so these have their own server."""
