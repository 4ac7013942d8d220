"""Internal: the benchmark tasks, their baselines and the published figures."""
