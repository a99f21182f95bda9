"""Taking the rows that people have typed out of a book's tabs."""
