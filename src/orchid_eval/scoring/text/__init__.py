"""Normalising, splitting and checking text."""
