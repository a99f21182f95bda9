"""The campaign file: what is settled, and every decision of the GM's that changed it."""
