"""A language model as a study's rater."""
