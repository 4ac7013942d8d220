"""Accuracy and F1 of stance labels."""
