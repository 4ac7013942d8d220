"""One page for each metric, and one that compares systems."""
