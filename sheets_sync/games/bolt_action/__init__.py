"""The Bolt Action league: its tabs and sentences."""
