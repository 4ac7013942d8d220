"""The tasks in Inspect and lm-evaluation-harness. Only a harness imports its own adapter."""
