"""Basic tools that know nothing of games or books: time, files, locks, text and errors."""
