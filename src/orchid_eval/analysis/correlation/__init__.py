"""How well automatic scores agree with human ones."""
