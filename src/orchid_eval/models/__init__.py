"""One way to ask a model, wherever it runs, with a log of its answers."""
