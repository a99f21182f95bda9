"""What a player's page shows, and the checks on the answers that it sends."""
