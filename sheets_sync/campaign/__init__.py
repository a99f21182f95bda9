"""A campaign in memory: a ledger and rows go in, and views come out. It opens no book."""
