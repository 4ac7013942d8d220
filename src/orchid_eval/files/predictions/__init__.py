"""From tables to systems' predictions and their references."""
