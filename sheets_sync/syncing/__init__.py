"""All that a sync does outside memory: locking, committing and publishing."""
