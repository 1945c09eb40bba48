"""Deep Space beyond one battle: boarding, stations, trade, the role-playing game and star systems."""

from tablecam.games.deep_space_campaign.rules import CampaignRules

RULES = CampaignRules()
