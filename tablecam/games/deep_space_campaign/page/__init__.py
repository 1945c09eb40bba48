"""What the page shows of a campaign: buttons, panels, card rows and marks on the map."""
