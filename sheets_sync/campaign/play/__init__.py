"""Taking in what was typed and sent, and playing the campaign on from it."""
