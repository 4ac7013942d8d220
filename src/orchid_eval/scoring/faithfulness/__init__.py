"""Whether a summary is true to its source."""
