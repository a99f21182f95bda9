"""The work of every command but `sync`. The terminal and the console both call it."""
