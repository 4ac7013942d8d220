"""Internal: all the mathematics. It imports nothing else of the package, so that evaluate can copy it."""
