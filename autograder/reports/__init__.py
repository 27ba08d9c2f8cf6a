"""Final marks as pages and spreadsheets."""
