"""What the league can look at outside the book: a dispatch, a web page and a map."""
