"""The games. Pure: no files, clock, network, cells or sentences."""
