"""What a player's page shows besides his view, and the checks on what it sends."""
