"""The two kinds of book, behind one interface: read grids, write pages."""
