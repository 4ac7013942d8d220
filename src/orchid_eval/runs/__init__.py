"""Evaluate a model on a task: prompts, strategies for long texts, and the run folder."""
