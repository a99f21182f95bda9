"""What the commands besides sync do. The terminal is not their concern."""
