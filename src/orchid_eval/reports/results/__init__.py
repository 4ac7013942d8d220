"""Stored results of several systems and tasks, as one table."""
