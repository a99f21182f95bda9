"""Deadlines: when a question falls due, and what the clock then does."""
