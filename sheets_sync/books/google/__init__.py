"""Read and write Google Sheets. This is imported only for a link, as gspread is slow to load."""
