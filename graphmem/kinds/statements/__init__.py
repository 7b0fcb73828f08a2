"""The user's own sentences that are worth keeping: instructions, preferences, plans and the rest."""
