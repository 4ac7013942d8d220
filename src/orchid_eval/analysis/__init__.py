"""Internal: comparing systems, and correlating metrics with people."""
