"""Reading a published book without its campaign file, to check it or to adopt it."""
