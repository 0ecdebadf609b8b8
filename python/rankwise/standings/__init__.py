"""`rank`: an order that can be defended, with plausible places, tiers and what it rests on."""
