"""Lays out a view as the tabs that a sync writes, the same for both kinds of book."""
