"""Render what the league sees outside the book: a dispatch, a web page and a picture."""
