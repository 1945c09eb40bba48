"""What the page is given to show: cards, buttons, odds and drawings."""
