"""The metrics in transformers' Trainer."""
