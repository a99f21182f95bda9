"""The GM's decisions: on changes, and to close, postpone, uphold or undo."""
