"""The campaign file: what is settled, and every word of the GM that changed it."""
