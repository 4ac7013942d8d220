"""From bytes to a table and back, one file for each format."""
