"""What measure-only shows on the page."""
