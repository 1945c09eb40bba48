"""Brikwars: Deep Space: vector movement, guns and missiles, in inches."""

from tablecam.rules.deep_space.campaign.rules import CampaignRules

RULES = CampaignRules()
