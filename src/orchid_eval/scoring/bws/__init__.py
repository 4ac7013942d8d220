"""Best-Worst Scaling."""
