"""The games' rules. They are pure: they use no files, clock, network, cells or sentences."""
