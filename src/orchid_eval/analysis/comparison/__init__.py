"""Scores, intervals and paired tests of several systems."""
