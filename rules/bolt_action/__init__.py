"""The Bolt Action league: rules B1 to B31."""
