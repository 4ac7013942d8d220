"""ROUGE for Chinese and French."""
