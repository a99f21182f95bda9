"""Tabs as styled cells, the same for both kinds of book."""
