"""Internal: ORCHID, OrangeSum and their downloads."""
