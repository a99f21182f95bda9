"""Excel workbooks and Google Sheets behind one interface, which reads grids and writes pages."""
