"""Designing a study and writing its files."""
