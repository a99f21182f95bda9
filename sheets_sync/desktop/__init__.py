"""Start the server at log-in or from a desktop icon, on each operating system."""
