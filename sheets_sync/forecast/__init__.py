"""Playing a campaign ahead, many times, and saying what the seasons show."""
