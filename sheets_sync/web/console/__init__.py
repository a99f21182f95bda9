"""The GM's console. It calls the functions that the commands call."""
