"""From tables to human judgments."""
