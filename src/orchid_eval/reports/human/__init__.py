"""Tables and charts of human judgments."""
