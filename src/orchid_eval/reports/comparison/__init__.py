"""A comparison of systems, and the forms in which it is shown."""
