"""Internal: tables, charts and HTML."""
