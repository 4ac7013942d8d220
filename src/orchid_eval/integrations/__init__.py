"""Internal: our scores inside other people's tools."""
