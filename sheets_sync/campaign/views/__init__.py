"""A campaign in words and plain values, as one audience may see it."""
