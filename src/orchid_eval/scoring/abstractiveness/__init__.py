"""How much of a summary is not copied from its source."""
