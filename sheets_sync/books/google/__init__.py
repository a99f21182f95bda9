"""Google Sheets, through gspread. Imported only when a link is given: it is slow to load."""
